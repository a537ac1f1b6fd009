"""Choosing which of many tools to show a model, by keywords (BM25) and by meaning."""

import logging
import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from py_rust_stemmers import SnowballStemmer  # type: ignore[import-untyped]

from kingpost.checks.walking import containers, leaves, normal

log = logging.getLogger("kingpost")

MAX_QUERY = 4000
FIELD_WEIGHTS = (3, 2, 1)
"""Of a word in a tool's name, in its description and in its arguments."""
KEYWORD_SHARE = 0.2
NEIGHBOURS = 30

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


def _words(text: str) -> list[str]:
    words = (word.lower() for word in _WORD.findall(normal(text)))
    return [word for word in words if word not in _FILLERS]


def _stems(text: str) -> list[str]:
    terms = []
    for word in _words(text):
        if word.isascii():
            terms.append(_STEMMER.stem_word(word))
        else:
            terms += [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
    return terms


def _pieces(text: str) -> list[str]:
    """Runs of four letters, which match across typos and words written together."""
    padded = [f" {word} " for word in _words(text) if word.isascii()]
    return [word[i : i + 4] for word in padded for i in range(max(1, len(word) - 3))]


def _is_foreign(text: str) -> bool:
    return len(_NOT_LATIN.findall(text)) * 5 > len(text)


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


class _Keywords:
    """BM25F, in which each field is normalised by its own mean length."""

    def __init__(self, fields: Sequence[Sequence[str]], split: Callable[[str], list[str]]) -> None:
        self._split, self._size = split, len(fields[0])
        self._postings: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for weight, field in zip(FIELD_WEIGHTS, fields, strict=True):
            counts = [Counter(split(text)) for text in field]
            mean = sum(c.total() for c in counts) / max(1, len(counts)) or 1
            for n, terms in enumerate(counts):
                length = 0.25 + 0.75 * terms.total() / mean
                for term, count in terms.items():
                    self._postings[term][n] += weight * count / length

    def scores(self, query: str) -> list[float]:
        scores = [0.0] * self._size
        for term in dict.fromkeys(self._split(query)):
            posting = self._postings.get(term, {})
            rarity = math.log(1 + (self._size - len(posting) + 0.5) / (len(posting) + 0.5))
            for n, weight in posting.items():
                scores[n] += rarity * weight / (weight + 1.5)
        return _scaled(scores)


def _scaled(scores: list[float]) -> list[float]:
    best = max(scores, default=0) or 1.0
    return [score / best for score in scores]


class ToolIndex:
    """A search over OpenAI function specs. Without an embedding model it uses keywords alone."""

    def __init__(self, specs: Sequence[dict[str, Any]], *, embeddings: bool = True) -> None:
        functions = [spec.get("function", spec) for spec in specs]
        self._names: list[str] = [function["name"] for function in functions]
        titles = [_title(name) for name in self._names]
        descriptions = [function.get("description") or "" for function in functions]
        self._arguments = [_arguments(function.get("parameters")) for function in functions]
        self._texts = [f"{a}: {b}" for a, b in zip(titles, descriptions, strict=True)]
        fields = titles, descriptions, self._arguments
        self._keywords = _Keywords(fields, _stems), _Keywords(fields, _pieces)
        self._foreign = 2 * sum(map(_is_foreign, descriptions)) > len(descriptions)
        self._embeddings = embeddings
        self._embedded: dict[str, Any] = {}
        self._embedding = threading.Lock()

    def search(self, query: str, k: int) -> list[str]:
        """The names of the `k` tools that best fit the query, best first. It blocks."""
        query = query[:MAX_QUERY]
        stems, pieces = (keywords.scores(query) for keywords in self._keywords)
        scores = _scaled([a + b for a, b in zip(stems, pieces, strict=True)])
        if scores and self._embeddings and (likeness := self._likeness(query, any(stems))):
            scores = [KEYWORD_SHARE * a + b for a, b in zip(scores, likeness, strict=True)]
        order = sorted(range(len(scores)), key=lambda n: -scores[n])
        return [self._names[n] for n in order[: max(0, k)]]

    def _likeness(self, query: str, matched: bool) -> list[float]:
        from kingpost.models import embeddings

        # The large model is fetched only where keywords and the small one cannot do.
        foreign = _is_foreign(query)
        if foreign and self._foreign and matched:
            return []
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
            return []
        vectors, crowding = self._embedded[model.name]
        # Names, links and numbers say what to pass more than what to call.
        asked = model.encode([query, _VALUES.sub(" ", query)]).mean(axis=0)
        return list((vectors @ asked - crowding).tolist())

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
