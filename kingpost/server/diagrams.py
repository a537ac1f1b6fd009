"""Laying out a run's story: its plan in columns, and its attempts along a line of time."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

from kingpost.core.jsonish import Json
from kingpost.core.step_id import StepId

MOST_DRAWN = 60
_PAUSE_SHARE = 0.35


@dataclass(slots=True)
class Node:
    """A step's card, or with no `step` a gap through which an arrow passes a column."""

    key: str
    sources: list[str]
    step: Json | None = None
    place: int = 0
    """The step's position in the story."""
    items: list[Json] = field(default_factory=list)

    @property
    def status(self) -> str:
        """A fan-out that has not ended stands as its items do."""
        own, theirs = self.step["status"] if self.step else "", {i["status"] for i in self.items}
        busy = (status for status in ("waiting", "running") if status in theirs)
        return next(busy, own) if own == "pending" else own


def columns(steps: Sequence[Json]) -> list[list[Node]]:
    """Each step one column after the last that it waits for. Arrows that others imply are left
    out, and a fan-out's items go inside its card."""
    cards: dict[str, Node] = {}
    for place, step in enumerate(steps):
        own = StepId(step["id"])
        if own.is_item and own.name in cards:
            cards[own.name].items.append(step)
        elif not own.is_item and len(cards) < MOST_DRAWN:
            cards[own.name] = Node(f"n{place}", [], step, place)
    after = {
        id: [s for s in steps[node.place]["after"] if s in cards] for id, node in cards.items()
    }
    depth: dict[str, int] = {}
    behind: dict[str, set[str]] = {}
    for id in TopologicalSorter(after).static_order():
        implied = set[str]().union(*(behind[source] for source in after[id]))
        behind[id] = implied | set(after[id])
        depth[id] = max((depth[source] + 1 for source in after[id]), default=0)
        after[id] = [source for source in after[id] if source not in implied]

    found: list[dict[str, Node]] = [{} for _ in range(max(depth.values(), default=-1) + 1)]
    for id, node in cards.items():
        found[depth[id]][node.key] = node
        for source in after[id]:
            last = cards[source].key
            for between in range(depth[source] + 1, depth[id]):
                gap = Node(f"{cards[source].key}-{between}", [last])
                last = found[between].setdefault(gap.key, gap).key
            node.sources.append(last)
    rows: dict[str, int] = {}
    ordered = []
    for column in found:
        # Level with its sources, a card has the fewest crossing arrows.
        nodes = sorted(column.values(), key=lambda n: fmean([rows[s] for s in n.sources] or [0]))
        rows |= {node.key: row for row, node in enumerate(nodes)}
        ordered.append(nodes)
    return ordered


@dataclass(frozen=True, slots=True)
class Bar:
    """`start` and `length` are percentages of the line."""

    status: str
    start: float
    length: float
    seconds: float


def timeline(steps: Sequence[Json], ended: float | None) -> list[tuple[Json, list[Bar]]]:
    """Bars for each step that began. Time in which nothing worked is drawn short, or an hour's
    wait for a person would leave no room for the rest."""
    now = ended or time.time()
    spans = [(step, list(_spans(step, now))) for step in steps if step["attempts"]]
    changes: Counter[float] = Counter()
    for status, start, end in (span for _, own in spans for span in own):
        changes[start] += status != "waiting"
        changes[end] -= status != "waiting"
    stretches, busy = [], 0
    for start, end in pairwise(sorted(changes)):
        busy += changes[start]
        stretches.append((start, end, busy > 0))
    longest = _PAUSE_SHARE * sum(end - start for start, end, works in stretches if works)
    at: defaultdict[float, float] = defaultdict(float)
    for start, end, works in stretches:
        at[end] = at[start] + (end - start if works else min(end - start, longest))
    scale = 99 / (max(at.values(), default=0) or 1)

    def bar(status: str, start: float, end: float) -> Bar:
        length = max((at[end] - at[start]) * scale, 0.8)
        return Bar(status, round(at[start] * scale, 2), round(length, 2), end - start)

    return [(step, [bar(*span) for span in own]) for step, own in spans]


def _spans(step: Json, now: float) -> Iterator[tuple[str, float, float]]:
    for attempt in step["attempts"]:
        at, end = attempt["started"], max(attempt["ended"] or now, attempt["started"])
        status = "running" if attempt["status"] == "waiting" else attempt["status"]
        for ask in (entry for entry in attempt["entries"] if entry["kind"] == "ask"):
            asked = max(ask["time"], at)
            yield status, at, asked
            at = max(ask["decided"] or end, asked)
            yield "waiting", asked, at
        if at < end:
            yield status, at, end
