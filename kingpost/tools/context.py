"""`Context`: what a worker's code and a tool can see and do."""

import random
import uuid
from collections.abc import Callable, Collection, Coroutine, Iterator, Mapping, Set
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cached_property, partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Literal, NoReturn, ParamSpec, Protocol, TypeVar, overload
from uuid import UUID

from pydantic import BaseModel

from kingpost.core.alerts import Alert
from kingpost.core.attachments import Attachment, ids_in
from kingpost.core.errors import KingpostError, Rejected, ToolError
from kingpost.core.events import Alerted
from kingpost.core.jsonish import Json, plain
from kingpost.core.run import Approval
from kingpost.core.signals import Stop
from kingpost.core.task import Task, require_name
from kingpost.core.tool import IN_WORKER, TIMEOUT, Timeout, Tool
from kingpost.core.validation import require
from kingpost.core.worker import names
from kingpost.store import attachments
from kingpost.tools import waiting
from kingpost.tools.gateway import call_tool, count_call
from kingpost.tools.gateway.ask import answer_to, as_asked, decision, question_subject
from kingpost.tools.gateway.pipeline import read_for_rule
from kingpost.tools.questions import same_question
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Brief, StepView

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool

MAX_FACT = 10_000

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound=str | int | float | bool | None)
_Gives = Coroutine[Any, Any, T]
_Patience = Timeout | timedelta
# What each kind of result is once it is plain JSON.
_Text = Decimal | date | UUID | PurePath
_Object = BaseModel | Mapping[Any, Any]
_List = list[Any] | tuple[Any, ...] | Set[Any] | Iterator[Any]


class AgentServices(Protocol):
    """What the layers above the gateway lend to a context."""

    @property
    def memory(self) -> Any: ...

    def has_model(self, scope: Scope) -> bool: ...

    async def generate(self, scope: Scope, prompt: str, data: Any, output: Any) -> Any: ...

    def inner_agent(self, scope: Scope) -> Any: ...

    async def recollect(self, scope: Scope, query: str) -> Json: ...

    async def withdraw(self, scope: Scope, request: str) -> bool: ...

    async def delegate(self, scope: Scope, team: Any, task: Task, nth: int | None) -> Any: ...


