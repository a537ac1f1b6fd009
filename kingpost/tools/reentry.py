"""Matches what a step's code asks for, when it starts again, to what the step journalled before.

Unchanged code finds everything by its key. Changed code may ask for the same thing in other words,
and is then lent the journal's entry. That is a guess, since the code may as well be asking for
something new and come to the entry later. So the step is first rehearsed, to see which it is.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from kingpost.core import events as e
from kingpost.core.children import Children
from kingpost.core.recording import Track
from kingpost.core.signals import Stop

CERTAIN = 2.0
"""The likeness of an entry that is surely the one. Others have up to 1, and 0 means not at all."""
_MARGIN = 0.15
_COMPARED = 400
_PARTICULARS = re.compile(r"\S+@[\w.]*\w|\w*\d(?:[\w.,-]*\w)?|(?<=[a-z,] )[A-Z]\w+", re.ASCII)

Turn = tuple[str, int]
"""The name of what the code asks for, and how often it has asked for that before."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A call or a request of this attempt. `name` is a tool's, or else its kind in brackets."""

    name: str
    key: str
    event: e.CallEnded | e.ModelCalled | e.Asked | e.Delegated


class Reentry:
    """The entries that an attempt has from before. `rehearse` plays the attempt offline, and
    gives that play's `Reentry`. Without it this is that play, and every guess is followed.

    `since` is where the journal stands. `insertions` are where it stood when earlier code put
    something ahead of older entries, so that its order there is not the code's.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        rehearse: Callable[[], Awaitable["Reentry"]] | None,
        since: int = 0,
        insertions: Sequence[int] = (),
    ) -> None:
        self._since, self._insertions = since, insertions
        self.inserted: int | None = None
        """`since`, once the code has put something ahead of older entries."""
        self._left: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        self._by_key = {entry.key: entry for entry in entries}
        for entry in entries:
            self._left[entry.name][entry.key] = entry
        self._rehearse = rehearse
        self._allowed: dict[Turn, str] | None = None
        self._turns: Counter[str] = Counter()
        self._reached: Counter[int] = Counter()
        self._guessed: dict[str, Turn] = {}
        self._likeness: dict[tuple[Turn, str], float] = {}
        self.same_as: dict[Any, Any] = {}
        """For a call that was lent an entry, the arguments that it has in the journal."""

    def left(self, name: str = "") -> list[Entry]:
        """The entries that the code has not come back to, or those of them with this name."""
        if name:
            return list(self._left[name].values())
        return [entry for entries in self._left.values() for entry in entries.values()]

    def has(self, key: str) -> bool:
        return key in self._by_key

    def meet(self, key: str) -> None:
        """The code has asked for exactly this."""
        if (entry := self._by_key.get(key)) is None:
            return
        if self._guessed.pop(key, None) and self._rehearse:
            raise Stop(
                "cap",
                f"The step's code has changed, and one {entry.name.strip('()')} was taken for "
                "another that it had made before. See what it has done, then retry it.",
            )
        self._take(entry)

    def reach(self, seq: int) -> None:
        """The code has got this far in the journal, so what lies before is no longer guessed at."""
        if seq > self._since:
            self._insert()
        else:
            stretch = bisect_left(self._insertions, seq)
            self._reached[stretch] = max(self._reached[stretch], seq)

    def _is_ahead(self, entry: Entry) -> bool:
        return entry.event.seq > self._reached[bisect_left(self._insertions, entry.event.seq)]

    def _insert(self) -> None:
        if self.inserted is None and any(map(self._is_ahead, self.left())):
            self.inserted = self._since

    async def lend(self, name: str, likeness: Callable[[Any], float]) -> Entry | None:
        """The entry, if there is one, for something whose key is not in the journal."""
        turn, alike = (name, self._turns[name]), dict[str, float]()
        self._turns[name] += 1
        for entry in self._left[name].values():
            if (score := likeness(entry.event)) == CERTAIN:
                return self._take(entry)
            if score and self._is_ahead(entry):
                alike[entry.key] = score
        if self._rehearse is None:
            rivals = (self._by_key[key] for key, by in self._guessed.items() if by[0] == name)
            scores = alike | {entry.key: likeness(entry.event) for entry in rivals}
            self._likeness |= {(turn, key): score for key, score in scores.items()}
            key = next(iter(alike), None)
        else:
            if alike and self._allowed is None:
                self._allowed = (await self._rehearse()).sound_guesses()
            key = (self._allowed or {}).get(turn)
        if key not in alike or key not in self._left[name]:
            if not alike:  # or what was too doubtful to lend now might be lent later
                self._insert()
            return None
        self._guessed[key] = turn
        return self._take(self._by_key[key])

    def sound_guesses(self) -> dict[Turn, str]:
        """The guesses, made in order, against which no other pairing is clearly more alike."""
        guesses = {turn: key for key, turn in self._guessed.items()}
        own: dict[object, float] = {}
        for turn, key in guesses.items():
            own[turn] = own[key] = self._likeness[turn, key]
        doubtful = {
            side
            for pair, score in self._likeness.items()
            if score > max(own.get(side, 0) for side in pair) + _MARGIN
            for side in pair
        }
        return {turn: key for turn, key in guesses.items() if doubtful.isdisjoint((turn, key))}

    def _take(self, entry: Entry) -> Entry:
        self._left[entry.name].pop(entry.key, None)
        self.reach(entry.event.seq)
        return entry


def entries_of(track: Track, children: Children) -> list[Entry]:
    """What the step's latest attempt has journalled, in order."""
    since = track.routes[-1].seq
    calls = [call for call in track.calls if call.seq > since]
    found = [Entry("(model)", c.key, c) for c in calls if isinstance(c, e.ModelCalled)]
    ended = [call for call in calls if isinstance(call, e.CallEnded)]
    found += [Entry(call.tool, call.key, call) for call in ended]
    own = (child.last for child in children.values() if child.last.step == track.id)
    found += [Entry(f"(team {c.team})", c.subject, c) for c in own if c.seq > since and not c.apart]
    used = {subject for call in ended for subject in (call.subject, call.write)}
    used |= {key for key, write in track.writes.items() if write.status != "absent"}
    for asked in (request.asked for request in track.requests if request.asked.seq > since):
        ask = asked.request
        # In format 1, a call that was not made does not name its request.
        same = (not (asked.identity or c.identity) and c.args == ask.args for c in ended)
        if ask.kind != "doubt" and asked.subject not in used and not any(same):
            found.append(Entry(ask.tool or f"({ask.kind})", asked.subject, asked))
    return sorted(found, key=lambda entry: entry.event.seq)


def similarity(one: str, other: str) -> float:
    """From just above 0 to 1."""
    return max(SequenceMatcher(None, one[:_COMPARED], other[:_COMPARED], False).ratio(), 0.01)


def rewording(one: str, other: str) -> float:
    """How alike two texts are, or 0 if each has a figure, an id or a name that the other lacks."""
    first, second = (set(_PARTICULARS.findall(text)) for text in (one, other))
    return similarity(one, other) if first <= second or second <= first else 0
