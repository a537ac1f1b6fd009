"""The terms that keyword search matches: stems, whole ids, Chinese characters and their pairs."""

import re
import unicodedata
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts that put no spaces between words, as a character class."""

_LETTER = rf"[^\W_{UNSPACED}]"
_WORDS = re.compile(rf"[{UNSPACED}]+|{_LETTER}+(?:[-_.@/]{_LETTER}+)*")
_JOINTS = re.compile(r"[-_.@/]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NOT_LATIN = re.compile("[\u0400-\u1cff\u3040-\u9fff\uac00-\ud7af]")
_ID = re.compile(r"(?!(?:19|20)\d\d$|\d+(?:st|nd|rd|th|s|am|pm)$)(?=.*[\d@]).{4}")
_STEMMER = SnowballStemmer("english")
_COMMON = frozenset(
    re.findall(
        "[a-z]+|[^ ]",
        "a about after all also am an and any are as at be been before being both but by can "
        "could d did do does doing for from had has have having he her hers him his how i if in "
        "into is it its ll m me my of on or our re s she should so some t than that the their "
        "them then there these they this those to us ve was we were what when where which while "
        "who whom whose why will with would you your "
        "的了是在我你您他她它们吗呢吧啊和与也都就这那么什怎哪个有请",
    )
)


def terms(text: str) -> list[str]:
    found: list[str] = []
    for word in _WORDS.findall(unicodedata.normalize("NFKC", text).casefold()):
        found += _of_word(word) if len(word) < 40 else _of_word.__wrapped__(word)
    return found


def stem(word: str) -> str:
    return str(_STEMMER.stem_word(word)) if word.isalpha() else word


def is_id(term: str) -> bool:
    """Whether a term names one thing, as an order number or an email address does."""
    return bool(_ID.match(term))


def is_not_latin(text: str) -> bool:
    """Whether much of a text is in a script that the English embedder cannot read."""
    return not text.isascii() and len(_NOT_LATIN.findall(text)) * 20 >= len(text)


@lru_cache(100_000)
def _of_word(word: str) -> tuple[str, ...]:
    if _UNSPACED.match(word):
        pairs = (word[i : i + 2] for i in range(len(word) - 1))
        return (
            *(character for character in word if character not in _COMMON),
            *(pair for pair in pairs if not _COMMON.issuperset(pair)),
        )
    parts = _JOINTS.split(word)
    stems = (stem(p) for p in parts if p not in _COMMON)
    return (*stems, word) if len(parts) > 1 and is_id(word) else tuple(stems)
