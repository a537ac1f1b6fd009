"""A provider's own form of a turn: thinking blocks, signatures, reasoning items and the like.

It is kept inside the assistant's message, under `PROVIDER_TURN`, and goes back to that provider
alone. A call's arguments are not kept in it, so the message's own calls stay the only copy.
"""

import base64
import json
from typing import Any

from pydantic_core import to_jsonable_python

from kingpost.core.chat import PROVIDER_TURN, ChatMessage
from kingpost.core.jsonish import parsed

_FIELDS = ("reasoning_content", "reasoning_details", "reasoning", "extra_content")
_ARGUMENTS = {"tool_use": "input", "function_call": "arguments", "tool_call": "args"}
"""Kinds of content block that hold a call, and where each has its arguments."""
_BYTES = "$base64"


def keep(message: ChatMessage, ids: list[str], provider: str, tokens: int) -> dict[str, Any]:
    """What a reply's message has beyond its text and calls, whose final ids are `ids`.

    A LangChain model's further fields come under "langchain". `tokens` is the reply's length.
    """
    fields = {name: message[name] for name in _FIELDS if message.get(name) is not None}
    if "reasoning_details" in fields or "reasoning_content" in fields:
        fields.pop("reasoning", None)  # The same words again.
    calls = zip(ids, message.get("tool_calls") or (), strict=False)
    turn = {
        "fields": fields | message.get("langchain", {}),
        "calls": {id: call["extra_content"] for id, call in calls if call.get("extra_content")},
        "blocks": _blocks(message.get("content")),
    }
    if not (turn := {name: part for name, part in turn.items() if part}):
        return {}
    if metadata := message.get("response_metadata"):
        turn["fields"] = {**turn.get("fields", {}), "response_metadata": metadata}
    stored = json.loads(json.dumps(turn, default=_encoded))
    return {PROVIDER_TURN: {"provider": provider, "tokens": tokens, **stored}}


def restore(message: ChatMessage, provider: str) -> ChatMessage:
    """The message as `provider` wrote it, or the plain message if another did."""
    if (turn := message.get(PROVIDER_TURN)) is None:
        return message
    message = {name: value for name, value in message.items() if name != PROVIDER_TURN}
    if turn.get("provider") != provider:
        return message
    turn = json.loads(json.dumps(turn), object_hook=_decoded)
    if (extras := turn.get("calls")) and message.get("tool_calls"):
        message["tool_calls"] = [
            {**call, "extra_content": extras[call["id"]]} if call["id"] in extras else call
            for call in message["tool_calls"]
        ]
    if blocks := turn.get("blocks"):
        message["content"] = _matching(blocks, message) or message["content"]
    return {**message, **turn.get("fields", {})}


def _blocks(content: Any) -> list[dict[str, Any]]:
    """Content blocks without their calls' arguments, or none if they are only plain text."""
    if not isinstance(content, list):
        return []
    blocks = [{"type": "text", "text": b} if isinstance(b, str) else b for b in content if b]
    if all(block.keys() <= {"type", "text", "index"} for block in blocks):
        return []
    for at, block in enumerate(blocks):
        if field := _ARGUMENTS.get(block.get("type", "")):
            blocks[at] = {k: v for k, v in block.items() if k not in (field, "partial_json")}
    return blocks


def _matching(blocks: list[dict[str, Any]], message: ChatMessage) -> list[dict[str, Any]]:
    """The blocks, with the text and calls of the message, which may have been changed since."""
    calls = {call["id"]: call["function"]["arguments"] for call in message.get("tool_calls") or ()}
    text = message.get("content") or ""
    same = text == "".join(block["text"] for block in blocks if block.get("type") == "text")
    kept = []
    for block in blocks:
        if field := _ARGUMENTS.get(block.get("type", "")):
            if (arguments := calls.get(block.get("call_id") or block.get("id"))) is not None:
                value = arguments if field == "arguments" else parsed(arguments)
                kept.append({**block, field: value})
        elif block.get("type") != "text" or same:
            kept.append(block)
        elif text:
            kept.append({**block, "text": text})
            text = ""
    return kept


def _encoded(value: Any) -> Any:
    if isinstance(value, bytes):  # Bedrock's redacted reasoning
        return {_BYTES: base64.b64encode(value).decode()}
    return to_jsonable_python(value, serialize_unknown=True)


def _decoded(value: dict[str, Any]) -> Any:
    return base64.b64decode(value[_BYTES]) if _BYTES in value else value
