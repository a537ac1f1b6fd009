"""A Kingpost tool as LangChain sees it. Its calls go wherever `Gateway` takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages
from langchain_core.tools import BaseTool, ToolException
from langgraph.prebuilt import ToolRuntime
from pydantic import Field, SkipValidation

from kingpost.core.events import CallEnded
from kingpost.core.functions import inspected_once
from kingpost.core.jsonish import Json
from kingpost.core.tool import Tool
from kingpost.tools.trimming import for_model

_NO_RUNTIME: Any = None


@dataclass(frozen=True, slots=True)
class AgentCall:
    """A call as an agent put it. It has a `runtime` unless the tool was invoked by hand."""

    tool: Tool
    args: Json
    runtime: ToolRuntime[Any, Any] | None

    @property
    def messages(self) -> Sequence[BaseMessage]:
        state = self.runtime.state if self.runtime else []
        found = (
            state.get("messages") if isinstance(state, dict) else getattr(state, "messages", state)
        )
        return convert_to_messages(found) if isinstance(found, list) else []


class Answer(NamedTuple):
    """What the agent's model reads of a call."""

    text: str
    ok: bool = False

    @classmethod
    def of(cls, tool: Tool | None, ended: CallEnded) -> "Answer":
        return cls(for_model(tool, ended, bare=True), ended.status == "ok")


class Gateway(Protocol):
    def call(self, call: AgentCall) -> Answer: ...

    async def acall(self, call: AgentCall) -> Answer: ...


class GuardedTool(BaseTool):
    """Its schema is plain JSON, so LangChain passes the arguments on as the model gave them."""

    gateway: SkipValidation[Any] = Field(exclude=True, repr=False)
    declared: SkipValidation[Any] = Field(exclude=True, repr=False)

    @classmethod
    def of(cls, tool: Tool, gateway: Gateway, name: str) -> "GuardedTool":
        return cls(
            name=name,
            description=tool.description,
            args_schema=tool.parameters.schema,
            handle_tool_error=True,
            gateway=gateway,
            declared=tool,
        )

    @property
    def func(self) -> Callable[..., Any]:
        """Where `ToolNode` looks for the arguments that it has to inject."""
        return self._run

    @inspected_once
    def _run(self, /, _runtime: ToolRuntime[Any, Any] = _NO_RUNTIME, **args: Any) -> str:
        return _content(self.gateway.call(AgentCall(self.declared, args, _runtime)))

    @inspected_once
    async def _arun(self, /, _runtime: ToolRuntime[Any, Any] = _NO_RUNTIME, **args: Any) -> str:
        return _content(await self.gateway.acall(AgentCall(self.declared, args, _runtime)))


def _content(answer: Answer) -> str:
    if not answer.ok:
        raise ToolException(answer.text)
    return answer.text


def calls_in(messages: Sequence[BaseMessage]) -> list[list[tuple[str, Json]]]:
    """The name and arguments of each call, in each reply that has any."""
    replies = (m.tool_calls for m in messages if isinstance(m, AIMessage) and m.tool_calls)
    return [[(call["name"], call["args"]) for call in calls] for calls in replies]
