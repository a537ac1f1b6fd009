"""Tells going on in a thread from going back in it, which LangGraph does not say."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Any

from langchain_core.runnables import RunnableConfig

from kingpost.core.jsonish import digest
from kingpost.graphs.history import BY_HAND, History, Trail

CHECKPOINTER = "__pregel_checkpointer"

# A namespace reads "node:task|node:task". A node's second graph and later ones add "|count".
_OUTER_COUNT = re.compile(r"\|\d+(?=\|)")
_TASK = re.compile(r":[^|]*")


@dataclass(frozen=True, slots=True)
class Entry:
    """How the caller invoked the graph."""

    fresh: bool
    """It gave the team's graph itself a new input."""
    chosen: str | None
    """The checkpoint that it named, in this graph or a parent."""
    steered: bool
    """It sent a `Command` that edits the state or jumps."""
    parent_saves: bool
    """Parent graphs save each checkpoint, and not only their last."""
    retried: bool
    """The parent's node has raised, and is being run again."""


@dataclass(frozen=True, slots=True)
class Lineage:
    place: str
    """Names the parent's node at this point of its thread, whatever crashed or was edited."""
    nth: int
    """How many graphs that node has called before, over all its tries."""
    rewound: bool = False
    """The team's own graph goes on from an old or edited checkpoint."""
    astray: bool = False
    """A parent graph has gone back in time since its last input."""
    earlier: tuple[str, ...] = ()
    """The runs that this node began before a parent was edited, run again or retried."""
    edited: bool = False
    """An edit of a parent's state has just taken the place of one of those."""

    def run_id(self, nth: int) -> str:
        return digest(self.place, nth)[:20]


async def trace(config: RunnableConfig, entry: Entry, *, beginning: bool) -> Lineage:
    """Where an invocation stands, from the config of the first node that it runs."""
    known = config["configurable"]
    own, mapped = known["checkpoint_ns"].rpartition("|")[0], known["checkpoint_map"]
    saver, thread, here = known.get(CHECKPOINTER), str(known.get("thread_id")), mapped[own]
    places = {ns: id for ns, id in mapped.items() if own and (not ns or own.startswith(f"{ns}|"))}
    task, _, count = own.rpartition("|")
    task, nth = (task, int(count)) if count.isdigit() else (own, 0)
    found = Lineage(digest(thread, task, places or here), nth)
    if not saver or (entry.fresh and not entry.chosen):
        return found
    history = History(saver, thread)
    mine = await history.trail(own, here, whole=beginning)
    by_hand = any(saved.source == "update" for saved in mine.turn) or mine.redoes
    # Only a jump leads to intake later than straight from the input.
    by_hand |= beginning and mine.steps > 1
    # With no checkpoint named, whatever else was saved meanwhile is a racing caller's.
    moved = not mine.straight if entry.chosen else mine.branches
    found = replace(found, rewound=entry.steered or by_hand or moved)
    if not places:
        # Naming a checkpoint copies it, and the run may have been made from the original.
        original = next((saved.id for saved in mine.line if saved.source != "fork"), here)
        return replace(found, place=digest(thread, task, original))
    if not entry.parent_saves:
        return replace(found, astray=entry.chosen not in (None, await history.head()))
    # A `@task` has a namespace but no checkpoints: it names those of the graph that runs it.
    graphs = {id: ns for ns, id in sorted(places.items(), reverse=True)}
    trails = {ns: await history.trail(ns, id, whole=True) for id, ns in reversed(graphs.items())}
    # The caller chose a checkpoint inside a subgraph, and the parent has started that anew.
    restarted = len(mapped) > len(places) + 1
    astray = any(_gone_back(trail, entry, beginning, restarted) for trail in trails.values())
    place = _lasting_place(thread, task, trails) if len(trails) == len(places) else None
    found = replace(found, astray=astray, place=place or found.place)
    if not beginning or astray:
        return found
    return await _with_earlier(found, history, own, trails)


def _gone_back(trail: Trail, entry: Entry, beginning: bool, restarted: bool) -> bool:
    here = trail.line[0]
    passed = bool(trail.children[here.id]) if beginning else trail.order[0] != here.id
    return (
        trail.branches
        or trail.redoes
        or (passed and entry.chosen is not None)
        or (restarted and here.source == "fork")
    )


def _lasting_place(thread: str, task: str, trails: dict[str, Trail]) -> str | None:
    """A place that outlasts an edit of a parent's state. The tasks of a Send have none: they
    share a node's name, so only their ids tell them apart."""
    names = _TASK.sub("", task).split("|")
    key: list[Any] = [thread, names]
    for ns, trail in trails.items():
        node, channels = names[len(ns.split("|")) if ns else 0], trail.line[0].channels
        if f"branch:to:{node}" not in channels or "__pregel_tasks" in channels:
            return None
        key.append([trail.steps, None if ns else trail.turn[-1].id])
    return digest(key)


async def _with_earlier(
    found: Lineage, history: History, own: str, trails: dict[str, Trail]
) -> Lineage:
    """LangGraph starts a subgraph from nothing when a checkpoint made by hand replaces the one
    that called it, and when a node further out is retried. Its run is still there."""
    left, finished, edited = set[str](), set[str](), set[str]()
    for trail in trails.values():
        for saved, old in pairwise(trail.turn):
            (left if saved.source in BY_HAND else finished).add(old.id)
        latest = list(takewhile(lambda saved: saved.source in BY_HAND, trail.turn))
        if any(saved.source == "update" for saved in latest):
            edited.update(saved.parent for saved in latest if saved.parent)
    # Nothing says that such a node is being retried, except that it has called a graph before.
    counts = list(_OUTER_COUNT.finditer(own))
    if not (left or counts):
        return found

    def another_try(ns: str) -> bool:
        return any(
            ns.startswith(own[: count.start() + 1]) and not ns.startswith(own[: count.end() + 1])
            for count in counts
        )

    uses = [use for use in await history.uses() if _nodes(use.ns) == _nodes(own)]
    over = {use.run for use in uses if use.under & finished}
    uses = [u for u in uses if u.run not in over and (u.under & left or another_try(u.ns))]
    earlier = tuple(sorted({use.run for use in uses}))
    return replace(found, earlier=earlier, edited=any(use.under & edited for use in uses))


def _nodes(ns: str) -> str:
    return _TASK.sub("", _OUTER_COUNT.sub("", ns))
