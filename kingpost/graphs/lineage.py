"""Reads a thread's history to tell going on from going back, which LangGraph does not say."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from kingpost.core.errors import Halted
from kingpost.core.jsonish import digest

CHECKPOINTER = "__pregel_checkpointer"
_BY_HAND = ("update", "fork")
_PAGE = 16
_PATIENCE = 30.0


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

    def run_id(self, nth: int) -> str:
        return digest(self.place, nth)[:20]


@dataclass(slots=True)
class _Trail:
    """A checkpoint and its ancestors, newest first, with all the others saved meanwhile."""

    line: list[CheckpointTuple] = field(default_factory=list)
    base: CheckpointTuple | None = None
    """The parent of the last in `line`."""
    order: list[str] = field(default_factory=list)
    children: defaultdict[str | None, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def turn(self) -> list[CheckpointTuple]:
        """The part of `line` since the last input."""
        sources = [_source(saved) for saved in self.line]
        return self.line[: sources.index("input") + 1] if "input" in sources else self.line

    @property
    def branches(self) -> bool:
        return any(self.children[_parent(saved)][-1] != _id(saved) for saved in self.line)

    @property
    def straight(self) -> bool:
        ids = [_id(saved) for saved in (*self.line, self.base) if saved]
        return ids == self.order

    def redoes(self, sources: tuple[str, ...]) -> bool:
        """Whether a checkpoint made by hand starts again a node that stood at an interrupt."""
        return any(
            _source(saved) in sources
            and any(channel == "__interrupt__" for _, channel, _ in before.pending_writes or ())
            for saved, before in zip(self.turn, [*self.line[1:], self.base], strict=False)
            if before
        )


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
    history = _History(saver, thread)
    mine = await history.trail(own, here, whole=beginning)
    by_hand = any(_source(saved) == "update" for saved in mine.turn) or mine.redoes(("fork",))
    # With no checkpoint named, whatever else was saved meanwhile is a racing caller's.
    moved = not mine.straight if entry.chosen else mine.branches
    found = replace(found, rewound=entry.steered or by_hand or moved)
    if not places:
        return found
    # The caller chose a checkpoint inside a subgraph, and the parent has started that anew.
    restarted = len(mapped) > len(places) + 1
    if not entry.parent_saves:
        return replace(found, astray=entry.chosen not in (None, await history.head("")))
    astray, place = await _parents(history, task, places, entry, beginning, restarted)
    return replace(found, astray=astray, place=place or found.place)


async def _parents(
    history: "_History",
    task: str,
    places: dict[str, str],
    entry: Entry,
    beginning: bool,
    restarted: bool,
) -> tuple[bool, str | None]:
    """Whether a parent has gone back, and a place that outlasts an edit of a parent's state."""
    parts, astray, by_edges = task.split("|"), False, True
    key: list[Any] = [history.thread, [part.partition(":")[0] for part in parts]]
    for ns, id in sorted(places.items()):
        trail = await history.trail(ns, id, whole=True)
        node = parts[len(ns.split("|")) if ns else 0].partition(":")[0]
        values = trail.line[0].checkpoint["channel_values"]
        # The tasks of a Send share a node's name, so only their ids tell them apart.
        by_edges &= f"branch:to:{node}" in values and not values.get("__pregel_tasks")
        passed = bool(trail.children[id]) if beginning else trail.order[0] != id
        astray |= trail.branches or (passed and entry.chosen is not None)
        astray |= trail.redoes(("fork",) if by_edges else _BY_HAND)
        astray |= restarted and _source(trail.line[0]) == "fork"
        steps = sum(_source(saved) == "loop" for saved in trail.turn)
        key.append([steps, None if ns else _id(trail.turn[-1])])
    return astray, digest(key) if by_edges else None


class _History:
    def __init__(self, saver: BaseCheckpointSaver[Any], thread: str) -> None:
        self._saver, self.thread = saver, thread

    async def head(self, ns: str) -> str | None:
        saved = await self._saver.aget_tuple(self._place(ns))
        return saved and _id(saved)

    async def trail(self, ns: str, id: str, *, whole: bool) -> _Trail:
        """From `id` back over the checkpoints made by hand and, if `whole`, to the last input."""
        await self._saved(ns, id)
        trail = _Trail()
        wanted: str | None = id
        async with aclosing(self._newest_first(ns)) as saves:
            async for saved in saves:
                trail.order.append(_id(saved))
                trail.children[_parent(saved)].append(_id(saved))
                if _id(saved) != wanted:
                    continue
                if not whole and _source(saved) not in _BY_HAND:
                    trail.base = saved
                    break
                trail.line.append(saved)
                wanted, whole = _parent(saved), whole and _source(saved) != "input"
        return trail

    async def _saved(self, ns: str, id: str) -> None:
        """LangGraph saves in the background. A write made before then could be made again."""
        pause, waited = 0.002, 0.0
        while await self._saver.aget_tuple(self._place(ns, checkpoint_id=id)) is None:
            if waited > _PATIENCE:
                raise Halted(
                    f'Thread "{self.thread}" has not saved its checkpoint in {_PATIENCE:g} s, '
                    "so the team did not start. Check the graph's checkpointer."
                )
            await asyncio.sleep(pause)
            pause, waited = min(pause * 2, 0.2), waited + pause

    async def _newest_first(self, ns: str) -> AsyncGenerator[CheckpointTuple, None]:
        before, size = None, _PAGE
        while True:
            listing = self._saver.alist(self._place(ns), before=before, limit=size)
            page = [saved async for saved in listing]
            for saved in page:
                yield saved
            if len(page) < size:
                return
            before, size = page[-1].config, size * 2

    def _place(self, ns: str, **more: str) -> RunnableConfig:
        return {"configurable": {"thread_id": self.thread, "checkpoint_ns": ns, **more}}


def _id(saved: CheckpointTuple) -> str:
    return saved.checkpoint["id"]


def _parent(saved: CheckpointTuple) -> str | None:
    return saved.parent_config["configurable"]["checkpoint_id"] if saved.parent_config else None


def _source(saved: CheckpointTuple) -> str:
    return saved.metadata.get("source", "loop")
