"""Finding the memories nearest in meaning, and keeping one owner's vectors up to date."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from zlib import crc32

import numpy as np

from kingpost.core.jsonish import digest
from kingpost.memory.chroma import PREFIX, Chroma, IndexUnavailable
from kingpost.memory.embedder import Embedder
from kingpost.memory.keyword_index import Scores, Slots
from kingpost.memory.memory_index import MemoryIndex
from kingpost.memory.ranking import CANDIDATES
from kingpost.memory.records import keyed_text
from kingpost.models.embeddings import Vectors
from kingpost.store.memory import memories
from kingpost.store.memory.memories import Owner
from kingpost.store.tables.base import batches

_PAGE, _BLOCK = 5000, 1000
BACKLOG = 1000
"""If Chroma lacks more vectors than this, a search does not wait for it to take them."""
_REFILL_BLOCK = 50
"""Vectors added at a time in the background. Chroma holds up every other thread meanwhile, so
the refill then rests for as long."""


def collections_of(owner: Owner) -> str:
    """How the names of an owner's collections start."""
    return f"{PREFIX}{owner.name}-"


def scope_of(collection: str) -> str:
    return collection.split("-")[-2]


class VectorIndex:
    """One owner's vectors from one embedder, in a Chroma collection of their own: a filter on a
    shared collection is twenty times slower, and a user's collection can really be deleted.
    Chroma holds vectors only, never text or the name of a user."""

    def __init__(
        self, owner: Owner, index: MemoryIndex, embedder: Embedder, chroma: Chroma
    ) -> None:
        self._index, self._embedder = index, embedder
        self._database, self._chroma = embedder.database, chroma
        self._name = f"{collections_of(owner)}{index.scope}-{digest(embedder.name)[:12]}"
        self._collection: Any = None
        self._epoch = -1
        self._slots: dict[str, int] = {}
        self._ids: dict[int, str] = {}
        self._added = self._dead = self._loaded = 0
        self._matrix: Vectors = np.empty((0, 0), np.float32)
        self._refill: threading.Thread | None = None
        self._awaited = False

    def find(self, text: str, k: int) -> tuple[Slots, Scores]:
        """Slots, and the cosine of each with the text."""
        vector = self._embedder.query(text)
        count = min(max(CANDIDATES, k), self._index.size, _PAGE)
        # With no more memories than Chroma would be asked for, there is nothing to search.
        few = self._index.size <= CANDIDATES and not self._chroma.url
        if few or (self._refill and self._refill.is_alive()):
            return self._compare_all(vector, count)
        with suppress(IndexUnavailable):
            return self._search(vector, count)
        self._epoch = -1
        with suppress(IndexUnavailable):
            return self._search(vector, count)
        self._chroma.discard(self._name)
        self._epoch = -1
        return self._search(vector, count, check=False)

    def wait(self) -> bool:
        """Finish a refill at full speed, and say whether there was one."""
        if (refill := self._refill) is not None:
            self._awaited = True
            refill.join()
        return refill is not None

    def _compare_all(self, vector: Vectors, count: int) -> tuple[Slots, Scores]:
        entries = self._index.entries
        if len(self._matrix) < len(entries):
            self._matrix = np.resize(self._matrix, (len(entries) * 5 // 4, len(vector)))
        for slots in batches([s for s in range(self._loaded, len(entries)) if entries[s]], _BLOCK):
            self._matrix[list(slots)] = self._vectors(slots)
        self._loaded = len(entries)
        live = np.flatnonzero(self._index.column("alive"))
        cosines = (self._matrix @ vector)[live]
        best = np.argpartition(cosines, -count)[-count:]
        return live[best], cosines[best]

    def _search(self, vector: Vectors, count: int, check: bool = True) -> tuple[Slots, Scores]:
        if lacking := self._catch_up():
            nearest = self._compare_all(vector, count)
            given = self._collection, self._chroma.epoch, lacking, self._matrix
            refill = threading.Thread(None, self._fill, "kingpost-refill", given, daemon=False)
            refill.start()
            self._refill = refill
            return nearest
        with self._chroma.using():
            found = self._collection.query(vector[None], n_results=count, include=["distances"])
        # On a server, other processes may have added memories that this one has yet to read.
        slots = np.array([self._slots.get(id, 0) for id in found["ids"][0]], np.intp)
        if check and len(slots) * 2 < count:
            raise IndexUnavailable("The Chroma index has lost vectors.")
        return slots[slots > 0], 1 - np.array(found["distances"][0], np.float32)[slots > 0]

    def _catch_up(self) -> dict[int, str]:
        """Bring the collection up to date, or return the ids, by slot, of the many that it lacks.
        What a refill has left undone is done here, where a fault reaches the caller."""
        index, held, stale = self._index, set(), []
        if self._epoch != self._chroma.epoch:
            held = self._open()
        new = {
            # With the checksum, a database restored from a backup meets no other text's vector.
            f"{index.versions[slot]}-{crc32(keyed_text(entry).encode()):x}": slot
            for slot in range(self._added, len(index.entries))
            if (entry := index.entries[slot])
        }
        stale += [id for id in held - new.keys() if int(id.partition("-")[0]) <= index.version]
        stale += [self._ids.pop(slot) for slot in index.dead[self._dead :] if slot in self._ids]
        epoch, self._epoch = self._epoch, -1  # If this is cut short, the next try starts afresh.
        for ids in batches(stale, _PAGE):
            with self._chroma.using():
                self._collection.delete(list(ids))
        lacking = [id for id in new if id not in held]
        if len(lacking) > BACKLOG and self._refill is None:
            return {new[id]: id for id in lacking}
        for ids in batches(lacking, _BLOCK):
            vectors = self._vectors([new[id] for id in ids])
            with self._chroma.using():
                self._collection.add(list(ids), vectors)
        for id in stale:
            self._slots.pop(id, None)
        self._slots.update(new)
        self._ids.update((slot, id) for id, slot in new.items())
        self._added, self._dead, self._epoch = len(index.entries), len(index.dead), epoch
        self._matrix, self._loaded = self._matrix[:0].copy(), 0
        self._refill, self._awaited = None, False
        return {}

    def _fill(self, collection: Any, epoch: int, ids: dict[int, str], matrix: Vectors) -> None:
        """Add vectors until all are in, the index is closed, or the program is ending."""
        left = list(ids)
        with suppress(IndexUnavailable):
            while left and threading.main_thread().is_alive():
                count, started = _BLOCK if self._awaited else _REFILL_BLOCK, time.monotonic()
                slots, left = left[:count], left[count:]
                with self._chroma.still_open(epoch):
                    collection.add([ids[slot] for slot in slots], matrix[slots])
                time.sleep(0 if self._awaited else min(time.monotonic() - started, 1))

    def _open(self) -> set[str]:
        """Open the collection, and return the ids that it really holds."""
        self._slots, self._ids, self._added, self._dead = {}, {}, 0, 0
        held: set[str] = set()
        with self._chroma.using() as client:
            self._collection = client.get_or_create_collection(
                self._name, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
            )
            for offset in range(0, self._collection.count(), _PAGE):
                held.update(self._collection.get(limit=_PAGE, offset=offset, include=[])["ids"])
            self._epoch = self._chroma.epoch
        return held

    def _vectors(self, slots: Sequence[int]) -> Vectors:
        """From the database, so that a text is embedded once however often an index is rebuilt."""
        index, name = self._index, self._embedder.name
        texts = {index.versions[s]: keyed_text(e) for s in slots if (e := index.entries[s])}
        stored = self._database.read_now(
            lambda conn: memories.stored_vectors(conn, index.scope, name, list(texts))
        )
        for versions in batches([version for version in texts if version not in stored]):
            rows = self._embedder.documents([texts[v] for v in versions]).astype(np.float16)
            made = {version: row.tobytes() for version, row in zip(versions, rows, strict=True)}
            with self._database.transaction() as conn:
                memories.store_vectors(conn, index.scope, name, made)
            stored |= made
        packed = np.frombuffer(b"".join(stored[version] for version in texts), np.float16)
        return packed.reshape(len(texts), -1).astype(np.float32)
