"""Whether a text is in a language that the rules for claims cannot read."""

import re

from kingpost.checks.verbs import FAMILY, stem

_ENGLISH = frozenset(
    """the and you your yours our we it its is are be been have had not for of with from this that
    there here they them their what which who when how can could would should may must please sorry
    yes but if or at by as any all some more now just out up about only one two my us get got let
    need help order item done good hello hi thanks thank nothing new next day days time see sent
    paid made take make know found find give sure okay ready back soon today""".split()  # noqa: SIM905
)
_LOOKS_ENGLISH = re.compile(r"...(?:ed|ing|ly|ful|ness)$|^wh|^th|ght|'(?:ve|ll|re|m|t)$")
_WORD = re.compile(r"(?<![\w@./:-])[^\W\d_][^\W\d_]*+(?:'[a-z]+)?(?![\w@/-]|\.\w)")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3041-\u3096]")
_OTHER_SCRIPT = re.compile(r"(?=[^\W\d_])[^\x00-\u024f\u1e00-\u1eff\u4e00-\u9fff]")
_SENTENCE = re.compile(r"[^.!?\n。]+(?:\.(?=\S)[^.!?\n。]+)*[.!?。]?")


def is_foreign(text: str) -> bool:
    """Whether a sentence of the text shows no sign of being English or Chinese. Names, ids and
    labels are no sentences."""
    return any(map(_is_foreign, _SENTENCE.findall(text)))


def _is_foreign(sentence: str) -> bool:
    if not sentence.isascii():
        other, letters = len(_OTHER_SCRIPT.findall(sentence)), sum(map(str.isalpha, sentence))
        if other >= 3 and (_KANA.search(sentence) or other * 2 > letters):
            return True
        if _HAN.search(sentence):
            return False
    words = _WORD.findall(sentence)
    plain = sum(word.islower() for word in words)
    if plain < (1 if sentence.endswith((".", "!")) and len(words) > 1 else 4):
        return False
    lowered = [word.lower() for word in words]
    known = sum(
        w in _ENGLISH or stem(w) in FAMILY or bool(_LOOKS_ENGLISH.search(w)) for w in lowered
    )
    return known * 8 <= plain if known else True
