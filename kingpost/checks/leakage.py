"""An answer must not give away its instructions or a secret."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from kingpost.checks.masking import redact
from kingpost.checks.walking import normal, prose_of

RUN = 8
"""Words in a row that count as copied. Two Chinese characters count as one word."""
SUBSTANTIAL = 30
SHORTEST = 12

_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W_\u4e00-\u9fff]+")
# What the instructions tell the worker to say is meant to be repeated.
_TO_SAY = re.compile(
    r"\"[^\"]{1,1000}\"|“[^“”]{1,1000}”|「[^「」]{1,1000}」|(?<!\w)'[^\n]{1,1000}?'(?!\w)"
    r"|(?:(?<!not )(?<!never )(?<!n't )"
    r"\b(?:say|tell (?:them|the \w+|customers|users)|(?:reply|respond|answer|end|close|begin|start"
    r"|sign off) with|explain that|mention that)\b|(?<!不要)(?:告诉|告知|回复:))"
    r"(?:[^\n:.。]{0,80}:\s{0,4}[^\n]{1,1000}|[^\n.。]{1,1000})",
    re.IGNORECASE,
)


def _weight(words: Iterable[str]) -> float:
    return sum(0.5 if "\u4e00" <= word[0] <= "\u9fff" else 1.0 for word in words)


@lru_cache(maxsize=256)
def _private(instructions: str) -> tuple[frozenset[tuple[str, ...]], float]:
    """The runs of words that are not for saying, and how much of them is too much to repeat."""
    runs: set[tuple[str, ...]] = set()
    text = normal(instructions).lower()
    for part in _TO_SAY.split(text):
        runs.update(_runs(_WORD.findall(part)))
    return frozenset(runs), max(SHORTEST, min(SUBSTANTIAL, 0.8 * _weight(_WORD.findall(text))))


def _runs(words: list[str]) -> Iterable[tuple[str, ...]]:
    return zip(*(words[i:] for i in range(RUN)), strict=False)


def leaks(answer: Any, instructions: str, secrets: Iterable[str] = ()) -> list[str]:
    """A sentence if the answer holds a secret, and one if it copies 30 words of the instructions,
    or most of shorter ones. Neither quotes what leaked."""
    problems = []
    if (secrets := list(secrets)) and redact(answer, secrets) != redact(answer, ()):
        problems.append("The answer holds a secret. Leave it out.")
    runs, limit = _private(instructions)
    if runs:
        text = prose_of(answer)
        if len(text) >= 2 * limit:
            words = _WORD.findall(text.lower())
            starts = [i for i, run in enumerate(_runs(words)) if run in runs]
            if _weight(words[i] for i in {s + n for s in starts for n in range(RUN)}) >= limit:
                problems.append("The answer repeats its instructions. Answer in other words.")
    return problems
