"""An inverted index with BM25 scores. Memories, documents and tools are all searched with it."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Slots = NDArray[np.intp]
Scores = NDArray[np.float32]

_K1 = 1.2


class KeywordIndex:
    """Texts in numbered slots. `b` is BM25's: how much a long text's matches are discounted."""

    def __init__(self, b: float) -> None:
        self.size = self.total_length = 0
        self.columns: dict[str, array[int]] = defaultdict(lambda: array("i"))
        """One number for each slot: its `length`, whether it is `alive`, and the caller's own."""
        self._b = b
        self._arrays: dict[str, Slots] = {}
        self._postings: dict[str, tuple[array[int], array[int]]] = defaultdict(
            lambda: (array("i"), array("i"))
        )

    def add(self, terms: Sequence[str], **columns: int) -> None:
        """Put a text in the next slot."""
        slot = len(self.columns["alive"])
        for term, count in Counter(terms).items():
            slots, counts = self._postings[term]
            slots.append(slot)
            counts.append(count)
        for name, value in {"alive": 1, "length": len(terms), **columns}.items():
            self.columns[name].append(value)
        self.size += 1
        self.total_length += len(terms)
        self._arrays.clear()

    def remove(self, slot: int) -> None:
        self.columns["alive"][slot] = 0
        self.size -= 1
        self.total_length -= self.columns["length"][slot]
        self._arrays.clear()

    def column(self, name: str) -> Slots:
        if name not in self._arrays:
            self._arrays[name] = np.array(self.columns[name], np.intp)
        return self._arrays[name]

    def frequency(self, term: str) -> int:
        """How many slots hold a term, removed ones included."""
        return len(self._postings[term][0]) if term in self._postings else 0

    def bm25(self, term: str, among: Slots | None = None) -> tuple[Slots, Scores]:
        """The live slots that hold a term which the index has, and its score in each."""
        slots, counts = (np.array(column, np.int32) for column in self._postings[term])
        if among is not None:
            at = np.minimum(np.searchsorted(slots, among.astype(np.int32)), len(slots) - 1)
            at = at[slots[at] == among]
            slots, counts = slots[at], counts[at]
        alive = self.column("alive")[slots] > 0
        found, times = slots[alive].astype(np.intp), counts[alive].astype(np.float32)
        holders = len(found) if among is None else min(self.frequency(term), self.size)
        rarity = math.log(1 + (self.size - holders + 0.5) / (holders + 0.5))
        length = self.column("length")[found] / max(1, self.total_length / self.size)
        return found, rarity * times / (times + _K1 * (1 - self._b + self._b * length))

    def scores(self, terms: Sequence[str]) -> Scores:
        """Every slot's score for a query, as a share of the best."""
        scores = np.zeros(len(self.columns["alive"]), np.float32)
        for slots, weights in map(self.bm25, filter(self.frequency, dict.fromkeys(terms))):
            scores[slots] += weights
        return scores / (scores.max(initial=0) or 1)
