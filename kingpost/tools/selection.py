"""Choosing which of many tools to show a model, by keywords (BM25) and by meaning."""

import logging
import re
import threading
from collections.abc import Sequence
from typing import Any

from kingpost.checks.walking import containers, leaves
from kingpost.memory.terms import is_not_latin, terms

log = logging.getLogger("kingpost")

MAX_QUERY = 4000
FIELD_WEIGHTS = (3, 2, 1)
"""Of a word in a tool's name, in its description and in its arguments."""
KEYWORD_SHARE = 0.2
NEIGHBOURS = 30

_NAME_JOINT = re.compile(r"[-_.]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_VALUES = re.compile(r"(?<!\w)'[^']{1,200}'(?!\w)|\"[^\"]{1,200}\"|https?://\S+|\d[\d.,]*")


def _words(text: str) -> list[str]:
    return [term for term in terms(_title(text)) if term.isalpha()]


def _pieces(text: str) -> list[str]:
    """Runs of four letters, which match across typos and words written together."""
    padded = [f" {word} " for word in _words(text) if word.isascii()]
    return [word[i : i + 4] for word in padded for i in range(max(1, len(word) - 3))]


def _title(name: str) -> str:
    return _NAME_JOINT.sub(" ", name)


def _arguments(parameters: Any) -> str:
    """The names, descriptions and choices of a schema's arguments, at any depth."""
    told = []
    for schema in containers(parameters):
        properties = schema.get("properties") if isinstance(schema, dict) else None
        for name, about in properties.items() if isinstance(properties, dict) else ():
            words = [str(v) for key, v, _ in leaves(about) if key in ("description", "enum")]
            told.append(f"{_title(name)}: {' '.join(words)}")
    return " ".join(told)


class ToolIndex:
    """A search over OpenAI function specs. Without an embedding model it uses keywords alone."""

    def __init__(self, specs: Sequence[dict[str, Any]], *, embeddings: bool = True) -> None:
        from kingpost.memory.keyword_index import KeywordIndex  # which imports numpy

        functions = [spec.get("function", spec) for spec in specs]
        self._names: list[str] = [function["name"] for function in functions]
        titles = [_title(name) for name in self._names]
        descriptions = [function.get("description") or "" for function in functions]
        self._arguments = [_arguments(function.get("parameters")) for function in functions]
        self._texts = [f"{a}: {b}" for a, b in zip(titles, descriptions, strict=True)]
        self._keywords = {split: KeywordIndex(b=0.75) for split in (_words, _pieces)}
        for fields in zip(titles, descriptions, self._arguments, strict=True):
            text = "".join(f"{field} " * n for field, n in zip(fields, FIELD_WEIGHTS, strict=True))
            for split, index in self._keywords.items():
                index.add(split(text))
        self._foreign = 2 * sum(map(is_not_latin, descriptions)) > len(descriptions)
        self._embeddings = embeddings
        self._embedded: dict[str, Any] = {}
        self._embedding = threading.Lock()

    def search(self, query: str, k: int) -> list[str]:
        """The names of the `k` tools that best fit the query, best first. It blocks."""
        query = query[:MAX_QUERY]
        stems, pieces = (i.scores(split(query)) for split, i in self._keywords.items())
        scores = (stems + pieces) / max((stems + pieces).max(initial=0), 1e-6)
        if self._names and self._embeddings:
            scores = KEYWORD_SHARE * scores + self._likeness(query, stems.any())
        return [self._names[n] for n in (-scores).argsort(kind="stable")[: max(0, k)]]

    def _likeness(self, query: str, matched: Any) -> Any:
        from kingpost.models import embeddings

        # The large model is fetched only where keywords and the small one cannot do.
        foreign = is_not_latin(query)
        if foreign and self._foreign and matched:
            return 0
        large = foreign or (self._foreign and not matched)
        model = embeddings.LocalEmbeddings(embeddings.MULTILINGUAL if large else embeddings.ENGLISH)
        with self._embedding:
            if model.name not in self._embedded:
                try:
                    self._embedded[model.name] = self._embed(model, large)
                except embeddings.ModelUnavailable as error:
                    log.warning("Tools are chosen by keywords alone. %s", error)
                    self._embedded[model.name] = None
        if self._embedded[model.name] is None:
            return 0
        vectors, crowding = self._embedded[model.name]
        # Names, links and numbers say what to pass more than what to call.
        asked = model.encode([query, _VALUES.sub(" ", query)]).mean(axis=0)
        return vectors @ asked - crowding

    def _embed(self, model: Any, large: bool) -> tuple[Any, Any]:
        import numpy as np

        vectors = model.encode(self._texts)
        if large:  # it is too slow for the arguments too
            return vectors, 0.0
        arguments = [a[:600] or text for a, text in zip(self._arguments, self._texts, strict=True)]
        vectors = (2 * vectors + model.encode(arguments)) / 3
        # A family of near-identical tools would otherwise fill every place.
        most = min(NEIGHBOURS, 1 + len(vectors) // 4)
        near = np.array([np.sort(vectors @ row)[-most - 1 :].mean() for row in vectors])
        return vectors, (0.6 * (near - near.mean())).clip(-0.15, 0.15)
