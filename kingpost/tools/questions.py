"""Whether a question that new code asks is one that a person has answered, in other words.

To ask again costs a minute, and a yes to another question may move money. So two questions for a
yes or a no are the same only if all that one of them is about is in the other. Two that ask for a
value may be worded freely, if they have a subject in common.
"""

import re
from collections.abc import Collection
from typing import Literal

from kingpost.checks.walking import fold
from kingpost.memory.terms import UNSPACED, stem
from kingpost.tools.reentry import rewording

_WORDS = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_SAME = {
    "n't": " not",
    "how much": "which amount",
    "how many": "which number",
    "是否": "",
    "为什么": " why ",
    "什么时候": " when ",
    "什么": "哪",
    "请问": "",
}
_FILLERS = frozenset(
    re.findall(
        "[a-z]+|[^ ]",
        "a an the this that it its i we you us me my our your s is are am was were be been do "
        "does did has have had shall should will would can could may must please kindly tell give "
        "say confirm enter provide want like need whether if of for to in at on with ok okay "
        "的了是在我你您们吗呢吧啊这那个一请要该应",
    )
)
_CHOOSING = frozenset({"which", "what", "哪"})
_OPEN = _CHOOSING | {"when", "where", "who", "why", "how", "谁"}
_PAST = frozenset({"did", "was", "were", "has", "have", "had"})
_TURNING = frozenset(
    re.findall(
        "[a-z]+|[^ ]",
        "not no never without except and or also again twice instead only all more less before "
        "after off from when where who why how 不没未别无非和并或再又也只全前后从谁已",
    )
)
"""One of these, more or less, makes another question of the same words."""


def same_question(one: str, other: str) -> float:
    """How alike two questions are, or 0 if they may ask different things."""
    first, second = sorted(map(_words, (one, other)), key=len)
    first = [_respelt(word, second) for word in first]
    second = [_respelt(word, first) for word in second]
    if _asks_for_a_value(one) and _asks_for_a_value(other) and _have_one_subject(first, second):
        return rewording(one, other)
    in_order = iter(second)
    if not (first and all(word in in_order for word in first)):
        return 0
    if not _TURNING.isdisjoint(set(second) - set(first)):
        return 0
    # "Give the account." asks which, and "Close the account?" does not.
    kinds = {_kind(one), _kind(other)}
    return rewording(one, other) if len(kinds - {"request"}) < 2 else 0


def _asks_for_a_value(question: str) -> bool:
    return not _OPEN.isdisjoint(_spelt_out(question))


def _have_one_subject(first: list[str], second: list[str]) -> bool:
    """One word put in another's place, as "credit" for "debit", is no rewording."""
    changed = set(first) ^ set(second)
    swapped = len(first) == len(second) and len(changed) == 2
    turned = changed & (_TURNING - _OPEN)
    return bool((set(first) & set(second)) - _OPEN) and not (swapped or turned)


def _spelt_out(question: str) -> list[str]:
    text = fold(question)
    for phrase, same in _SAME.items():
        text = text.replace(phrase, same)
    return [_respelt(word, _FILLERS | _CHOOSING) for word in _WORDS.findall(text)]


def _words(question: str) -> list[str]:
    """What it is about, in order."""
    words = (word for word in _spelt_out(question) if word not in _FILLERS | _CHOOSING)
    return [word if word in _TURNING else stem(word) for word in words]


def _kind(question: str) -> Literal["choice", "request", "past", "other"]:
    words = _spelt_out(question)
    if not _CHOOSING.isdisjoint(words):
        return "choice"
    if not _PAST.isdisjoint(words[:1]):
        return "past"
    return "other" if "?" in fold(question) else "request"


def _respelt(word: str, known: Collection[str]) -> str:
    """The known word that this is but for a letter left out, or two that are swapped."""
    if word in known or word in _TURNING:
        return word
    return next((k for k in sorted(known) if len(k + word) > 8 and _slip(word, k)), word)


def _slip(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if short[0] != long[0] or not long.isalpha():
        return False
    places = range(1, len(long) - 1)
    return any(
        short in (long[:n] + long[n + 1 :], long[:n] + long[n + 1] + long[n] + long[n + 2 :])
        for n in places
    )
