"""A team as one LangGraph graph, with a named node for each worker."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph._internal._config import ensure_config
from langgraph._internal._runnable import RunnableCallable
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Send

from kingpost.core.errors import KingpostError
from kingpost.core.recording import Json
from kingpost.core.task import new_id
from kingpost.graphs.activity import Describe
from kingpost.graphs.blocking import InThreads, iterate
from kingpost.graphs.direct import DirectVisit
from kingpost.graphs.lineage import CHECKPOINTER, Entry
from kingpost.graphs.state import Assignment, Input, Output, State, StudioInput, StudioState
from kingpost.nodes import nodes
from kingpost.runtime.invocation import Visit
from kingpost.runtime.services import Services
from kingpost.store.checkpoints import VISIT, Checkpointer

_NO_LIMIT = 10**9
"""Supersteps. Plans, attempts and revisions are bounded themselves."""


class TeamGraph(CompiledStateGraph[State, None, Input, Output]):
    """A compiled graph that releases its run, and stops its steps, however an invocation ends."""

    def __init__(
        self,
        *,
        services: Services,
        visits: dict[str, Visit],
        describe: Describe | None,
        **parts: Any,
    ) -> None:
        super().__init__(**parts)
        self.services, self.visits, self.describe = services, visits, describe

    def stream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> Iterator[Any]:
        if saver := ensure_config(config)["configurable"].get(CHECKPOINTER):
            given = {**(config or {}).get("configurable", {}), CHECKPOINTER: InThreads(saver)}
            config = {**(config or {}), "configurable": given}
        return iterate(self.services, lambda: self.astream(input, config, **options))

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        visit = options.pop("visit", None)
        config = {**(config or {}), "recursion_limit": _NO_LIMIT}
        config["configurable"] = dict(config.get("configurable", {}))
        if visit is None:
            visit, input = self._direct(input, config, options), _whole(input)
        config["configurable"][VISIT] = visit.token
        self.visits[visit.token] = visit
        leases = self.checkpointer.leases if isinstance(self.checkpointer, Checkpointer) else {}
        if visit.run is not None:
            leases[visit.token] = visit.run.journal.lease
        try:
            if visit.is_first and isinstance(self.checkpointer, Checkpointer):
                state = await nodes.opening(visit)
                update: Any = await nodes.supervisor(visit, state)
                if update["next"]["to"] == "end":
                    state |= update  # no superstep follows to save it
                await self.checkpointer.begin_thread(config, state)
                input = Command(update=update, goto=await _from_supervisor(update))
            stream: Any = super().astream(input, config, **options)
            async with aclosing(stream):
                async for chunk in stream:
                    yield chunk
        finally:
            del self.visits[visit.token]
            leases.pop(visit.token, None)
            await (_to_the_end(visit.close()) if visit.is_busy else visit.close())

    def _direct(self, input: Any, config: RunnableConfig, options: dict[str, Any]) -> Visit:
        """The visit of a caller that is not `Team`: Studio, a parent graph, or a user's code."""
        if VISIT in ensure_config(config)["configurable"]:
            # Another team's step is no node of that team's graph, and cannot be interrupted.
            own = {} if VISIT in config["configurable"] else config["configurable"]
            config["configurable"] = {"thread_id": new_id(), **own}
            config["configurable"].pop(CHECKPOINTER, None)
        merged = ensure_config(self.config, config)
        known, commanded = merged["configurable"], isinstance(input, Command)
        nested = "__pregel_task_id" in known
        chosen = known.get("checkpoint_id") or (nested and merged["metadata"].get("checkpoint_id"))
        running = getattr(known.get("__pregel_runtime"), "execution_info", None)
        entry = Entry(
            fresh=not (nested or commanded or input is None),
            chosen=str(chosen) if chosen else None,
            steered=commanded and bool(input.update or input.goto),
            parent_saves=known.get("__pregel_durability") != "exit",
            retried=running is not None and running.node_attempt > 1,
        )
        if known.get(CHECKPOINTER, self.checkpointer):
            if not (nested or known.get("thread_id")):
                config["configurable"]["thread_id"] = new_id()
            # The run's id has to be in a checkpoint before the first write is made.
            options["durability"] = "sync"
            options.pop("checkpoint_during", None)
        asked, parent = options.get("stream_mode") or (), known.get("__pregel_stream")
        modes = {*([asked] if isinstance(asked, str) else asked), *(parent.modes if parent else ())}
        stops = [options.get("interrupt_before"), options.get("interrupt_after")]
        describe = self.describe if modes & {"custom", "messages"} else None
        return DirectVisit(self.services, entry, stepping=any(stops), describe=describe)


