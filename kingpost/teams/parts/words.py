"""Whether to take a text for Chinese."""

import re

from kingpost.checks.walking import normal

CHINESE = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3041-\u30fa]{2}")


def is_chinese(text: str) -> bool:
    """Whether a text has more Chinese characters than Latin words, and is not Japanese."""
    words = len(re.findall(r"[A-Za-z]{2,}", normal(text)))
    return len(CHINESE.findall(text)) > words and not _KANA.search(text)
