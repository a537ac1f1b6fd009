"""A team as one compiled LangGraph graph."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, aclosing
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from kingpost.core.jsonish import Json
from kingpost.graphs.edges import Node, lay_out
from kingpost.graphs.external.activity import Describe
from kingpost.graphs.external.blocking import iterate, with_async_saver
from kingpost.graphs.external.internals import is_edited, is_interrupted
from kingpost.graphs.external.invocation import ExternalInvocation
from kingpost.graphs.state import Input, Output, State, StudioInput, StudioState
from kingpost.nodes.approval import REFRESH
from kingpost.nodes.intake import intake
from kingpost.runtime.engine import Engine
from kingpost.runtime.invocation import Invocation
from kingpost.runtime.variables import nobodys, within
from kingpost.store.checkpoints import INVOCATION, Checkpointer

_NO_LIMIT = 10**9
"""Supersteps. Plans, attempts and revisions are bounded themselves."""


class TeamGraph(CompiledStateGraph[State, None, Input, Output]):
    """A compiled graph that releases its run, and stops its steps, however an invocation ends."""

    def __init__(
        self, *, engine: Engine, invocations: dict[str, Invocation], describe: Describe, **rest: Any
    ) -> None:
        super().__init__(**rest)
        self.engine, self.invocations, self.describe = engine, invocations, describe

    def stream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> Iterator[Any]:
        config = with_async_saver(config)
        return iterate(self.engine, lambda: self.astream(input, config, **options))

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        async with AsyncExitStack() as exits:
            if (invocation := options.pop("invocation", None)) is None:
                invocation = await exits.enter_async_context(ExternalInvocation(self.engine))
                input, config = await invocation.prepare(
                    self, input, config, options, self.describe
                )
            config = {**(config or {}), "recursion_limit": _NO_LIMIT}
            config["configurable"] = {**config["configurable"], INVOCATION: invocation.token}
            self.invocations[invocation.token] = invocation
            exits.callback(self.invocations.pop, invocation.token)
            stream: Any = super().astream(input, config, **options)
            async with aclosing(stream):
                async for chunk in stream:
                    # A call that had ended runs no node, and LangGraph gives its saved output.
                    if getattr(invocation, "unmatched", None) and (run := _run_in(chunk)):
                        await invocation.check_asked_for(run)
                    yield chunk

    async def go_on(self, invocation: Invocation) -> None:
        """Take a held run to its end or its next interrupt, on the thread that has its id. It
        resumes the interrupt at which the run stands, or else enters with the run's id."""
        saver, journal = self.checkpointer, invocation.journal
        assert isinstance(saver, Checkpointer) and journal is not None
        id, is_new = journal.record.id, journal.lease.epoch == 1 or not journal.recording.seq
        invocation.thread, invocation.fenced = id, True
        config: RunnableConfig = {"configurable": {"thread_id": id}}
        input: Any = {"run_id": id}
        head = None if is_new else await saver.aget_tuple(config)
        if head and is_interrupted(head):
            ours = head.checkpoint["channel_values"].get("run") == id and not is_edited(head)
            input = Command(resume=REFRESH) if ours else input
        with saver.fenced(invocation.token, journal.lease, head):
            async for _ in self.astream(input, config, stream_mode=[], invocation=invocation):
                pass


def _run_in(chunk: Any) -> str | None:
    """The run whose values a chunk holds, in any of the stream's shapes."""
    values = chunk[-1] if isinstance(chunk, tuple) else chunk
    if isinstance(values, dict) and values.get("type") == "values":
        values = values["data"]
    return values.get("run") if isinstance(values, dict) and "status" in values else None


def build_graph(engine: Engine, describe: Describe, *, studio: bool = False) -> TeamGraph:
    """The graph, with the workers of every version. Studio brings a checkpointer of its own."""
    invocations: dict[str, Invocation] = {}

    def bind(node: Node) -> Any:
        async def bound(state: Any, config: RunnableConfig) -> Json:
            invocation = invocations[config["configurable"][INVOCATION]]
            if invocation.resumes and node is not intake:
                return await within(nobodys(var_child_runnable_config), node(invocation, state))
            return await node(invocation, state)

        return bound

    def skips_intake(config: RunnableConfig) -> bool:
        """Not for a caller with breakpoints, which may be counting on one there."""
        invocation = invocations.get(config["configurable"].get(INVOCATION, ""))
        return has_plan and invocation is not None and not invocation.stepping

    has_plan = engine.current.spec.given_plan({}) is not None
    workers = dict.fromkeys(name for version in engine.versions for name in version.spec.by_name)
    graph = lay_out(workers, bind, skips_intake, *(StudioState, StudioInput) if studio else ())
    saver = None if studio else Checkpointer(engine.store.database)
    compiled = graph.compile(saver, name=engine.current.spec.name)
    parts = {key: value for key, value in vars(compiled).items() if not key.startswith("__")}
    return TeamGraph(engine=engine, invocations=invocations, describe=describe, **parts)
