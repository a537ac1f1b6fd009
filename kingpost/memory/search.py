"""Search: bring an owner's index up to date with the database, then rank it."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from kingpost.core.jsonish import digest
from kingpost.memory.chroma import Chroma, IndexUnavailable
from kingpost.memory.embedder import Embedder
from kingpost.memory.memory_index import MemoryIndex
from kingpost.memory.ranking import parse, rank
from kingpost.memory.records import IN_PROMPT, Record
from kingpost.memory.terms import is_not_latin
from kingpost.memory.vector_index import VectorIndex, collections_of, scope_of
from kingpost.models.embeddings import ENGLISH, MULTILINGUAL, LocalEmbeddings, ModelUnavailable
from kingpost.store.database import Database
from kingpost.store.memory import memories
from kingpost.store.memory.memories import Entry, Owner

log = logging.getLogger("kingpost")

MAX_OWNERS = 500
MAX_HELD = 300_000
"""Past so many owners or memories, the indexes least recently used leave this process."""
SMALL = 2000
"""Up to so many memories, embedding them all again with the multilingual model is quick."""
PAUSE = 60
"""Seconds between sweeps of the index, and before a failed embedder or index is tried again."""


@dataclass
class _Indexes:
    index: MemoryIndex = field(default_factory=lambda: MemoryIndex(""))
    vectors: dict[Embedder, VectorIndex] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Search:
    """Its methods block, and may be called from several threads."""

    def __init__(self, database: Database, embeddings: Any, chroma_url: str | None) -> None:
        self._database = database
        is_url = "://" in database.location
        name = digest(database.backend.name)[:12] if is_url else Path(database.location).name
        self._chroma = Chroma(database.folder / f"{name}.chroma", chroma_url)
        self._english = Embedder(embeddings or LocalEmbeddings(ENGLISH), database)
        self._multilingual = (
            self._english if embeddings else Embedder(LocalEmbeddings(MULTILINGUAL), database)
        )
        self._held: OrderedDict[Owner, _Indexes] = OrderedDict()
        self._lock = threading.Lock()
        self._retry_at: dict[Embedder, float] = {}
        self._sweep_at = 0.0

    def recall(
        self, owner: Owner, text: str, k: int, for_prompt: bool, vectors: bool = True
    ) -> list[Record]:
        """With `for_prompt`, a handful of memories are returned unranked, and a failure of the
        embedder or of Chroma leaves a search by keywords, so that the run goes on."""
        held = self._hold(owner)
        with held.lock:
            index = self._refresh(owner, held)
            if for_prompt and index.size <= min(k, IN_PROMPT) and owner.space == "memory":
                return [Record(*e, user=owner.user) for e in reversed(index.entries) if e]
            if not index.size or not k:
                return []
            query, speaker = parse(index, text)
            found = np.empty(0, np.intp), np.empty(0, np.float32)
            embedder = self._embedder(index, text)
            if vectors and (not for_prompt or time.monotonic() >= self._retry_at.get(embedder, 0)):
                try:
                    if embedder not in held.vectors:
                        held.vectors[embedder] = VectorIndex(owner, index, embedder, self._chroma)
                    found = held.vectors[embedder].find(query, k)
                except (ModelUnavailable, IndexUnavailable) as error:
                    if not for_prompt:
                        raise
                    self._retry_at[embedder] = time.monotonic() + PAUSE
                    log.warning("Recalling by keywords alone. %s", error)
            best = rank(index, query, speaker, *found, k)
            ranked = [(index.entries[slot], score) for slot, score in best]
        if self._chroma.is_open and time.monotonic() >= self._sweep_at:
            self._sweep()
        return [Record(*entry, user=owner.user, score=score) for entry, score in ranked if entry]

    def for_session(
        self, owner: Owner, text: str, k: int, session: str, in_prompt: Collection[str]
    ) -> list[Record]:
        """`recall` for a prompt that already holds some runs of a session. That session's other
        turns alone are no reason to embed anything, so a long one stays as cheap as a short one."""

        def is_own(memory: Entry | Record) -> bool:
            return memory.kind == "summary" and memory.session == session

        held = self._hold(owner)
        with held.lock:
            index = self._refresh(owner, held)
            own = index.summaries_of[session]
            many = index.size - own > k
            rest = () if many or index.size == own else filter(None, index.entries)
            found = [Record(*entry, user=owner.user) for entry in rest if not is_own(entry)]
        if many or own > len(in_prompt):
            ranked = self.recall(owner, text, k + len(in_prompt), True, vectors=many)
            new = [m for m in ranked if (m.run not in in_prompt if is_own(m) else many)]
            found += new[:k]
        return found

    def index(self, owner: Owner) -> None:
        """Return once Chroma holds all of an owner's vectors."""
        self.recall(owner, "index", 1, False)
        for vectors in list(self._hold(owner).vectors.values()):
            if vectors.wait():
                self.recall(owner, "index", 1, False)

    def forget(self, owner: Owner) -> None:
        """Remove an owner, already erased from the database, from every index within reach."""
        with self._lock:
            held = self._held.pop(owner, None) or _Indexes()
        with held.lock:
            self._chroma.drop(lambda name: name.startswith(collections_of(owner)), everywhere=True)

    def close(self) -> None:
        self._sweep()
        self._chroma.close()
        with self._lock:
            self._held.clear()

    def _embedder(self, index: MemoryIndex, query: str) -> Embedder:
        """One owner is searched with one model, so a query finds memories in another language."""
        if index.size <= SMALL:
            foreign = index.foreign > 0 or is_not_latin(query)
        else:
            foreign = index.foreign * 20 >= index.size
        return self._multilingual if foreign else self._english

    def _hold(self, owner: Owner) -> _Indexes:
        with self._lock:
            if owner not in self._held:
                total = sum(len(held.index.entries) for held in self._held.values())
                while len(self._held) >= MAX_OWNERS or (total > MAX_HELD and len(self._held) > 4):
                    total -= len(self._held.popitem(last=False)[1].index.entries)
                self._held[owner] = _Indexes()
            self._held.move_to_end(owner)
            return self._held[owner]

    def _refresh(self, owner: Owner, held: _Indexes) -> MemoryIndex:
        with self._database.connection() as conn:
            scope, version = memories.head(conn, owner) or ("", 0)
            index = held.index
            worn = len(index.dead) > 1000 + index.size
            if scope != index.scope or version < index.version or worn:
                index = held.index = MemoryIndex(scope)
                held.vectors.clear()
            changes = (
                memories.changes(conn, scope, index.version) if version > index.version else []
            )
        if changes:
            index.apply(changes)
        index.expire(time.time())
        return index

    def _sweep(self) -> None:
        """Drop from this process's folder the users whom another process has forgotten."""
        self._sweep_at = time.monotonic() + PAUSE
        if self._chroma.is_open and not self._chroma.url:
            # Holding the client keeps a collection from being made between the two steps.
            with suppress(IndexUnavailable), self._chroma.using():
                live = self._database.read_now(memories.scope_ids)
                self._chroma.drop(lambda name: scope_of(name) not in live)
