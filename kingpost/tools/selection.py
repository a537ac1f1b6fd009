"""Choosing which of many tools to show a model, by keywords (BM25) and by meaning."""

import logging
import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

from kingpost.checks.walking import containers, leaves, normal

MAX_QUERY = 4000
FIELD_WEIGHTS = (3, 2, 1)
"""Of a word in a tool's name, in its description and in its arguments."""
KEYWORD_SHARE = 0.3

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f]")
_STEMMER = SnowballStemmer("english")


_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an the i me my we you your it is are be to of in on at for with and or can could would "
        "please that this what how do from by as help want need like",
    )
)
_VALUES = re.compile(r"(?<!\w)'[^']{1,200}'(?!\w)|\"[^\"]{1,200}\"|https?://\S+|\d[\d.,]*")


def _terms(text: str) -> list[str]:
    terms = []
    for word in _WORD.findall(normal(text)):
        if word.isascii():
            if word.lower() not in _FILLERS:
                terms.append(_STEMMER.stem_word(word.lower()))
        else:
            terms += [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
    return terms


def _title(name: str) -> str:
    return " ".join(_WORD.findall(name))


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
        functions = [spec.get("function", spec) for spec in specs]
        self._names: list[str] = [function["name"] for function in functions]
        titles = [_title(name) for name in self._names]
        descriptions = [function.get("description") or "" for function in functions]
        self._arguments = [_arguments(function.get("parameters")) for function in functions]
        self._texts = [f"{a}: {b}" for a, b in zip(titles, descriptions, strict=True)]
        self._embeddings = embeddings
        self._vectors: dict[str, Any] = {}
        self._embedding = threading.Lock()
        self._foreign = any(_NOT_LATIN.search(text) for text in self._texts)
        # BM25F: each field is normalised by its own mean length.
        self._postings: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for weight, field in zip(
            FIELD_WEIGHTS, (titles, descriptions, self._arguments), strict=True
        ):
            counts = [Counter(_terms(text)) for text in field]
            mean = sum(c.total() for c in counts) / max(1, len(counts)) or 1
            for n, terms in enumerate(counts):
                length = 0.25 + 0.75 * terms.total() / mean
                for term, count in terms.items():
                    self._postings[term][n] += weight * count / length

    def search(self, query: str, k: int) -> list[str]:
        """The names of the `k` tools that best fit the query, best first. It blocks."""
        query = query[:MAX_QUERY]
        scores = [0.0] * len(self._names)
        for term in dict.fromkeys(_terms(query)):
            posting = self._postings.get(term, {})
            rarity = math.log(1 + (len(scores) - len(posting) + 0.5) / (len(posting) + 0.5))
            for n, weight in posting.items():
                scores[n] += rarity * weight / (weight + 1.5)
        if scores and (cosines := self._cosines(query, any(scores))):
            best = max(scores) or 1.0
            scores = [KEYWORD_SHARE * s / best + c for s, c in zip(scores, cosines, strict=True)]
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
        model = embeddings.LocalEmbeddings(name)
        with self._embedding:
            if name not in self._vectors:
                self._vectors[name] = self._embed(model)
        if (vectors := self._vectors[name]) is None:
            return []
        # Names, links and numbers say what to pass more than what to call.
        asked = model.encode([query, _VALUES.sub(" ", query)]).mean(axis=0)
        # A tool that is close to all the others is close to any query too, which tells nothing.
        typical = vectors @ vectors.mean(axis=0)
        return list((vectors @ asked - (typical - typical.mean()).clip(-0.1, 0.1)).tolist())

    def _embed(self, model: Any) -> Any:
        from kingpost.models import embeddings

        try:
            vectors = model.encode(self._texts)
        except embeddings.ModelUnavailable as error:
            logging.getLogger("kingpost").warning("Tools are chosen by keywords alone. %s", error)
            return None
        if model.name != embeddings.ENGLISH:  # the large model is too slow for long texts
            return vectors
        whole = [f"{a} {b}"[:600] for a, b in zip(self._texts, self._arguments, strict=True)]
        return (vectors + model.encode(whole)) / 2
