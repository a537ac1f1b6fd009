"""A scripted model, for testing a team with no provider."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import PrivateAttr

from kingpost.core.chat import ChatMessage, Reply, Request, ToolCall
from kingpost.core.errors import Halted, KingpostError
from kingpost.core.jsonish import as_text, dumps
from kingpost.models.providers.messages import as_ai_message
from kingpost.models.providers.replies import with_ids
from kingpost.reports.wording import count

__all__ = ["ScriptExhausted", "ScriptedModel", "call"]


class ScriptExhausted(Halted):
    """A scripted model was asked once more than its script allows, or its script failed."""


def call(tool: str, /, **arguments: Any) -> ToolCall:
    """A scripted reply that calls a tool."""
    return ToolCall("", tool, dumps(arguments))


class ScriptedModel(BaseChatModel):
    """A chat model that gives `replies` in order, and records its `requests`.

    A reply is text, a dict or pydantic model (sent as JSON), a `call` or a list of them, a whole
    `Reply`, an exception to raise, or a function from the messages to any of these. One such
    function can be the whole script. As a context manager, it fails if replies are left over.
    """

    model_name: str = "scripted"
    max_tokens: int | None = None
    _replies: list[Any] | Callable[[list[ChatMessage]], Any] = PrivateAttr()
    _requests: list[Request] = PrivateAttr(default_factory=list)

    def __init__(
        self, replies: Sequence[Any] | Callable[[list[ChatMessage]], Any] = (), **fields: Any
    ) -> None:
        if not callable(replies) and not isinstance(replies, list | tuple):
            raise KingpostError(f"A script is a list of replies or a function, not {replies!r}.")
        super().__init__(**fields)
        self._replies = replies if callable(replies) else list(replies)

    @property
    def requests(self) -> list[Request]:
        """What the model was asked, in order. Messages are dicts in the OpenAI chat format."""
        return self._requests

    def assert_finished(self) -> None:
        """Fail unless the model was asked exactly as often as it has replies."""
        replies, asked = self._replies, len(self.requests)
        if callable(replies) or asked == len(replies):
            return
        unused = f" Unused: {replies[asked:]!r}" if asked < len(replies) else ""
        raise AssertionError(f"{_size(replies)} for {count(asked, 'request')}.{unused}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.assert_finished()

    def bind_tools(
        self, tools: Sequence[Any], *, response_format: Any = None, **kwargs: Any
    ) -> Runnable[Any, AIMessage]:
        specs = [convert_to_openai_tool(tool) for tool in tools]
        return self.bind(tools=specs, response_format=response_format, **kwargs)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        request = self._request(messages, kwargs)
        return _result(self._next(request), request)

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        request = self._request(messages, kwargs)
        reply = self._next(request)
        return _result(await reply if inspect.isawaitable(reply) else reply, request)

    def _request(self, messages: list[BaseMessage], options: dict[str, Any]) -> Request:
        turns = convert_to_openai_messages(messages)
        for turn, message in zip(turns, messages, strict=False):
            if raw := message.additional_kwargs.get("tool_calls"):
                turn["tool_calls"] = raw
        tools = options.get("tools") or ()
        names = [tool["function"]["name"] for tool in tools]
        choice = options.get("tool_choice")
        force = names if choice in ("any", "required") else [n for n in names if n == choice]
        output = (options.get("response_format") or {}).get("json_schema", {}).get("schema")
        return Request(turns, tools, output, tuple(force), self.max_tokens)

    def _next(self, request: Request) -> Any:
        replies, number = self._replies, len(self.requests)
        self.requests.append(request)
        if not callable(replies) and number >= len(replies):
            raise ScriptExhausted(
                f"{_size(replies)}, but the model got request {number + 1}, "
                f"which ends: {as_text(request.messages[-1].get('content'))[-300:]}"
            )
        reply = replies if callable(replies) else replies[number]
        if not callable(reply):
            return reply
        try:
            return reply(list(request.messages))
        except AssertionError as error:
            raise ScriptExhausted(f"The script failed on request {number + 1}: {error}") from error


def _size(replies: Sequence[Any]) -> str:
    return f"The script has {count(len(replies), 'reply', 'replies')}"


def _result(reply: Any, request: Request) -> ChatResult:
    if isinstance(reply, BaseException):
        raise reply
    if isinstance(reply, AIMessage):
        return ChatResult(generations=[ChatGeneration(message=reply)])
    if isinstance(reply, ToolCall):
        reply = [reply]
    if isinstance(reply, list | tuple) and reply and all(isinstance(c, ToolCall) for c in reply):
        reply = Reply(calls=with_ids(list(reply), request))
    if not isinstance(reply, Reply):
        reply = Reply(as_text(reply))
    return ChatResult(generations=[ChatGeneration(message=as_ai_message(reply))])
