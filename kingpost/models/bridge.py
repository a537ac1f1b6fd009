"""Chat completions from any LangChain chat model."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, convert_to_messages
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import Runnable
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tracers._streaming import _StreamingCallbackHandler

from kingpost.core.chat import ChatMessage
from kingpost.core.jsonish import as_text
from kingpost.models.model import LIMIT_FIELDS
from kingpost.models.replies import Completion, parsed

_FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")


def listeners() -> Sequence[object]:
    """The callback handlers of the graph or chain that this code runs inside."""
    callbacks = (var_child_runnable_config.get() or {}).get("callbacks")
    if callbacks is None:
        return ()
    return callbacks if isinstance(callbacks, list) else callbacks.inheritable_handlers


def tokens_wanted() -> bool:
    """Whether a listener asks for tokens, as LangGraph's `stream_mode="messages"` does."""
    return any(isinstance(handler, _StreamingCallbackHandler) for handler in listeners())


def has_tools(chat: BaseChatModel) -> bool:
    """Whether a model's class can be given tools at all."""
    return type(chat).bind_tools is not BaseChatModel.bind_tools


def has_schemas(chat: BaseChatModel) -> bool:
    """Whether a model's class takes an OpenAI `response_format`."""
    return "response_format" in inspect.signature(chat.bind_tools).parameters


def to_langchain(messages: Sequence[ChatMessage]) -> list[BaseMessage]:
    """LangChain messages, in which a call with broken arguments is an invalid call."""
    return [
        to_ai_message(message) if message.get("tool_calls") else convert_to_messages([message])[0]
        for message in messages
    ]


def to_ai_message(message: ChatMessage, **fields: Any) -> AIMessage:
    """An assistant's turn for LangChain, with the calls' raw text kept beside the parsed ones."""
    valid, invalid = [], []
    for call in message.get("tool_calls") or ():
        function = call.get("function") or {}
        text = as_text(function.get("arguments") or "{}")
        named = {"id": call.get("id"), "name": function.get("name") or ""}
        if isinstance(arguments := parsed(text), dict):
            valid.append({**named, "args": arguments})
        else:
            invalid.append({**named, "args": text, "error": "The arguments are not valid JSON."})
    return AIMessage(
        message.get("content") or "",
        tool_calls=valid,
        invalid_tool_calls=invalid,
        additional_kwargs={k: v for k, v in message.items() if v and k not in ("role", "content")},
        **fields,
    )


async def ask(
    chat: BaseChatModel, body: dict[str, Any], on_token: Callable[[str], None] | None
) -> Completion:
    """Put an OpenAI request body to a LangChain model."""
    runnable = _bound(chat, body)
    messages = to_langchain(body["messages"])
    if not (on_token or tokens_wanted() or getattr(chat, "streaming", False)):
        return _completion(await runnable.ainvoke(messages))
    # `ainvoke` would stream too, but would then complete cut-off arguments and drop their text.
    chunks = []
    async for chunk in runnable.astream(messages):
        chunks.append(chunk)
        if on_token and chunk.text:
            on_token(str(chunk.text))
    if len(chunks) == 1:
        return _completion(chunks[0])
    return _completion(add_ai_message_chunks(*cast(list[AIMessageChunk], chunks)))


def _bound(chat: BaseChatModel, body: dict[str, Any]) -> Runnable[Any, AIMessage]:
    options = {key: value for key, value in body.items() if key not in ("model", "messages")}
    fields = type(chat).model_fields
    # Each integration passes unknown arguments to its provider, so settings go in as fields.
    settings = {"temperature": options.pop("temperature", None)}
    limit = max(options.pop(name, 0) for name in LIMIT_FIELDS) or None
    settings |= dict.fromkeys(LIMIT_FIELDS, limit)
    for name in ("model_kwargs", "extra_body"):
        own = getattr(chat, name, None) or {}
        settings[name] = {k: limit if k in LIMIT_FIELDS else v for k, v in own.items()} or None
    if "extra_body" in fields and "response_format" in options:
        # Given as an argument, it selects the OpenAI client's parser, which wants strict tools.
        own = settings["extra_body"] or {}
        settings["extra_body"] = {**own, "response_format": options.pop("response_format")}
    if update := {k: v for k, v in settings.items() if v is not None and k in fields}:
        chat = chat.model_copy(update=update)
    if "tools" not in options:
        return chat.bind(**options) if options else chat
    if choice := options.get("tool_choice"):
        options["tool_choice"] = "any" if choice == "required" else choice["function"]["name"]
    return chat.bind_tools(options.pop("tools"), **options)


def _completion(message: AIMessage) -> Completion:
    extra = message.additional_kwargs
    if isinstance(message, AIMessageChunk):
        seen: list[Any] = [*message.tool_call_chunks]
    else:
        seen = [] if extra.get("tool_calls") else [*message.tool_calls, *message.invalid_tool_calls]
    calls = [
        {"id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
        for call in seen
    ]
    metadata = message.response_metadata
    counts: Any = message.usage_metadata or {}
    turn = {**extra, "content": str(message.text), "tool_calls": calls or extra.get("tool_calls")}
    finish = next((metadata[key] for key in _FINISH_KEYS if metadata.get(key)), None)
    return {
        "choices": [{"message": turn, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": counts.get("input_tokens"),
            "completion_tokens": counts.get("output_tokens"),
        },
    }
