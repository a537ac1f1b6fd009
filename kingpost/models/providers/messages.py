"""Messages in the OpenAI chat format, as LangChain messages."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages

from kingpost.core.chat import ChatMessage
from kingpost.core.jsonish import as_text
from kingpost.models.providers.replies import parsed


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
