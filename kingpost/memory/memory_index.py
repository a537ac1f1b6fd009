"""One owner's memories as this process holds them: their keywords, and the order of their turns.

It is built from the database and follows it by version, so it is the same on SQLite and Postgres
and no process ever writes an index that another reads.
"""

import heapq
import re
from collections import Counter
from collections.abc import Sequence

from kingpost.memory.keyword_index import KeywordIndex
from kingpost.memory.records import keyed_text
from kingpost.memory.terms import is_not_latin, terms
from kingpost.store.memory.memories import Change, Entry

_SPEAKER = re.compile(r"(?:[\[(][^\])]{0,60}[\])]\s*)?([^\W\d][\w.'-]{0,24}(?: \w{1,24})?)[:：]")


class MemoryIndex(KeywordIndex):
    """A changed memory leaves its slot dead and takes a new one.
    Slot 0 is always dead, and stands for a neighbour that is not there."""

    def __init__(self, scope: str) -> None:
        super().__init__(b=0.4)
        self.scope, self.version, self.foreign = scope, 0, 0
        self.entries: list[Entry | None] = []
        self.versions: list[int] = []
        self.dead: list[int] = []
        self.speakers: dict[str, int] = {}
        self.lines_by: Counter[str] = Counter()
        self.summaries_of: Counter[str | None] = Counter()
        self._slot_of: dict[int, int] = {}
        self._sessions: dict[str, int] = {}
        self._last_of: dict[int, int] = {}
        self._expiries: list[tuple[float, int]] = []
        self._kill(self._add(Entry("", ""), 0, 0))

    def apply(self, changes: Sequence[Change]) -> None:
        for place, version, entry in changes:
            self._kill(old := self._slot_of.pop(place, 0))
            # Lessons are for operators; they never reach a prompt.
            if entry and entry.kind != "lesson":
                self._slot_of[place] = self._add(entry, version, old)
            self.version = max(self.version, version)

    def expire(self, now: float) -> None:
        while self._expiries and self._expiries[0][0] <= now:
            self._kill(heapq.heappop(self._expiries)[1])

    def _kill(self, slot: int) -> None:
        if entry := self.entries[slot]:
            self.entries[slot] = None
            self.dead.append(slot)
            self.foreign -= is_not_latin(entry.text)
            self.summaries_of[entry.session] -= entry.kind == "summary"
            self.remove(slot)

    def _add(self, entry: Entry, version: int, old: int) -> int:
        slot, text = len(self.entries), entry.text
        self.entries.append(entry)
        self.versions.append(version)
        self.foreign += is_not_latin(text)
        self.summaries_of[entry.session] += entry.kind == "summary"
        if entry.expires is not None:
            heapq.heappush(self._expiries, (entry.expires, slot))
        speaker = session = 0
        if entry.kind == "memory" and not entry.key:
            in_dialogue = False
            if label := _SPEAKER.match(text):
                name = label[1].casefold()
                speaker = self.speakers.setdefault(name, len(self.speakers) + 1)
                self.lines_by[name] += 1
                # Regular speakers who take turns are in a conversation, though it has no name.
                previous = self.columns["speaker"][slot - 1]
                in_dialogue = self.lines_by[name] > 2 and previous not in (0, speaker)
            if entry.session or in_dialogue:
                session = self._sessions.setdefault(entry.session or "", len(self._sessions) + 1)
        marks = {"asks": "?" in text or "？" in text, "ends_asking": text.rstrip()[-1:] in "?？"}
        words = terms(keyed_text(entry))
        self.add(words, before=0, after=0, session=session, speaker=speaker, **marks)
        if session:
            self._link(slot, session, old)
        return slot

    def _link(self, slot: int, session: int, old: int) -> None:
        """Put a turn at the end of its session, or where the turn that it corrects was."""
        before, after = self.columns["before"], self.columns["after"]
        if self.columns["session"][old] == session:
            before[slot], after[slot] = before[old], after[old]
        else:
            before[slot] = self._last_of.get(session, 0)
        if before[slot]:
            after[before[slot]] = slot
        if after[slot]:
            before[after[slot]] = slot
        else:
            self._last_of[session] = slot
