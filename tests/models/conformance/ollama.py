"""Ollama's own API."""

import json

from aiohttp import web

from tests.models.conformance.mock import PROMPT, WRITTEN, halves


def refuse(complaint):
    return web.json_response({"error": complaint}, status=400)


def answer(turn, body, streamed):
    calls = [{"function": {"name": turn.name, "arguments": turn.arguments}}] if turn.name else []
    messages = [{"content": half} for half in halves(turn.text)] + [{"tool_calls": calls}]
    lines = [
        {"model": body["model"], "message": {"role": "assistant", "content": "", **message}}
        for message in [*messages, {}]
    ]
    lines[-1] |= {"done": True, "done_reason": "stop"}
    lines[-1] |= {"prompt_eval_count": PROMPT, "eval_count": WRITTEN}
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return web.Response(text=text, content_type="application/x-ndjson")


def text_and_objects(body):
    """`Message` in ollama/_types.py, in Ollama's client."""
    for message in body["messages"]:
        arguments = [call["function"]["arguments"] for call in message.get("tool_calls") or ()]
        if isinstance(message.get("content"), list) or any(isinstance(a, str) for a in arguments):
            return "json: cannot unmarshal into Go struct field ChatRequest.messages"


RULES = [text_and_objects]
