"""Which run a parent graph's node asks for, as the parent's own checkpoints record it."""

import asyncio
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver

from kingpost.core.errors import Halted
from kingpost.core.jsonish import digest
from kingpost.graphs.external import first_ids, internals
from kingpost.graphs.external.internals import CHECKPOINTER, Call

_BY_CALLER = ("update", "fork")
"""The sources of a checkpoint that an edit, or running from a named checkpoint, has made."""
_PATIENCE = 30.0


class _Saved(NamedTuple):
    id: str
    parent: str
    source: str


@dataclass(frozen=True, slots=True)
class _Turn:
    """A graph's checkpoints from the present one back to its input, and others saved meanwhile."""

    line: list[_Saved]
    others: list[_Saved]

    def went_back(self, named: str | None) -> bool:
        """Whether the caller named or edited a checkpoint that was no longer the latest."""
        chosen = [
            (s.parent, s.id) for s in self.line if s.source in _BY_CALLER or s.parent == named
        ]
        chosen += [(named, "~")] if named == self.line[0].id else []  # "~" sorts after every id
        return any(old < other.id < new for old, new in chosen for other in self.others)

    @property
    def came_second(self) -> bool:
        """Whether another invocation had already gone on from one of its checkpoints."""
        ours = {saved.parent: saved.id for saved in self.line}
        return any(other.id < ours.get(other.parent, "") for other in self.others)


@dataclass(frozen=True, slots=True)
class Place:
    """A parent's call of the team."""

    id: str
    """The id of a run that begins here. A crash of the parent leads to the same one."""
    went_back: bool = False
    came_second: bool = False
    retried: tuple[str, ...] = ()
    """The ids that this node's earlier tries may have given their runs."""
    replaced: tuple[str, ...] = ()
    """The runs that this node had begun when the caller edited the parent or ran it again."""
    edited: bool = False
    before: tuple[str, ...] = ()
    """The ids for the calls that come before this one in a node that was resumed."""


class Parent:
    """The graphs that enclose the team's, as seen from the config of the team's first node."""

    def __init__(self, config: RunnableConfig, call: Call) -> None:
        known = config["configurable"]
        self._call, self._thread = call, str(known.get("thread_id"))
        self._saver: BaseCheckpointSaver[Any] = known.get(CHECKPOINTER)  # type: ignore[assignment]
        self._ns = internals.graph_namespace(known["checkpoint_ns"])

    async def place(self, *, beginning: bool) -> Place:
        call, id = self._call, self._run_id(self._ns)
        task, number = internals.call_number(self._ns)
        tries = internals.earlier_calls(self._ns)
        before = tuple(map(self._run_id, tries[-number:] if number and call.resumed else ()))
        # A node that calls the team twice means two runs, unless it is being retried.
        tries = [ns for ns in tries if call.retried or internals.call_number(ns)[0] != task]
        retried = tuple(map(self._run_id, tries))
        if not self._saver or not (beginning or call.named):
            return Place(id, retried=retried)
        # LangGraph maps each enclosing graph to its checkpoint, and any other that was named.
        around, named = dict[str, str](), dict[str, str]()
        for ns, checkpoint in sorted(call.configurable["checkpoint_map"].items(), reverse=True):
            if ns != self._ns and internals.is_within(self._ns, ns):
                around[checkpoint] = ns  # a `@task` shares the checkpoint of its graph
            else:
                named[ns] = checkpoint
        if not call.saves_each_step:
            named, around = named or ({"": call.named} if call.named else {}), {}
        turns = [await self._turn(ns, checkpoint) for checkpoint, ns in around.items()]
        if any(turn.went_back(call.named) for turn in turns) or any(
            [await self._is_old(ns, checkpoint) for ns, checkpoint in named.items()]
        ):
            return Place(id, went_back=True)
        steps = [(new.source, old.id) for turn in turns for new, old in pairwise(turn.line)]
        left = {old for source, old in steps if source in _BY_CALLER}
        calls = await self._calls() if beginning and (left or tries) else []
        completed = {old for source, old in steps if source not in _BY_CALLER}
        used = {run for _, under, run in calls if under & completed}
        replaced = {
            run
            for ns, under, run in calls
            if under & left and (call.retried or internals.call_number(ns)[1] == number)
        }
        retried += tuple(
            run for ns, _, run in calls if any(internals.is_within(ns, old) for old in tries)
        )
        taken = [
            (sum(saved.source == "loop" for saved in turn.line), None if ns else turn.line[-1].id)
            for ns, turn in zip(around.values(), turns, strict=True)
        ]
        checkpoints = call.configurable["checkpoint_map"]
        retried += tuple(first_ids.of_node(self._thread, self._ns, checkpoints, taken[::-1]))
        second, edited = any(t.came_second for t in turns), any(s == "update" for s, _ in steps)
        return Place(id, False, second, retried, tuple(sorted(replaced - used)), edited, before)

    def _run_id(self, ns: str) -> str:
        return digest(self._thread, ns)[:20]

    def _at(self, **where: str) -> RunnableConfig:
        return {"configurable": {"thread_id": self._thread, **where}}

    async def _is_old(self, ns: str, id: str) -> bool:
        """Whether the graph in `ns` had gone past a checkpoint when the caller named it."""
        newest = [saved async for saved in self._saver.alist(self._at(checkpoint_ns=ns), limit=2)]
        if ns == self._ns and newest and newest[0].metadata.get("source") == "fork":
            del newest[0]  # the copy that naming it has just made
        return bool(newest) and newest[0].checkpoint["id"] != id

    async def _turn(self, ns: str, id: str) -> _Turn:
        await self._until_saved(ns, id)
        turn, wanted, oldest = _Turn([], []), id, None
        before, size = None, 16
        while True:
            listing = self._saver.alist(self._at(checkpoint_ns=ns), before=before, limit=size)
            for found in (page := [found async for found in listing]):
                parent = (found.parent_config or {}).get("configurable", {}).get("checkpoint_id")
                saved = _Saved(found.checkpoint["id"], parent or "", found.metadata["source"])
                if saved.id == oldest:
                    return turn
                (turn.line if saved.id == wanted else turn.others).append(saved)
                if saved.id == wanted:
                    wanted, oldest = saved.parent, saved.parent if saved.source == "input" else None
            if len(page) < size:
                return turn
            before, size = page[-1].config, size * 2

    async def _until_saved(self, ns: str, id: str) -> None:
        """LangGraph saves in the background. A run begun before then would be lost in a crash."""
        pause, waited = 0.002, 0.0
        while await self._saver.aget_tuple(self._at(checkpoint_ns=ns, checkpoint_id=id)) is None:
            if waited > _PATIENCE:
                raise Halted(
                    f'Thread "{self._thread}" has not saved its checkpoint in {_PATIENCE:g} s, '
                    "so the team did not start. Check the graph's checkpointer."
                )
            await asyncio.sleep(pause)
            pause, waited = min(pause * 2, 0.2), waited + pause

    async def _calls(self) -> list[tuple[str, set[str], str]]:
        """Each other call from this node: its namespace, its parents' checkpoints and its run."""
        found, path = {}, internals.node_path(self._ns)
        for step in (0, 1):  # just before the first node, and just after
            async for saved in self._saver.alist(self._at(), filter={"step": step}):
                ns = saved.config["configurable"]["checkpoint_ns"]
                if ns != self._ns and internals.node_path(ns) == path:
                    run = saved.checkpoint["channel_values"].get("run") or self._run_id(ns)
                    found[ns] = ns, set(saved.metadata.get("parents", {}).values()), str(run)
        return list(found.values())
