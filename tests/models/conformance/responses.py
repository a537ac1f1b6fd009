"""OpenAI's Responses API."""

import json

from aiohttp import web

from tests.models.conformance import chat
from tests.models.conformance.mock import CACHED, PROMPT, WRITTEN, events, halves

refuse = chat.refuse


def answer(turn, body, streamed):
    thought = {"type": "reasoning", "id": f"rs_{turn.number}", "summary": []}
    if turn.name:
        start = {"type": "function_call", "id": f"fc_{turn.number}", "call_id": turn.id}
        start |= {"name": turn.name, "arguments": ""}
        kind, text = "function_call_arguments", json.dumps(turn.arguments)
        item = {**start, "arguments": text, "status": "completed"}
    else:
        start = {"type": "message", "id": f"msg_{turn.number}", "role": "assistant", "content": []}
        kind, text = "output_text", turn.text
        content = [{"type": kind, "text": text, "annotations": []}]
        item = {**start, "content": content, "status": "completed"}
    usage = {"input_tokens": PROMPT, "output_tokens": WRITTEN, "total_tokens": PROMPT + WRITTEN}
    usage |= {"input_tokens_details": {"cached_tokens": CACHED, "cache_write_tokens": 0}}
    usage |= {"output_tokens_details": {"reasoning_tokens": 9}}
    signed = {**thought, "encrypted_content": turn.signature}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"]}
    head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    whole = {**head, "status": "completed", "output": [signed, item], "usage": usage}
    if not streamed:
        return web.json_response(whole)
    where = {"output_index": 1, "content_index": 0, "item_id": item["id"]}
    chunks = [
        {"type": "response.created", "response": {**head, "status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": thought},
        {"type": "response.output_item.done", "output_index": 0, "item": signed},
        {"type": "response.output_item.added", "output_index": 1, "item": start},
        *({"type": f"response.{kind}.delta", "delta": half, **where} for half in halves(text)),
        {"type": "response.output_item.done", "output_index": 1, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return events(chunks, named=True)


def _ids(body, kind):
    return [item["call_id"] for item in body["input"] if item.get("type") == kind]


def calls_are_answered(body):
    """pydantic-ai's recorded exchanges with the Responses API."""
    if _ids(body, "function_call") != _ids(body, "function_call_output"):
        return "No tool output found for tool call."


def reasoning_is_followed(body):
    """pydantic-ai's recorded exchanges with the Responses API."""
    for item, following in zip(body["input"], [*body["input"][1:], {}], strict=True):
        its_own = following.get("type") == "function_call" or following.get("role") == "assistant"
        if item.get("type") == "reasoning" and not its_own:
            return "Item of type 'reasoning' was provided without its required following item."


def unstored_reasoning_is_whole(body):
    """github.com/vercel/ai/issues/7543"""
    thoughts = [item for item in body["input"] if item.get("type") == "reasoning"]
    if body.get("store") is False and not all(t.get("encrypted_content") for t in thoughts):
        return "Items are not persisted when `store` is set to false."


def known_fields(body):
    """openai/types/responses/response_create_params.py, in the OpenAI client."""
    for name in {"messages", "response_format", "max_tokens", "reasoning_effort"} & body.keys():
        return f"Unknown parameter: '{name}'."


RULES = [calls_are_answered, reasoning_is_followed, unstored_reasoning_is_whole, known_fields]
