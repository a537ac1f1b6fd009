"""`ctx.chat_model`: a LangChain chat model whose calls are a step's, and so in its journal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult, LLMResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field, SkipValidation

from kingpost.core.chat import ChatMessage, Reply, Request
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, plain
from kingpost.core.signals import Diverged, Pause, Stop
from kingpost.models.providers.messages import as_ai_message

_EXTRA = "kingpost"
"""The key of `additional_kwargs` for what a provider wants back, such as signed reasoning."""


class _Carrier(Exception):
    """Takes a way out of the step through `agenerate`, which passes on only an `Exception`."""


class StepChatModel(BaseChatModel):
    """It streams a reply as one piece, since none is given out before it is in the journal."""

    replier: SkipValidation[Any] = Field(exclude=True, repr=False)
    cache: bool = False

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools], **options)

    @property
    def _llm_type(self) -> str:
        return "kingpost"

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        return _result(self.replier.reply(_request(messages, stop=stop, **options), messages))

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        request = _request(messages, stop=stop, **options)
        try:
            return _result(await self.replier.areply(request, messages))
        except (Pause, Stop, Diverged) as signal:
            raise _Carrier(signal) from None

    async def agenerate(self, *args: Any, **options: Any) -> LLMResult:
        try:
            return await super().agenerate(*args, **options)
        except _Carrier as carrier:
            raise carrier.args[0] from None


def _request(
    messages: Sequence[BaseMessage],
    tools: Sequence[Json] = (),
    tool_choice: Any = None,
    response_format: Json | None = None,
    **others: Any,
) -> Request:
    for name in (name for name, value in others.items() if value is not None):
        raise KingpostError(
            f'ctx.chat_model takes no "{name}". Set it on the Model of the worker or the team.'
        )
    names = [tool.get("function", {}).get("name") for tool in tools]
    if None in names:
        raise KingpostError(
            "ctx.chat_model takes functions as tools, and none of a provider's own."
        )
    choice = tool_choice["function"]["name"] if isinstance(tool_choice, dict) else tool_choice
    force = names if choice in ("any", "required", True) else [n for n in names if n == choice]
    output = response_format and response_format.get("json_schema", {}).get("schema")
    turns = plain([_turn(message) for message in messages])
    return Request(_without_restarts(turns), () if choice == "none" else tools, output, force)


def _turn(message: BaseMessage) -> ChatMessage:
    turn: ChatMessage = convert_to_openai_messages(message)
    if turn["role"] == "tool":
        turn.pop("name", None)
    return turn | message.additional_kwargs.get(_EXTRA, {})  # type: ignore[no-any-return]


def _without_restarts(turns: list[ChatMessage]) -> list[ChatMessage]:
    """A checkpointer that outlives a pause keeps the turn that the pause cut short, and is then
    given its input again. Without that turn, the conversation is the one in the journal."""
    kept: list[ChatMessage] = []
    for turn in turns:
        if turn["role"] == "user" and kept and kept[-1].get("tool_calls") and turn in kept:
            del kept[len(kept) - 1 - kept[::-1].index(turn) :]
        kept.append(turn)
    return kept


def _result(reply: Reply) -> ChatResult:
    message = as_ai_message(replace(reply, extra={}))
    message.additional_kwargs = {_EXTRA: reply.extra} if reply.extra else {}
    return ChatResult(generations=[ChatGeneration(message=message)])
