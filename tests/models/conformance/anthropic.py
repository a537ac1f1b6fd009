"""Anthropic's Messages API, with thinking on."""

import json

from aiohttp import web

from tests.models.conformance.mock import CACHED, PROMPT, WRITTEN, events, halves, learned


def refuse(complaint):
    error = {"type": "invalid_request_error", "message": complaint}
    return web.json_response({"type": "error", "error": error}, status=400)


def answer(turn, body, streamed):
    thought = {"type": "thinking", "thinking": "Let me see.", "signature": turn.signature}
    if turn.name:
        block = {"type": "tool_use", "id": turn.id, "name": turn.name, "input": turn.arguments}
        start, text = {**block, "input": {}}, json.dumps(turn.arguments)
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in halves(text)]
    else:
        block, start = {"type": "text", "text": turn.text}, {"type": "text", "text": ""}
        deltas = [{"type": "text_delta", "text": half} for half in halves(turn.text)]
    cached = CACHED if "cache_control" in json.dumps(body) else 0
    usage = {"input_tokens": PROMPT - cached, "cache_read_input_tokens": cached}
    usage["output_tokens"] = WRITTEN
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
    stop = {"stop_reason": "tool_use" if turn.name else "end_turn", "stop_sequence": None}
    if not streamed:
        return web.json_response({**head, **stop, "content": [thought, block], "usage": usage})
    thinking = [{"type": "thinking_delta", "thinking": half} for half in halves("Let me see.")]
    thinking.append({"type": "signature_delta", "signature": turn.signature})
    blocks = [({**thought, "thinking": "", "signature": ""}, thinking), (start, deltas)]
    chunks = [{"type": "message_start", "message": {**head, "content": [], "usage": usage}}]
    for index, (opening, pieces) in enumerate(blocks):
        chunks.append({"type": "content_block_start", "index": index, "content_block": opening})
        chunks += [{"type": "content_block_delta", "index": index, "delta": d} for d in pieces]
        chunks.append({"type": "content_block_stop", "index": index})
    chunks += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return events(chunks, named=True)


def _blocks(body, kind):
    listed = [m["content"] for m in body["messages"] if isinstance(m["content"], list)]
    return [block for content in listed for block in content if block["type"] == kind]


def calls_are_answered(body):
    """anthropic/types/tool_result_block_param.py, in Anthropic's client."""
    made = [(block["id"], bool(block["input"])) for block in _blocks(body, "tool_use")]
    if made != [(block["tool_use_id"], True) for block in _blocks(body, "tool_result")]:
        return "`tool_use` blocks were found without `tool_result` blocks immediately after"


def thinking_is_unchanged(body):
    """anthropic/types/thinking_block_param.py, in Anthropic's client."""
    for block in _blocks(body, "thinking"):
        whole = block.keys() == {"type", "thinking", "signature"} and block["signature"]
        if not whole or block["thinking"] != "Let me see.":
            return "Invalid `signature` in `thinking` block"


def default_temperature(body):
    """github.com/earendil-works/pi/pull/7961"""
    if body.get("temperature", 1) != 1:
        return "`temperature` is deprecated for this model."


@learned
def no_forcing_while_thinking(body):
    """github.com/mastra-ai/mastra/issues/7507"""
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        return "Thinking may not be enabled when tool_choice forces tool use."


RULES = [calls_are_answered, thinking_is_unchanged, default_temperature, no_forcing_while_thinking]
