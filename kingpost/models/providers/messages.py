"""Between LangChain's messages and the OpenAI chat format."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    BaseMessage,
    convert_to_messages,
    convert_to_openai_data_block,
    is_data_content_block,
)

from kingpost.core.chat import ChatMessage, Reply
from kingpost.core.jsonish import as_text, parsed
from kingpost.models.providers.replies import Completion

_FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")
_READ_ON_THE_WAY_BACK = ("model_provider", "model_name", "output_version")
_IN_THE_REPLY_ITSELF = ("tool_calls", "function_call", "parsed", "refusal")


def to_langchain(messages: Sequence[ChatMessage]) -> list[BaseMessage]:
    """LangChain messages, in which a call with broken arguments is an invalid call."""
    return [
        to_ai_message(m) if m["role"] == "assistant" else convert_to_messages([m])[0]
        for m in messages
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
    extra = {k: v for k, v in message.items() if v and k not in ("role", "content")}
    fields.setdefault("response_metadata", extra.pop("response_metadata", {}))
    content = message.get("content") or ""
    return AIMessage(
        content, tool_calls=valid, invalid_tool_calls=invalid, additional_kwargs=extra, **fields
    )


def as_ai_message(reply: Reply) -> AIMessage:
    """A reply as a LangChain chat model gives it."""
    usage, finish = reply.usage, reply.finish.replace("filter", "content_filter")
    named = {"model_name": reply.model} if reply.model else {}
    counts = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
    return to_ai_message(
        reply.message(),
        response_metadata={"finish_reason": finish, **named},
        usage_metadata={**counts, "total_tokens": usage.tokens} if usage.tokens else None,
    )


def to_openai(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """The messages with LangChain's image and file blocks written as OpenAI's."""
    return [
        {**m, "content": [*map(_openai_part, m["content"])]}
        if isinstance(m.get("content"), list)
        else {name: value for name, value in m.items() if name != "response_metadata"}
        if "response_metadata" in m
        else m
        for m in messages
    ]


def to_completion(message: AIMessage) -> Completion:
    """A LangChain model's reply, whole or joined from chunks, with its arguments as they came."""
    extra, metadata = message.additional_kwargs, message.response_metadata
    blocks = [block for block in message.content if isinstance(block, dict)]
    if isinstance(message, AIMessageChunk) and message.tool_call_chunks:
        seen: list[Any] = [*message.tool_call_chunks]
    else:
        seen = [] if extra.get("tool_calls") else [*message.tool_calls, *message.invalid_tool_calls]
    calls = [
        {"id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
        for call in seen
    ]
    turn = {
        "content": message.content,
        "tool_calls": calls or extra.get("tool_calls"),
        "refusal": extra.get("refusal") or "".join(b.get("refusal") or "" for b in blocks),
        "langchain": {
            k: v for k, v in extra.items() if k not in _IN_THE_REPLY_ITSELF and v is not None
        },
        "response_metadata": {k: metadata[k] for k in _READ_ON_THE_WAY_BACK if k in metadata},
    }
    choice = {"message": turn, "finish_reason": finish_reason(metadata)}
    return {"choices": [choice], "usage": _usage(message)}


def finish_reason(metadata: dict[str, Any]) -> Any:
    """Why a reply ended, wherever its provider says so in the response's metadata."""
    if (metadata.get("prompt_feedback") or {}).get("block_reason"):
        return "content_filter"
    return (metadata.get("incomplete_details") or {}).get("reason") or next(
        (metadata[key] for key in _FINISH_KEYS if metadata.get(key)), None
    )


def _usage(message: AIMessage) -> dict[str, Any]:
    counts: Any = message.usage_metadata or {}
    of_prompt, of_reply = (counts.get(f"{side}_token_details", {}) for side in ("input", "output"))
    metadata = message.response_metadata
    reported = {**(metadata.get("token_usage") or {}), **metadata}

    def total(details: dict[str, int], *endings: str) -> int:
        # Names have prefixes for OpenAI's service tiers and Anthropic's cache lifetimes.
        return sum(n or 0 for name, n in details.items() if name.endswith(endings))

    written = of_prompt.get("cache_creation") or total(of_prompt, "cache_creation", "_input_tokens")
    return {
        **{name: reported.get(name) for name in ("cost", "cost_details", "is_byok")},
        "prompt_tokens": counts.get("input_tokens"),
        "completion_tokens": counts.get("output_tokens"),
        "total_tokens": counts.get("total_tokens"),
        "prompt_tokens_details": {
            "cached_tokens": total(of_prompt, "cache_read"),
            "cache_write_tokens": written,
        },
        "completion_tokens_details": {"reasoning_tokens": total(of_reply, "reasoning")},
    }


def _openai_part(part: Any) -> Any:
    is_file = isinstance(part, dict) and is_data_content_block(part)
    return convert_to_openai_data_block(part) if is_file else part