def _whole(input: Any) -> Any:
    """A new input with every field, so that none is left over from the thread's last task."""
    if input is None or isinstance(input, Command):
        return input
    # A parent's state may be a dataclass or a pydantic model.
    fields = {
        key: input.get(key) if isinstance(input, dict) else getattr(input, key, None)
        for key in StudioInput.__annotations__
    }
    if fields["input"] is None and not fields["replay"]:
        raise KingpostError(
            f'A team\'s graph takes {{"input": text or a dict}}, not {repr(input)[:80]}.'
        )
    return fields


async def _to_the_end(work: Awaitable[None]) -> None:
    """Await `work` even if cancelled meanwhile, since it is what stops the run's tasks."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.wait([task])
        raise


async def _from_supervisor(state: State) -> str | list[Send]:
    if state["next"]["to"] == "end":
        return []
    if state["next"]["to"] != "workers":
        return str(state["next"]["to"])
    steps = state["next"]["steps"]
    return [Send(worker, {"take": ids, "alone": len(steps) == 1}) for worker, ids in steps.items()]


async def _from_worker(state: State) -> str | list[Send]:
    return [] if state.get("next", {}).get("to") == "end" else "supervisor"


def _untraced(edge: Callable[[State], Awaitable[Any]]) -> RunnableCallable:
    """Telling callbacks of an edge costs more than following it."""
    return RunnableCallable(None, edge, trace=False)


def build_graph(
    services: Services, describe: Describe | None = None, *, studio: bool = False
) -> TeamGraph:
    """The team's graph. Studio brings a checkpointer of its own, so it takes one without."""
    visits: dict[str, Visit] = {}

    def node(function: Callable[[Visit, Json], Awaitable[Json]]) -> Any:
        async def run(state: Any, config: RunnableConfig) -> Json:
            visit = visits[config["configurable"][VISIT]]
            if isinstance(visit, DirectVisit):
                return await visit.through(function, state)
            return await function(visit, state)

        return run

    schemas: Any = (StudioState, StudioInput) if studio else (State, Input)
    state, input = schemas
    graph = StateGraph(state, input_schema=input, output_schema=Output)
    workers = [worker.name for worker in services.spec.workers]
    for name in ("intake", "planner", "supervisor", "approval", "finish"):
        graph.add_node(name, node(getattr(nodes, name)), input_schema=state)
    graph.add_node("escalate", node(nodes.finish), input_schema=state)
    for name in workers:
        graph.add_node(name, node(nodes.worker), input_schema=Assignment)
        graph.add_conditional_edges(name, _untraced(_from_worker), ["supervisor"])
    graph.add_edge(START, "intake")
    graph.add_edge("intake", "planner")
    graph.add_edge("planner", "supervisor")
    graph.add_edge("approval", "supervisor")
    onward = [*workers, "planner", "approval", "finish", "escalate"]
    graph.add_conditional_edges("supervisor", _untraced(_from_supervisor), onward)
    graph.add_edge("finish", END)
    graph.add_edge("escalate", END)
    saver = None if studio else Checkpointer(services.store.database)
    compiled = graph.compile(saver, name=services.spec.name)
    parts = {key: value for key, value in vars(compiled).items() if key != "__orig_class__"}
    return TeamGraph(services=services, visits=visits, describe=describe, **parts)
