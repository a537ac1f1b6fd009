"""Comparing texts, and telling which language one is in."""

import re

from kingpost.checks.walking import normal

CHINESE = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3041-\u30fa]{2}")
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-z\u00c0-\u024f\u3400-\u9fff]")
_ENGLISH = re.compile(
    r"\b(?:the|i|my|it|is|to|and|you|your|of|for|this|that|not|has|have|on|with|please|order|"
    r"refund|where|what|when|how|can|are|after|at|from|but|very|now|\w{3,}(?:ed|ing))\b"
)
# Common in Spanish, Portuguese, French, Italian, German or Dutch, and not words of English.
_EUROPEAN = re.compile(
    r"\b(?:el|la|los|que|por|mi|una?|est[aá]?|quiero|pedido|n[aã]o|meu|quero|je|le|les|une|pas|mon|"
    r"commande|il|non|mio|ordine|ich|und|der|das|ist|nicht|meine?|bitte|bestellung|ik|het|een|niet|"
    r"mijn|re?e?mbols\w+|rimbors\w+|rembours\w+|\w*erstatt\w+)\b"
)


def is_chinese(text: str) -> bool:
    """Whether a text has more Chinese characters than Latin words, and is not Japanese."""
    words = len(re.findall(r"[A-Za-z]{2,}", normal(text)))
    return len(CHINESE.findall(text)) > words and not _KANA.search(text)


def in_other_language(text: str) -> bool:
    """Whether a text seems to be in neither English nor Chinese."""
    text = normal(text).lower()
    if len(_OTHER_SCRIPT.findall(text)) > sum(map(str.isalpha, text)) / 4:
        return True
    if is_chinese(text):
        return False
    english, words = len(_ENGLISH.findall(text)), len(re.findall(r"\b[^\W\d]{2,}\b", text))
    return len(_EUROPEAN.findall(text)) > english or (not english and words > 6)