class Context(StepView):
    """A step that pauses or crashes starts again from its top, and finished calls are read from
    the journal. So a worker takes I/O, time and randomness through its context."""

    def __init__(self, scope: Scope, services: AgentServices, brief: Brief) -> None:
        super().__init__(scope, brief)
        self._scope, self._services = scope, services
        scope.context, scope.input = self, brief.input

    @property
    def memory(self) -> Any:
        """The team's memory, for tools. A worker uses `recall` and `remember`."""
        return self._services.memory

    @property
    def deps(self) -> Any:
        """What the team's `deps` function has made for this run, in this process."""
        site = self._scope.site
        if site.make_deps and self.worker not in site.deps:
            raise KingpostError("There is no ctx.deps, since the team's deps has not returned.")
        return site.deps.get(self.worker)

    @property
    def has_model(self) -> bool:
        """Whether `generate` can be used."""
        return self._services.has_model(self._scope)

    @property
    def chat_model(self) -> "BaseChatModel":
        """This worker's model, for a LangChain agent. Its calls are journalled and budgeted."""
        model: BaseChatModel = self._inner_agent.model
        return model

    @property
    def langchain_tools(self) -> "list[BaseTool]":
        """This worker's tools, for a LangChain agent. Their calls count as a model's."""
        return list(self._inner_agent.tools)

    async def left_undone(self, answer: Any) -> str:
        """What an agent that was built on this context has failed to do, if one was."""
        return str(await self._inner_agent.undone(answer)) if "_inner_agent" in vars(self) else ""

    @cached_property
    def _inner_agent(self) -> Any:
        return self._services.inner_agent(self._scope)

    @overload
    def call(self, tool: Tool[P, S], /, *args: P.args, **kwargs: P.kwargs) -> _Gives[S]: ...
    @overload
    def call(self, tool: Tool[P, _Text], /, *args: P.args, **kwargs: P.kwargs) -> _Gives[str]: ...
    @overload
    def call(
        self, tool: Tool[P, _Object], /, *args: P.args, **kwargs: P.kwargs
    ) -> _Gives[Json]: ...
    @overload
    def call(
        self, tool: Tool[P, _List], /, *args: P.args, **kwargs: P.kwargs
    ) -> _Gives[list[Any]]: ...
    @overload
    def call(self, tool: Tool[P, Any], /, *args: P.args, **kwargs: P.kwargs) -> _Gives[Any]: ...
    @overload
    def call(self, tool: str, /, **kwargs: Any) -> _Gives[Any]: ...
    def call(self, tool: Tool | str, /, *args: Any, **kwargs: Any) -> _Gives[Any]:
        """Call one of this worker's tools, and get its result as plain JSON.

        It raises `Rejected` if the call is refused, and `ToolError` if it fails.
        """
        if self._role == "tool":
            raise KingpostError("A tool cannot call another tool. Make both calls in the worker.")
        known = list(tool.parameters.schema["properties"]) if isinstance(tool, Tool) else []
        if len(args) > len(known) or kwargs.keys() & known[: len(args)]:
            raise KingpostError("Give a tool's arguments by name: ctx.call(tool, name=value).")
        call = self._call(tool, dict(zip(known, args, strict=False)) | kwargs)
        return self._scope.unawaited.call(f"ctx.call({getattr(tool, 'name', tool)}, ...)", call)

    async def _call(self, tool: Tool | str, args: Json) -> Any:
        outside = IN_WORKER.set(False)  # one tool may build on another's function
        try:
            make = read_for_rule if self._role == "rule" else call_tool
            ended = (await make(self._scope, tool, args)).whole
        finally:
            IN_WORKER.reset(outside)
        if ended.status == "rejected":
            raise Rejected(ended.error, ended.proposal, ended.expired)
        if ended.status != "ok":
            raise ToolError(ended.error)
        return plain(ended.result)

    async def generate(self, prompt: str, data: Any = None, *, output: Any = None) -> Any:
        """Have this worker's model write text, or an `output`, from `data`. The answer is checked
        like any model's; one that fails twice raises `Escalate`."""
        return await self._services.generate(self._scope, prompt, plain(data), output)

    @overload
    def ask(
        self, question: str, *, timeout: _Patience = ..., full: Literal[True]
    ) -> _Gives[Approval]: ...
    @overload
    def ask(
        self, question: str, *, timeout: _Patience = ..., full: bool = False
    ) -> _Gives[Any]: ...
    def ask(self, question: str, *, timeout: _Patience = ..., full: bool = False) -> _Gives[Any]:
        """Pause until a person answers. It raises `Rejected` if nobody does in `timeout` seconds.
        With `full` it gives the request, with the answer as its `value` and who gave it as `by`."""
        return self._scope.unawaited.wait("ctx.ask(...)", self._ask(question, timeout, full))

    async def _ask(self, question: str, timeout: _Patience, full: bool) -> Any:
        timeout = timeout.total_seconds() if isinstance(timeout, timedelta) else timeout
        require("A question", {"timeout": timeout}, {"timeout": TIMEOUT})
        count_call(self._scope)
        subject = question_subject(self._scope, question)
        subject = await as_asked(
            self._scope, subject, "question", lambda then: same_question(then.reason, question)
        )
        ask = await decision(self._scope, subject, "question", question, timeout=timeout)
        value = answer_to(self._scope, subject)
        return replace(ask, value=value) if full else value

    def sleep(
        self, seconds: waiting.Duration | None = None, *, until: waiting.Moment | None = None
    ) -> _Gives[None]:
        """Pause this step for so long, or until then. The run holds no process meanwhile."""
        return self._waiting("sleep", waiting.sleep, seconds, until)

    def wait_for(self, name: str, timeout: waiting.Duration | None = None) -> _Gives[Any]:
        """Pause this step until the run has a signal of this name, and get its value. It raises
        `TimeoutError` if none comes within `timeout`."""
        return self._waiting("wait_for", waiting.wait_for, name, timeout)

    def _waiting(self, method: str, begin: Callable[..., _Gives[Any]], *args: Any) -> _Gives[Any]:
        if self._role != "worker":
            raise KingpostError(f"A {self._role} cannot wait. Call ctx.{method} in the worker.")
        return self._scope.unawaited.wait(f"ctx.{method}(...)", begin(self._scope, *args))

    def delegate(
        self,
        team: Any,
        input: Any,
        *,
        needs: Collection[str] | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> _Gives[Any]:
        """Have another `Team` do a child run, and get its output. This step pauses whenever the
        child does. It raises `Rejected`, `Escalate` or `ToolError` if the child gives no output."""
        if self._role != "worker":
            raise KingpostError("Only a worker can delegate. Give a model team.as_tool(...).")
        count_call(self._scope)
        task = Task(input, needs=needs, context=context)
        call = self._services.delegate(self._scope, team, task, None)
        return self._scope.unawaited.call("ctx.delegate(...)", call)

    async def delegate_for_model(self, team: Any, request: Any) -> Any:
        """What a call of `team.as_tool` does."""
        nth = int(self.idempotency_key.rpartition(".")[2])
        return await self._services.delegate(self._scope, team, Task(request), nth)

    async def withdraw(self, request_id: str) -> bool:
        """Cancel the earlier run of this session that waits for a request, if it still does."""
        return await self._services.withdraw(self._scope, request_id)

    def hand_back(self, needs: str | Collection[str], reason: str) -> NoReturn:
        """Give the step back to the supervisor, for a worker with these tags."""
        raise Stop("handback", reason, needs=list(names(needs)))

    def replan(self, reason: str) -> None:
        """Once this step is done, have the planner revise the rest, if the plan allows it."""
        self.notes.revise = reason

    def alert(self, message: str, kind: str = "notice") -> None:
        """Tell the team's `on_alert` and `notify`. A step that starts again does not repeat it."""
        require_name("An alert's kind", kind)
        scope = self._scope
        alert = Alert(kind, str(message)[:MAX_FACT], scope.worker.name, self.run_id)

        def send() -> None:
            event = Alerted(
                step=scope.step, about=kind, worker=scope.worker.name, message=alert.message
            )
            scope.journal.note(event, *scope.site.notices(alert))
            scope.site.notify(alert)

        self._value("alert", send)

    def set_confidence(self, confidence: float) -> None:
        """Say how sure the result is, from 0 to 1, when it has no "confidence" of its own."""
        self.notes.confidence = confidence

    async def recall(self, query: str) -> Json:
        """The user's "memories" about `query` with their "dates", and the session's "summary" and
        recent "turns"."""
        return await self._services.recollect(self._scope, query)

    def remember(self, text: str, *, key: str | None = None) -> None:
        """Keep a fact about the user if the run ends well. It replaces one with the same `key`."""
        if not (isinstance(text, str) and 0 < len(text.strip()) <= MAX_FACT):
            raise ToolError(f"A fact is text of 1 to {MAX_FACT:,} characters.")
        self.notes.facts.append({"text": text, "key": key or None})

    async def once(self, name: str, function: Callable[..., Any], /, *args: Any) -> Any:
        """Journal what a function returns, so that it is not called when the step starts again.
        It is for reading and computing; anything that writes is a tool."""
        return await self._scope.once(name, lambda: self._scope.run(function, *args))

    async def attachment(self, label: str) -> Attachment:
        """The image or file, with its `data` and `mime_type`, whose label is first in a text."""
        journal, ids = self._scope.journal, ids_in(str(label))[:1]
        read = partial(attachments.read, ids=ids, user=journal.record.user)
        await journal.store.database.write(None)  # A tool's file may still be on its way there.
        for found in (await journal.store.database.read(read)).values():
            return found
        raise ToolError(f"There is no attachment in {str(label)[:200]!r}.")

    def now(self) -> datetime:
        return datetime.fromisoformat(self._value("now", lambda: datetime.now(UTC).isoformat()))

    def random(self) -> float:
        return float(self._value("random", random.random))

    def uuid(self) -> str:
        return str(self._value("uuid", uuid.uuid4))

    def _value(self, name: str, produce: Callable[[], Any]) -> Any:
        if self._role != "worker":
            return produce()  # a tool or a rule is not run again for what it has done
        key, known = self._scope.next_value(name)
        return (known or self._scope.keep(key, name, produce())).whole.value
