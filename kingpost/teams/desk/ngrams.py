"""Texts compared by the runs of characters that they share."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import mmh3
import numpy as np

from kingpost.memory.terms import UNSPACED
from kingpost.teams.desk.calibration import Array

_PLACES = 2**18
_WORD = re.compile(rf"([{UNSPACED}]+)|[^\W{UNSPACED}]+|[?!]")


class Grams(NamedTuple):
    """A text's hashed n-grams, each once, and how much each counts."""

    places: Array
    weights: Array


class Index(NamedTuple):
    """The texts that hold the n-gram at each place, from `starts[place]` to the next start.
    SciPy's sparse matrices would do, but their import is a tenth of a short batch's time."""

    starts: Array
    texts: Array
    shares: Array

    @classmethod
    def of(cls, known: Sequence[Grams]) -> "Index":
        places, weights = map(np.concatenate, zip(*known, strict=True))
        texts = np.repeat(np.arange(len(known), dtype=np.int32), [len(g.places) for g in known])
        order = np.argsort(places, kind="stable")
        starts = np.searchsorted(places[order], np.arange(_PLACES + 1)).astype(np.int32)
        return cls(starts, texts[order], weights[order])

    def cosines(self, grams: Grams, size: int) -> Array:
        """How alike a text is to each of the `size` known ones."""
        first, last = self.starts[grams.places], self.starts[grams.places + 1]
        spans = [slice(0), *map(slice, first.tolist(), last.tolist())]
        texts = np.concatenate([self.texts[span] for span in spans])
        shares = np.concatenate([self.shares[span] for span in spans])
        return np.bincount(texts, shares * np.repeat(grams.weights, last - first), size)


def counted(text: str) -> Grams:
    """With the number of times that each occurs."""
    places = np.array([abs(mmh3.hash(gram)) % _PLACES for gram in _ngrams(text)], np.int32)
    return Grams(*np.unique(places, return_counts=True))


def rarity(texts: Sequence[Grams]) -> Array:
    """The inverse document frequency at each place."""
    spread = np.bincount(np.concatenate([grams.places for grams in texts]), minlength=_PLACES)
    return np.asarray(np.log((1 + len(texts)) / (1 + spread)) + 1, np.float32)


def weighted(counts: Grams, idf: Array) -> Grams:
    """TF-IDF, of length 1."""
    weights = (1 + np.log(counts.weights, dtype=np.float32)) * idf[counts.places]
    return Grams(counts.places, weights / np.linalg.norm(weights))


def _ngrams(text: str) -> Iterator[str]:
    for found in _WORD.finditer(text):
        # A Chinese character says about as much as a short word.
        word, sizes = (found[0], (1, 2)) if found[1] else (f" {found[0]} ", (3, 4, 5))
        for size in sizes:
            yield from (word[at : at + size] for at in range(len(word) - size + 1))
