"""Choosing which of many tools to show a model, by keywords (BM25) and by meaning."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

from kingpost.checks.walking import containers, leaves, normal

MAX_QUERY = 4000

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f]")
_STEMMER = SnowballStemmer("english")


def _terms(text: str) -> list[str]:
    terms = []
    for word in _WORD.findall(normal(text)):
        if word.isascii():
            terms.append(_STEMMER.stem_word(word.lower()))
        else:
            terms += [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
    return terms


def _details(parameters: Any) -> str:
    names = [k for c in containers(parameters) if isinstance(c, dict) for k in c]
    return " ".join([*names, *(str(v) for key, v, _ in leaves(parameters) if key != "type")])


class ToolIndex:
    """A search over OpenAI function specs. Without an embedding model it uses keywords alone."""

    def __init__(self, specs: Sequence[dict[str, Any]], *, embeddings: bool = True) -> None:
        functions = [spec.get("function", spec) for spec in specs]
        self._names: list[str] = [function["name"] for function in functions]
        titles = [" ".join(_WORD.findall(name)) for name in self._names]
        self._texts = [
            f"{title}: {f.get('description') or ''}"
            for title, f in zip(titles, functions, strict=True)
        ]
        self._embeddings = embeddings
        self._vectors: dict[str, Any] = {}
        self._foreign = any(_NOT_LATIN.search(text) for text in self._texts[:50])
        counts = [
            Counter(_terms(f"{title} {text} {text} {_details(f.get('parameters', {}))}"))
            for title, text, f in zip(titles, self._texts, functions, strict=True)
        ]
        mean = sum(c.total() for c in counts) / max(1, len(counts)) or 1
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        for n, terms in enumerate(counts):
            damping = 1.5 * (0.25 + 0.75 * terms.total() / mean)
            for term, count in terms.items():
                self._postings[term][n] = count / (count + damping)

    def search(self, query: str, k: int) -> list[str]:
        """The names of the `k` tools that best fit the query, best first. It blocks."""
        query = query[:MAX_QUERY]
        scores = [0.0] * len(self._names)
        for term in dict.fromkeys(_terms(query)):
            posting = self._postings.get(term, {})
            rarity = math.log(1 + (len(scores) - len(posting) + 0.5) / (len(posting) + 0.5))
            for n, weight in posting.items():
                scores[n] += weight * rarity
        if scores and (cosines := self._cosines(query, any(scores))):
            best = max(scores) or 1.0
            scores = [0.4 * s / best + c for s, c in zip(scores, cosines, strict=True)]
        order = sorted(range(len(scores)), key=lambda n: -scores[n])
        return [self._names[n] for n in order[: max(0, k)]]

    def _cosines(self, query: str, matched: bool) -> list[float]:
        if not self._embeddings:
            return []
        from kingpost.models import embeddings

        # The large model is fetched only where query and tools are in different scripts.
        foreign = len(_NOT_LATIN.findall(query)) * 5 > len(query)
        if foreign and self._foreign and matched:
            return []
        name = embeddings.MULTILINGUAL if foreign or not matched else embeddings.ENGLISH
        if not (foreign or self._foreign):
            name = embeddings.ENGLISH
        try:
            if self._vectors.get(name, True) is None:
                return []
            model = embeddings.LocalEmbeddings(name)
            if name not in self._vectors:
                self._vectors[name] = model.encode(self._texts)
            return list((self._vectors[name] @ model.encode([query])[0]).tolist())
        except embeddings.ModelUnavailable as error:
            logging.getLogger("kingpost").warning("Tools are chosen by keywords alone. %s", error)
            self._vectors[name] = None
            return []
