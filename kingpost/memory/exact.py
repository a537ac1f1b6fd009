"""Vectors held in this process and compared one by one, for when Chroma would not help."""

import numpy as np

from kingpost.memory.keyword_index import Slots
from kingpost.memory.ranking import Scores
from kingpost.models.embeddings import Vectors

BLOCK = 1000
"""Rows are kept in blocks, so that adding one does not copy them all."""


class Exact:
    def __init__(self) -> None:
        self.blocks: list[tuple[Slots, Vectors]] = []
        self.next = 0
        """The slots before this one have been added."""

    def add(self, slots: Slots, vectors: Vectors) -> None:
        self.next = int(slots[-1]) + 1
        if self.blocks and len(self.blocks[-1][0]) + len(slots) <= BLOCK:
            earlier, rows = self.blocks.pop()
            slots, vectors = np.concatenate([earlier, slots]), np.concatenate([rows, vectors])
        self.blocks.append((slots, vectors))

    def nearest(self, vector: Vectors, count: int, alive: Slots) -> tuple[Slots, Scores]:
        """The `count` live slots nearest to a vector, in no order, and the cosine of each."""
        slots = np.concatenate([slots for slots, _ in self.blocks])
        cosines = np.concatenate([rows @ vector for _, rows in self.blocks])
        kept = np.flatnonzero(alive[slots])
        if len(kept) > count:
            kept = kept[np.argpartition(cosines[kept], -count)[-count:]]
        return slots[kept], cosines[kept]
