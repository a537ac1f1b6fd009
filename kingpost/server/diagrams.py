"""Laying out a run's plan in columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from statistics import fmean

from kingpost.core.board import FAILED
from kingpost.core.jsonish import Json
from kingpost.core.step_id import StepId

MOST_DRAWN = 60


@dataclass(slots=True)
class Node:
    """A step's card, or with no `step` a gap through which an arrow passes a column."""

    key: str
    sources: list[str]
    step: Json | None = None
    place: int = 0
    """The step's position in the story."""
    items: list[Json] = field(default_factory=list)
    failed: list[tuple[int, Json]] = field(default_factory=list)
    """The items that did not finish, with their positions in the story."""

    @property
    def status(self) -> str:
        """A fan-out that has not ended stands as its items do."""
        own, theirs = self.step["status"] if self.step else "", {i["status"] for i in self.items}
        busy = (status for status in ("waiting", "running", "sleeping") if status in theirs)
        return next(busy, own) if own == "pending" else own


def columns(steps: Sequence[Json]) -> list[list[Node]]:
    """Each step one column after the last that it waits for. Arrows that others imply are left
    out, and a fan-out's items go inside its card."""
    cards: dict[str, Node] = {}
    for place, step in enumerate(steps):
        own = StepId(step["id"])
        if own.is_item and own.name in cards:
            cards[own.name].items.append(step)
            cards[own.name].failed += [(place, step)] * (step["status"] in FAILED)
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
