"""Choosing which of many tools to show a model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from kingpost.checks.walking import leaves, name_words

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+")


def _terms(text: str) -> list[str]:
    terms = []
    for word in _WORD.findall(text):
        if word.isascii():
            terms.append(word.lower().removesuffix("s")[:6])
        else:
            terms += [word[i : i + 2] for i in range(max(1, len(word) - 1))]
    return terms


class ToolIndex:
    """A search over OpenAI function specs."""

    def __init__(self, specs: Sequence[dict[str, Any]]) -> None:
        functions = [spec.get("function", spec) for spec in specs]
        self._names = [function["name"] for function in functions]
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        for n, function in enumerate(functions):
            words = [*name_words(function["name"])] + [str(v) for _, v, _ in leaves(function)]
            for term, count in Counter(_terms(" ".join(words))).items():
                self._postings[term][n] = count / (count + 1.2)

    def search(self, query: str, k: int) -> list[str]:
        """The names of the `k` tools that best fit the query, best first."""
        scores = [0.0] * len(self._names)
        for term in dict.fromkeys(_terms(query)):
            posting = self._postings.get(term, {})
            for n, weight in posting.items():
                scores[n] += weight * math.log(1 + len(scores) / len(posting))
        return [self._names[n] for n in sorted(range(len(scores)), key=lambda n: -scores[n])[:k]]
