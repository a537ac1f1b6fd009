"""Reads the checkpoints of a thread, from whichever checkpointer its caller uses."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from kingpost.core.errors import Halted

BY_HAND = ("update", "fork")
"""The sources of a checkpoint that an edit, or a run from a named checkpoint, has made."""

_PAGE = 16
_PATIENCE = 30.0
_AFTER_INTAKE = 1


class Saved(NamedTuple):
    """A checkpoint, as far as its place in the thread goes."""

    id: str
    parent: str | None
    source: str
    interrupted: bool
    channels: frozenset[str]
    """Those that hold something, which say what runs next."""


class Use(NamedTuple):
    """A subgraph that has named its run, and the checkpoints at which its parents called it."""

    ns: str
    under: frozenset[str]
    run: str


@dataclass(slots=True)
class Trail:
    """A checkpoint and its ancestors, newest first, with all the others saved meanwhile."""

    line: list[Saved] = field(default_factory=list)
    base: Saved | None = None
    """The parent of the last in `line`."""
    order: list[str] = field(default_factory=list)
    children: defaultdict[str | None, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def turn(self) -> list[Saved]:
        """The part of `line` since the last input."""
        sources = [saved.source for saved in self.line]
        return self.line[: sources.index("input") + 1] if "input" in sources else self.line

    @property
    def steps(self) -> int:
        """How many supersteps the turn has taken."""
        return sum(saved.source == "loop" for saved in self.turn)

    @property
    def branches(self) -> bool:
        return any(self.children[saved.parent][-1] != saved.id for saved in self.line)

    @property
    def straight(self) -> bool:
        return [saved.id for saved in (*self.line, self.base) if saved] == self.order

    @property
    def redoes(self) -> bool:
        """Whether a node that stood at an interrupt was run again, and not answered."""
        pairs = zip(self.turn, [*self.line[1:], self.base], strict=False)
        return any(saved.source == "fork" and old and old.interrupted for saved, old in pairs)


class History:
    def __init__(self, saver: BaseCheckpointSaver[Any], thread: str) -> None:
        self._saver, self.thread = saver, thread

    async def head(self) -> str | None:
        """The outermost graph's latest checkpoint."""
        found = await self._saver.aget_tuple(self._place(checkpoint_ns=""))
        return found and found.checkpoint["id"]

    async def trail(self, ns: str, id: str, *, whole: bool) -> Trail:
        """From `id` back over the checkpoints made by hand and, if `whole`, to the last input."""
        await self._until_saved(ns, id)
        trail = Trail()
        wanted: str | None = id
        async with aclosing(self._newest_first(ns)) as saves:
            async for saved in saves:
                trail.order.append(saved.id)
                trail.children[saved.parent].append(saved.id)
                if saved.id != wanted:
                    continue
                if not whole and saved.source not in BY_HAND:
                    trail.base = saved
                    break
                trail.line.append(saved)
                wanted, whole = saved.parent, whole and saved.source != "input"
        return trail

    async def uses(self) -> list[Use]:
        """Every use of a team in the thread."""
        return [
            Use(
                found.config["configurable"]["checkpoint_ns"],
                frozenset(found.metadata.get("parents", {}).values()),
                run,
            )
            async for found in self._saver.alist(self._place(), filter={"step": _AFTER_INTAKE})
            if {"at", "next"} <= (state := found.checkpoint["channel_values"]).keys()
            and isinstance(run := state.get("run"), str)
        ]

    async def _until_saved(self, ns: str, id: str) -> None:
        """LangGraph saves in the background. A write made before then could be made again."""
        pause, waited = 0.002, 0.0
        while await self._saver.aget_tuple(self._place(checkpoint_ns=ns, checkpoint_id=id)) is None:
            if waited > _PATIENCE:
                raise Halted(
                    f'Thread "{self.thread}" has not saved its checkpoint in {_PATIENCE:g} s, '
                    "so the team did not start. Check the graph's checkpointer."
                )
            await asyncio.sleep(pause)
            pause, waited = min(pause * 2, 0.2), waited + pause

    async def _newest_first(self, ns: str) -> AsyncGenerator[Saved, None]:
        before, size = None, _PAGE
        while True:
            listing = self._saver.alist(self._place(checkpoint_ns=ns), before=before, limit=size)
            page = [found async for found in listing]
            for found in page:
                yield _saved(found)
            if len(page) < size:
                return
            before, size = page[-1].config, size * 2

    def _place(self, **within: str) -> RunnableConfig:
        return {"configurable": {"thread_id": self.thread, **within}}


def _saved(found: CheckpointTuple) -> Saved:
    values = found.checkpoint["channel_values"]
    return Saved(
        found.checkpoint["id"],
        found.parent_config["configurable"]["checkpoint_id"] if found.parent_config else None,
        found.metadata.get("source", "loop"),
        any(channel == "__interrupt__" for _, channel, _ in found.pending_writes or ()),
        frozenset(name for name, value in values.items() if not isinstance(value, list) or value),
    )
