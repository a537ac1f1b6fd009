"""A team as one LangGraph graph, with a named node for each worker."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ensure_config
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Send

from kingpost.core.recording import Json
from kingpost.graphs.state import Assignment, Input, Output, State
from kingpost.nodes import nodes
from kingpost.nodes.engine import Engine
from kingpost.nodes.visit import Visit
from kingpost.store.checkpoints import VISIT, Checkpointer

_NO_LIMIT = 10**9
"""Supersteps. Plans, attempts and revisions are bounded themselves."""


class TeamGraph(CompiledStateGraph[State, None, Input, Output]):
    """A compiled graph that releases its run, and stops its steps, however an invocation ends."""

    def __init__(self, *, engine: Engine, visits: dict[str, Visit], **parts: Any) -> None:
        super().__init__(**parts)
        self.engine, self.visits = engine, visits

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        visit = options.pop("visit", None)
        config = {**(config or {}), "recursion_limit": _NO_LIMIT}
        given = config["configurable"] = dict(config.get("configurable", {}))
        if visit is None:
            visit = self._direct(input, config, options)
        given[VISIT] = visit.token
        self.visits[visit.token] = visit
        leases = self.checkpointer.leases if isinstance(self.checkpointer, Checkpointer) else {}
        if visit.run is not None:
            leases[visit.token] = visit.run.journal.lease
        try:
            stream: Any = super().astream(input, config, **options)
            async with aclosing(stream):
                async for chunk in stream:
                    yield chunk
        finally:
            del self.visits[visit.token]
            leases.pop(visit.token, None)
            await _to_the_end(visit.close())

    def _direct(self, input: Any, config: RunnableConfig, options: dict[str, Any]) -> Visit:
        """The visit of a caller that is not `Team`: Studio, a parent graph, or a user's code."""
        known = ensure_config(config)["configurable"]
        chosen = bool(known.get("checkpoint_id"))
        resuming = isinstance(input, Command) and input.resume is not None
        fresh = input is not None and not isinstance(input, Command)
        visit = Visit(self.engine, None, True, resuming and not chosen, chosen and not fresh)
        if self.checkpointer:
            config["configurable"].setdefault("thread_id", known.get("thread_id", visit.token))
            # The run's id has to be in a checkpoint before the first write is made.
            options["durability"] = "sync"
        return visit


async def _to_the_end(work: Awaitable[None]) -> None:
    """Await `work` even if cancelled meanwhile, since it is what stops the run's tasks."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.wait([task])
        raise


async def _from_supervisor(state: State) -> str | list[Send]:
    if state["next"]["to"] != "workers":
        return str(state["next"]["to"])
    return [Send(worker, {"take": ids}) for worker, ids in state["next"]["steps"].items()]


def build_graph(engine: Engine, *, checkpointed: bool = True) -> TeamGraph:
    """The team's graph. Studio brings a checkpointer of its own, so it takes one without."""
    visits: dict[str, Visit] = {}

    def node(function: Callable[[Visit, Json], Awaitable[Json]]) -> Any:
        async def run(state: Any, config: RunnableConfig) -> Json:
            return await function(visits[config["configurable"][VISIT]], state)

        return run

    graph = StateGraph(State, input_schema=Input, output_schema=Output)
    workers = [worker.name for worker in engine.spec.workers]
    for name in ("intake", "planner", "supervisor", "approval", "finish"):
        graph.add_node(name, node(getattr(nodes, name)), input_schema=State)
    graph.add_node("escalate", node(nodes.finish), input_schema=State)
    for name in workers:
        graph.add_node(name, node(nodes.worker), input_schema=Assignment)
        graph.add_edge(name, "supervisor")
    graph.add_edge(START, "intake")
    graph.add_edge("intake", "planner")
    graph.add_edge("planner", "supervisor")
    graph.add_edge("approval", "supervisor")
    onward = [*workers, "planner", "approval", "finish", "escalate"]
    graph.add_conditional_edges("supervisor", _from_supervisor, onward)
    graph.add_edge("finish", END)
    graph.add_edge("escalate", END)
    saver = Checkpointer(engine.store.database) if checkpointed else None
    compiled = graph.compile(saver, name=engine.spec.name)
    parts = {key: value for key, value in vars(compiled).items() if key != "__orig_class__"}
    return TeamGraph(engine=engine, visits=visits, **parts)
