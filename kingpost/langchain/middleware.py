"""`GuardMiddleware`: gives an agent tools whose calls pass the gateway."""

import os
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphInterrupt
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime
from langgraph.types import interrupt

from kingpost.core.budget import Budget
from kingpost.core.errors import KingpostError
from kingpost.core.events import Proposed
from kingpost.core.functions import inspected_once
from kingpost.core.plan import Plan, Step
from kingpost.core.tool import Tool
from kingpost.core.validation import FUNCTION, NONE, require
from kingpost.core.worker import Worker
from kingpost.langchain.thread import Turn
from kingpost.langchain.turns import GuardTeam, Standing
from kingpost.langchain.worker import make_calls
from kingpost.nodes.approval import HOW, apply, as_shown, decisions_in, form_for
from kingpost.runtime.agent.langchain.tools import AgentCall, Answer, GuardedTool
from kingpost.runtime.nesting import OUTER_STEP
from kingpost.runtime.spec import ONLY_STEP
from kingpost.team import blocking
from kingpost.tools.trimming import NOT_RUN

T = TypeVar("T")

_BOUNDS = Budget(tool_calls=1000, seconds=86_400)
"""For one turn. How long the agent goes on is its own affair."""
_PLAN = Plan([Step(ONLY_STEP, soft=True)])
"""A run that failed would undo writes of which the agent has already told."""
_REPLIES_KEPT = 4096
_CUT_OFF = Answer(f"{NOT_RUN}Your reply was cut off, and nothing was done. Make it shorter.")


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """Gives a `create_agent` these tools, behind the gateway. `context` gives the JSON that tools
    find in `ctx.context`, and `options` are those of `Team`. Its `team` lists, decides, shows and
    serves the agent's requests and writes."""

    def __init__(
        self,
        tools: Sequence[Tool],
        db: str | os.PathLike[str] | None = None,
        *,
        context: Callable[[ToolRuntime[Any, Any]], Mapping[str, Any]] | None = None,
        credentials: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        require("GuardMiddleware", {"context": context}, {"context": FUNCTION | NONE})
        for given in tools if isinstance(tools, Sequence) else ():
            if isinstance(given, BaseTool):
                raise KingpostError(
                    f'Say what the LangChain tool "{given.name}" may do, with '
                    "kingpost.tools.langchain.from_langchain(tool, risk=...)."
                )
        worker = Worker("agent", tools=tools, run=make_calls, credentials=credentials or {})
        for tool in worker.tools:
            if tool.local or "." in tool.name:
                why = "is for a worker's step" if tool.local else 'needs a name= with no "."'
                raise KingpostError(f'The tool "{tool.name}" {why}, so an agent cannot have it.')
        for option in options.keys() & {"model", "plan", "temporal", "cache"}:
            raise KingpostError(
                f"GuardMiddleware takes no {option}=, since it runs only the tools."
            )
        self.team = GuardTeam(
            [worker], db=db, plan=_PLAN, **{"name": "agent", "budget": _BOUNDS, **options}
        )
        self.tools = [GuardedTool.of(tool, self, tool.name) for tool in worker.tools]
        self._context = context
        self._writes = {tool.name for tool in worker.tools if tool.writes}
        self._stored = self._writes | {tool.name for tool in worker.tools if tool.approval}
        """The tools whose calls are made by the turn's run."""
        self._instructions: dict[str | None, str] = {}
        """The system prompt behind each recent reply. In the state it would reach every stream."""
        self._lock = threading.Lock()

    @inspected_once
    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        self._check_tools(request)
        return self._heard(request, handler(request))

    @inspected_once
    def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> Coroutine[Any, Any, ModelResponse[Any]]:
        self._check_tools(request)

        # LangChain goes to a thread and back twice to trace an `async def`, even with tracing off.
        async def reply() -> "ModelResponse[Any]":
            return self._heard(request, await handler(request))

        return reply()

    def call(self, call: AgentCall) -> Answer:
        return blocking(self._leaving_nothing(self.acall(call)))

    async def acall(self, call: AgentCall) -> Answer:
        _check_caller(call)
        turn, driver = Turn(call), self.team.driver
        if turn.is_cut_off:
            return _CUT_OFF
        kept = self._context(call.runtime) if self._context and call.runtime else None
        record = await driver.engine.record_for(turn.task(self.team.name, kept))
        if call.tool.name not in self._stored:
            if turn.has_called(self._stored):
                record = await driver.as_begun(record, turn.mark)
            return await driver.read(record, call)
        proposed = turn.proposal(self._instructions.get(turn.messages[-1].id, ""), self._writes)
        standing, is_new = await driver.propose(record, proposed, turn.mark)
        # Those that are left would be handed to the next request. None is about a new call.
        answers = _answers() if standing.asked else []
        if standing.requests and answers and not is_new:
            return await self._decide(proposed, standing, answers[-1])
        return standing.answer or _ask(standing)

    async def _decide(self, proposed: Proposed, standing: Standing, answer: Any) -> Answer:
        """An answer that names no request is taken only where it can have meant no other."""
        try:
            decisions = decisions_in(answer, standing.requests, named=standing.asked > 1)
        except KingpostError as error:
            _ask(standing, str(error))
        mistake = " ".join(filter(None, [await apply(self.team.services, d) for d in decisions]))
        standing = await self.team.driver.follow(standing.run, proposed)
        return standing.answer or _ask(standing, mistake)

    def _check_tools(self, request: ModelRequest[Any]) -> None:
        """Of two tools with one name, `create_agent` silently keeps the agent's own."""
        names = {tool.name for tool in self.tools}
        for tool in request.tools:
            is_ours = isinstance(tool, GuardedTool) and tool.gateway is self
            if isinstance(tool, BaseTool) and tool.name in names and not is_ours:
                raise KingpostError(
                    f'Take "{tool.name}" out of the agent\'s tools=, and out of other middleware. '
                    "It would run in place of GuardMiddleware's, with none of its rules."
                )

    def _heard(
        self, request: ModelRequest[Any], response: ModelResponse[Any]
    ) -> ModelResponse[Any]:
        for reply in response.result if request.system_message else ():
            if isinstance(reply, AIMessage) and any(
                c["name"] in self._writes for c in reply.tool_calls
            ):
                with self._lock:
                    self._instructions[reply.id] = str(request.system_prompt)
                    if len(self._instructions) > _REPLIES_KEPT:
                        del self._instructions[next(iter(self._instructions))]
        return response

    async def _leaving_nothing(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return await work
        finally:
            await self.team.driver.engine.settle_down()


def team_among(values: Iterable[object]) -> GuardTeam | None:
    """The team of the one guard that is among a file's values, or in an agent that is."""
    found = []
    for value in values:
        if isinstance(value, CompiledStateGraph):
            nodes = (node.bound for node in value.nodes.values())
            tools = (t for n in nodes if isinstance(n, ToolNode) for t in n.tools_by_name.values())
            found += [tool.gateway for tool in tools if isinstance(tool, GuardedTool)]
        found.append(value)
    teams = {guard.team for guard in found if isinstance(guard, GuardMiddleware)}
    return teams.pop() if len(teams) == 1 else None


def _check_caller(call: AgentCall) -> None:
    if (step := OUTER_STEP.get()) is not None and not step.closed:
        raise KingpostError(
            "An agent inside a team's step would be outside that step's journal. In place of "
            "GuardMiddleware, give it ctx.chat_model and ctx.langchain_tools."
        )
    replies = [message for message in call.messages if isinstance(message, AIMessage)]
    if not (replies and replies[-1].tool_calls):
        raise KingpostError(
            f"{call.tool.name} was invoked with no model's reply behind it. Give GuardMiddleware "
            "to create_agent, or its tools to a ToolNode of a graph that has messages."
        )


def _answers() -> list[Any]:
    """All that this task has been resumed with, oldest first."""
    answers = []
    with suppress(GraphInterrupt):
        while True:
            answers.append(interrupt(None))
    return answers


def _ask(standing: Standing, mistake: str = "") -> NoReturn:
    asked: dict[str, Any] = {"mistake": mistake} if mistake else {}
    asked |= {"approvals": [*map(as_shown, standing.requests)], "how": HOW, "run": standing.run}
    interrupt(asked, response_schema=form_for(standing.requests))
    raise AssertionError("`_answers` has used up all that it could return.")
