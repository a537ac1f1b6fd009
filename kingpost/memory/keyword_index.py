"""One scope's memories as this process holds them: a keyword index, and who follows whom.

It is built from the database and follows it by version, so it is the same on SQLite and Postgres
and no process ever writes an index that another reads.
"""

import heapq
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kingpost.memory.records import keyed_text
from kingpost.memory.terms import is_foreign, terms
from kingpost.store.memory.memories import Change, Entry

Slots = NDArray[np.int32]

_SPEAKER = re.compile(r"(?:[\[(][^\])]{0,60}[\])]\s*)?([^\W\d][\w.'-]{0,24}(?: \w{1,24})?)[:：]")
_COLUMNS = ("alive", "length", "before", "after", "talk", "speaker", "asks", "ends_asking")


class Shelf:
    """Memories in numbered slots. A changed memory leaves its slot dead and takes a new one.
    Slot 0 is always dead, and stands for a neighbour that is not there."""

    def __init__(self, scope: str) -> None:
        self.scope = scope
        self.version = 0
        self.entries: list[Entry | None] = [None]
        self.versions = [0]
        self.dead: list[int] = []
        self.size = self.foreign = self.total_length = 0
        self.speakers: dict[str, int] = {}
        self.lines_by: Counter[str] = Counter()
        self._postings: dict[str, tuple[array[int], array[int]]] = defaultdict(
            lambda: (array("i"), array("i"))
        )
        self._columns = {name: array("i", [0]) for name in _COLUMNS}
        self._arrays: dict[str, Slots] = {}
        self._slot_of: dict[int, int] = {}
        self._talks: dict[str, int] = {}
        self._last_of: dict[int, int] = {}
        self._expiries: list[tuple[float, int]] = []

    def column(self, name: str) -> Slots:
        """One number for each slot."""
        if name not in self._arrays:
            self._arrays[name] = np.array(self._columns[name], np.int32)
        return self._arrays[name]

    def holders(self, term: str) -> int:
        """How many slots hold a term, dead ones included."""
        return len(self._postings[term][0]) if term in self._postings else 0

    def postings(self, term: str, among: Slots | None = None) -> tuple[Slots, Slots]:
        """The live slots that hold a term, and how often each does."""
        slots, counts = (np.array(column, np.int32) for column in self._postings[term])
        if among is not None:
            at = np.minimum(np.searchsorted(slots, among), len(slots) - 1)
            at = at[slots[at] == among]
            slots, counts = slots[at], counts[at]
        if self.dead:
            alive = self.column("alive")[slots] > 0
            slots, counts = slots[alive], counts[alive]
        return slots, counts

    def apply(self, changes: Sequence[Change]) -> None:
        for place, version, entry in changes:
            old = self._slot_of.pop(place, 0)
            self._kill(old)
            # Lessons are for operators; they never reach a prompt.
            if entry and entry.kind != "lesson":
                self._slot_of[place] = self._add(entry, version, old)
            self.version = max(self.version, version)
        self._arrays.clear()

    def expire(self, now: float) -> None:
        while self._expiries and self._expiries[0][0] <= now:
            self._kill(heapq.heappop(self._expiries)[1])
            self._arrays.clear()

    def _kill(self, slot: int) -> None:
        if entry := self.entries[slot]:
            self.entries[slot] = None
            self.dead.append(slot)
            self._columns["alive"][slot] = 0
            self.size -= 1
            self.foreign -= is_foreign(entry.text)
            self.total_length -= self._columns["length"][slot]

    def _add(self, entry: Entry, version: int, old: int) -> int:
        slot, words = len(self.entries), terms(keyed_text(entry))
        self.entries.append(entry)
        self.versions.append(version)
        self.size += 1
        self.foreign += is_foreign(entry.text)
        self.total_length += len(words)
        for term, count in Counter(words).items():
            slots, counts = self._postings[term]
            slots.append(slot)
            counts.append(count)
        if entry.expires is not None:
            heapq.heappush(self._expiries, (entry.expires, slot))

        speaker = talk = 0
        transcript = False
        if entry.kind == "memory" and not entry.key:
            if label := _SPEAKER.match(entry.text):
                name = label[1].casefold()
                speaker = self.speakers.setdefault(name, len(self.speakers) + 1)
                self.lines_by[name] += 1
                # Regular speakers who take turns are in a conversation, though it has no name.
                previous = self._columns["speaker"][slot - 1]
                transcript = self.lines_by[name] > 2 and previous not in (0, speaker)
            if entry.session or transcript:
                talk = self._talks.setdefault(entry.session or "", len(self._talks) + 1)
        asks = "?" in entry.text or "？" in entry.text
        ends_asking = entry.text.rstrip().endswith(("?", "？"))
        row = (1, len(words), 0, 0, talk, speaker, asks, ends_asking)
        for column, value in zip(self._columns.values(), row, strict=True):
            column.append(value)
        if talk:
            self._link(slot, talk, old)
        return slot

    def _link(self, slot: int, talk: int, old: int) -> None:
        """Put a turn at the end of its session, or where the turn that it corrects was."""
        before, after = self._columns["before"], self._columns["after"]
        if self._columns["talk"][old] == talk:
            before[slot], after[slot] = before[old], after[old]
        else:
            before[slot] = self._last_of.get(talk, 0)
        if before[slot]:
            after[before[slot]] = slot
        if after[slot]:
            before[after[slot]] = slot
        else:
            self._last_of[talk] = slot
