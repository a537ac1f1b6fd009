"""Takes the calls of an agent that a worker's code runs through that step's two gateways."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables.config import var_child_runnable_config

from kingpost.checks.walking import fold, leaves, parsed
from kingpost.core.chat import Reply, Request
from kingpost.core.errors import KingpostError, ModelError
from kingpost.core.events import CallEnded, CheckFailed
from kingpost.core.jsonish import Json, as_text, digest
from kingpost.core.signals import Pause
from kingpost.core.tool import IN_WORKER, Tool
from kingpost.runtime.agent.answers import Translate, false_claims, needs_human
from kingpost.runtime.agent.history import History
from kingpost.runtime.agent.langchain.chat_model import StepChatModel
from kingpost.runtime.agent.langchain.sources import ThreadEvidence, sources_in
from kingpost.runtime.agent.langchain.tools import AgentCall, Answer, GuardedTool, calls_in
from kingpost.runtime.agent.model_call import ModelCalls
from kingpost.runtime.agent.sent_back import SentBackWrites, being_read
from kingpost.runtime.agent.toolset import Toolset, aliases
from kingpost.tools.gateway import call_tool
from kingpost.tools.gateway.pipeline import refuse
from kingpost.tools.scope import Scope

T = TypeVar("T")
_PATIENCE = 2.0


def _may_pause(tool: Tool) -> bool:
    return bool(tool.writes or tool.approval or tool.local)


def _words(value: Any) -> str:
    return "\n".join(fold(str(leaf)) for _, leaf, _ in leaves(value))


class InnerAgent:
    """One entry of a step has one. `converse` begins a conversation about a goal."""

    def __init__(
        self, scope: Scope, converse: Callable[[Scope, str], ModelCalls], translate: Translate
    ) -> None:
        self._scope, self._converse, self._translate = scope, converse, translate
        self._answers: list[Any] = []
        """The model's texts, and its calls of others' tools, as a structured response is one."""
        self._last_word = ""
        self._evidence, self._writing = ThreadEvidence(scope), asyncio.Lock()
        self._arrived = defaultdict[object, asyncio.Event](asyncio.Event)
        self._conversations: dict[str, ModelCalls] = {}
        """Each as it stood after a request, by the hash of that request's messages."""
        self._toolsets: dict[str, Sequence[Json]] = {}

    @cached_property
    def model(self) -> StepChatModel:
        return StepChatModel(replier=self)

    @cached_property
    def tools(self) -> list[GuardedTool]:
        worker = self._scope.worker
        return [GuardedTool.of(t, self, aliases(worker).get(t.name, t.name)) for t in worker.tools]

    def call(self, call: AgentCall) -> Answer:
        return self._from_thread(self.acall(call))

    def reply(self, request: Request, messages: Sequence[BaseMessage]) -> Reply:
        return self._from_thread(self.areply(request, messages))

    async def acall(self, call: AgentCall) -> Answer:
        scope, tool, messages = self._scope, call.tool, call.messages
        if asyncio.get_running_loop() is not scope.loop:
            return await asyncio.to_thread(self.call, call)
        self._check_caller()
        # As in a model worker's loop, what may pause is done one call at a time.
        if in_order := _may_pause(tool):
            await self._queue_up(call, messages)
        async with self._writing if in_order else nullcontext():
            self._evidence.add(sources_in(messages))
            others = {t.name for t in call.runtime.tools} if call.runtime else set()
            others -= {t.name for t in self.tools if t.declared.writes or t.declared.local}
            scope.has_other_reads = scope.has_other_reads or bool(others)
            if messages:
                scope.being_read = being_read(calls_in(messages), others)
            outside = IN_WORKER.set(False)
            try:
                ended = await call_tool(scope, tool, call.args, proposed=True)
            finally:
                IN_WORKER.reset(outside)
        answer = Answer.of(tool, ended)
        self._evidence.given(aliases(scope.worker).get(tool.name, tool.name), answer.text)
        return answer

    async def areply(self, request: Request, messages: Sequence[BaseMessage]) -> Reply:
        scope = self._scope
        if asyncio.get_running_loop() is not scope.loop:
            return await asyncio.to_thread(self.reply, request, messages)
        self._check_caller()
        if scope.paused_on:
            raise Pause
        self._evidence.add(sources_in(messages))
        conversation = self._continued(request)
        tools = self._toolsets.setdefault(digest(request.tools), request.tools)
        # The caller's callbacks hear of this model, and must not count the call twice.
        unheard = var_child_runnable_config.set(None)
        try:
            reply = await conversation.reply(replace(request, tools=tools))
        finally:
            var_child_runnable_config.reset(unheard)
        self._conversations[digest(request.messages)] = conversation
        if reply.calls and reply.finish != "stop":
            raise ModelError(f"The model's call of {reply.calls[-1].name[:64]} was cut off.")
        # LangChain answers these itself, so they would escape the journal and the budget.
        offered = {tool["function"]["name"] for tool in tools}
        for call in reply.calls:
            if call.name not in offered or not isinstance(parsed(call.arguments or "{}"), dict):
                refuse(scope, call.name, {}, "It is no tool, or its arguments are not valid JSON.")
        own = {tool.name for tool in self.tools} if reply.calls else ()
        self._answers += [parsed(call.arguments) for call in reply.calls if call.name not in own]
        self._answers.append(parsed(reply.text))
        if tools and not reply.calls:
            self._last_word = reply.text
        return reply

    async def undone(self, result: Any) -> str:
        """Why a person has to see the worker's result: a write that was sent back, or that the
        model says it has made, is not made. By now the worker's code has made its own writes."""
        scope = self._scope
        sent_back = SentBackWrites(scope, Toolset(scope))
        for event in scope.track.calls:
            if isinstance(event, CallEnded) and event.attempt == scope.attempt:
                sent_back.see(event)
        if undone := sent_back.undone(result if isinstance(result, str) else ""):
            return undone
        # Drafts that the code has thrown away claim nothing.
        kept = _words(result)
        answers = [a for a in self._answers if all(w in kept for w in _words(a).split("\n"))]
        for answer in {digest(a): a for a in (parsed(self._last_word), *answers) if a}.values():
            if problems := await self._false_claims(answer, needs_human(result)):
                scope.note_once(CheckFailed(check="claim", problems=problems))
                return f"The answer failed its checks. {' '.join(problems[:5])}"
        return ""

    async def _false_claims(self, answer: Any, handed_over: bool) -> list[str]:
        scope, shown = self._scope, self._evidence.writes
        history = await History.of_writes(scope) if scope.journal.record.session else None
        return await false_claims(scope, answer, self._translate, history, shown, handed_over)

    async def _queue_up(self, call: AgentCall, messages: Sequence[BaseMessage]) -> None:
        """Let the reply's earlier calls go first. LangGraph starts them together, and a step that
        starts again has to come back to its calls in the same order."""
        replies = [n for n, message in enumerate(messages) if isinstance(message, AIMessage)]
        if call.runtime is None or not replies:
            return
        reply, own = messages[replies[-1]], call.runtime.tool_call_id
        answered = {getattr(message, "tool_call_id", "") for message in messages[replies[-1] :]}
        queued = {tool.name for tool in self.tools if _may_pause(tool.declared)}
        with suppress(TimeoutError):  # other middleware has held one back
            async with asyncio.timeout(_PATIENCE):
                for other in takewhile(lambda c: c["id"] != own, getattr(reply, "tool_calls", ())):
                    if other["name"] in queued and other["id"] not in answered:
                        await self._arrived[reply.id, other["id"]].wait()
        self._arrived[reply.id, own].set()

    def _continued(self, request: Request) -> ModelCalls:
        """A copy of the conversation that gave the request's last reply, or else a new one. So a
        call has the same key in whatever order an agent's branches run."""
        messages = request.messages
        replies = [place for place, turn in enumerate(messages) if turn["role"] == "assistant"]
        if replies and (known := self._conversations.get(digest(messages[: replies[-1]]))):
            return copy(known)
        said = (turn["content"] for turn in reversed(messages) if turn["role"] == "user")
        return self._converse(self._scope, as_text(next(said, "")))

    def _check_caller(self) -> None:
        if IN_WORKER.get() is False:
            raise KingpostError(
                "ctx.chat_model and ctx.langchain_tools are for a worker, not for a tool or a rule."
            )

    def _from_thread(self, work: Coroutine[Any, Any, T]) -> T:
        with suppress(RuntimeError):  # this thread has no loop
            if asyncio.get_running_loop() is self._scope.loop:
                work.close()
                raise KingpostError(
                    "`invoke` would block the worker. In an `async def`, use `await ainvoke(...)`."
                )
        return asyncio.run_coroutine_threadsafe(work, self._scope.loop).result()
