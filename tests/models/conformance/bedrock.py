"""Bedrock's Converse API, serving Claude with thinking on."""

import json
import struct
import zlib
from itertools import pairwise

from aiohttp import web

from tests.models.conformance.mock import CACHED, PROMPT, WRITTEN, halves


def refuse(complaint):
    headers = {"x-amzn-ErrorType": "ValidationException"}
    return web.json_response({"message": complaint}, status=400, headers=headers)


def answer(turn, body, streamed):
    cached = CACHED if "cachePoint" in json.dumps(body) else 0
    usage = {"inputTokens": PROMPT - cached, "cacheReadInputTokens": cached}
    usage |= {"outputTokens": WRITTEN, "totalTokens": PROMPT + WRITTEN}
    about = {"usage": usage, "metrics": {"latencyMs": 1}}
    stop = {"stopReason": "tool_use" if turn.name else "end_turn"}
    call = {"toolUseId": turn.id, "name": turn.name}
    if not streamed:
        thought = {"reasoningText": {"text": "Let me see.", "signature": turn.signature}}
        said = {"toolUse": {**call, "input": turn.arguments}} if turn.name else {"text": turn.text}
        message = {"role": "assistant", "content": [{"reasoningContent": thought}, said]}
        return web.json_response({"output": {"message": message}, **stop, **about})
    first, second = {"contentBlockIndex": 0}, {"contentBlockIndex": 1}
    frames = [("messageStart", {"role": "assistant"})]
    for piece in ({"text": "Let me see."}, {"signature": turn.signature}):
        frames.append(("contentBlockDelta", {**first, "delta": {"reasoningContent": piece}}))
    frames.append(("contentBlockStop", first))
    if turn.name:
        frames.append(("contentBlockStart", {**second, "start": {"toolUse": call}}))
        deltas = [{"toolUse": {"input": half}} for half in halves(json.dumps(turn.arguments))]
    else:
        deltas = [{"text": half} for half in halves(turn.text)]
    frames += [("contentBlockDelta", {**second, "delta": delta}) for delta in deltas]
    frames += [("contentBlockStop", second), ("messageStop", stop), ("metadata", about)]
    content = b"".join(_frame(*frame) for frame in frames)
    return web.Response(body=content, content_type="application/vnd.amazon.eventstream")


def _frame(kind, event):
    """One message of an event stream, as botocore/eventstream.py reads it."""
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in [(b":message-type", b"event"), (b":event-type", kind.encode())]
    )
    payload = json.dumps(event).encode()
    lengths = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


def history_needs_its_tools(body):
    """github.com/langgenius/dify/issues/16421"""
    if "toolUse" in json.dumps(body["messages"]) and "toolConfig" not in body:
        return "The toolConfig field must be defined when using toolUse and toolResult blocks."


def roles_alternate(body):
    """`_messages_to_bedrock` in langchain_aws/chat_models/bedrock_converse.py merges for this."""
    roles = ["assistant", *(message["role"] for message in body["messages"])]
    if any(one == other for one, other in pairwise(roles)):
        return "A conversation must alternate between user and assistant roles."


def no_forcing_while_thinking(body):
    """github.com/mastra-ai/mastra/issues/7507"""
    if body.get("toolConfig", {}).get("toolChoice", {}).keys() & {"any", "tool"}:
        return "Thinking may not be enabled when tool_choice forces tool use."


RULES = [history_needs_its_tools, roles_alternate, no_forcing_while_thinking]
