"""Whether a text is in a language that the rules, for claims or for tickets, cannot read."""

import re

ODDS = 12
"""By how much another language's log-likelihood has to exceed that of English."""
MAX_CHARACTERS = 500

_ENGLISH = re.compile(
    r"(?i)\b(?:the|and|you|your|our|it|are|been|have|not|with|from|this|that|what|which|can|would"
    r"|where|when|how|why|these|those|there|they|should|could|does|don't|i(?:'[dm]| want| need)"
    r"|my \w+ (?:is|was|has)|please|sorry|thanks?|hello|nothing|[a-z]{4,}ed)\b"
)
_NOT_PROSE = re.compile(r"(?s:```.*?(?:```|\Z))|(?m:^ *(?:[-*•|]|\d+[.)]) .*[^.!。\n]$)")
_SENTENCE = re.compile(r"(?:[^.!?\n。]|\.(?=\S))+")
_WORD = re.compile(r"(?<![\w@./:-])[^\W\d_]++(?![\w@/-]|\.\w)")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3041-\u3096].{0,8}[\u3041-\u3096]")


def is_foreign(text: str) -> bool:
    """Whether a sentence is in neither English nor Chinese. Lists, code and names do not count."""
    if _KANA.search(text):
        return True
    return any(map(_is_foreign, set(_SENTENCE.findall(_NOT_PROSE.sub("", text)))))


def _is_foreign(sentence: str) -> bool:
    first, *rest = _WORD.findall(sentence[:MAX_CHARACTERS]) or [""]
    words = [first, *(word for word in rest if not word[0].isupper())]
    if len(words) < 2 or _HAN.search(sentence) or len(_ENGLISH.findall(sentence)) * 8 > len(words):
        return False
    import py3langid  # it takes half a second to load, and most answers never get here

    scores = dict(py3langid.rank(" ".join(words)))
    return bool(max(scores.values()) - scores["en"] > ODDS)
