"""OpenAI's chat completions, with the rules of the providers that speak it."""

import json
import re
from itertools import pairwise

from aiohttp import web

from tests.models.conformance.mock import CACHED, PROMPT, WRITTEN, events, halves, learned


def refuse(complaint):
    error = {"message": complaint, "type": "invalid_request_error", "code": 400}
    return web.json_response({"error": error}, status=400)


def answer(turn, body, streamed, thinks=None, cost=None):
    """`thinks` names where the provider puts what it wants back."""
    thought, call = {}, {"index": 0, "id": turn.id, "type": "function"}
    if thinks == "extra_content":
        call[thinks] = {"google": {"thought_signature": turn.signature}}
    elif thinks == "reasoning_details":
        thought[thinks] = [{"type": "reasoning.encrypted", "data": turn.signature, "index": 0}]
    elif thinks:
        thought[thinks] = turn.signature
    usage = {
        "prompt_tokens": PROMPT,
        "completion_tokens": WRITTEN,
        "total_tokens": PROMPT + WRITTEN,
    }
    usage |= {"prompt_tokens_details": {"cached_tokens": CACHED}} | ({"cost": cost} if cost else {})
    head = {"id": "c", "created": 1, "model": body["model"], "system_fingerprint": "f"}
    finish, arguments = "tool_calls" if turn.name else "stop", json.dumps(turn.arguments)
    function = {"name": turn.name, "arguments": arguments}
    calls = {"tool_calls": [{**call, "function": function}]} if turn.name else {}
    if not streamed:
        message = {"role": "assistant", "content": turn.text, **thought, **calls}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return web.json_response(
            {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
        )
    deltas = [{"role": "assistant", **thought}, *({"content": h} for h in halves(turn.text)), calls]
    head["object"] = "chat.completion.chunk"
    chunks = [
        {**head, "choices": [{"index": 0, "delta": d, "finish_reason": None}]} for d in deltas
    ]
    last = {"index": 0, "delta": {"content": ""}, "finish_reason": finish}
    chunks.append({**head, "choices": [last], "usage": usage, "x_groq": {"usage": usage}})
    return events(chunks, end="data: [DONE]\n\n")


def _calling(body):
    return [message for message in body["messages"] if message.get("tool_calls")]


def _roles(body):
    return [message["role"] for message in body["messages"]]


def _parts(body):
    listed = [m for m in body["messages"] if isinstance(m.get("content"), list)]
    return [(message["role"], part["type"]) for message in listed for part in message["content"]]


def known_fields(body):
    """openai/types/chat/chat_completion_assistant_message_param.py, in the OpenAI client."""
    known = {"role", "content", "name", "refusal", "audio", "tool_calls", "tool_call_id"}
    for unknown in {name for message in body["messages"] for name in message} - known:
        return f"Additional properties are not allowed ('{unknown}' was unexpected)"


def calls_are_answered(body):
    """openai/types/chat/chat_completion_tool_message_param.py, in the OpenAI client."""
    made = [call["id"] for message in _calling(body) for call in message["tool_calls"]]
    if made != [m["tool_call_id"] for m in body["messages"] if m["role"] == "tool"]:
        return "Each of 'tool_calls' needs a tool message that responds to it."


def images_are_the_users(body):
    """openai/types/chat/chat_completion_content_part_param.py, for a user's message."""
    for role, kind in _parts(body):
        if kind != "text" and not (role == "user" and kind in ("image_url", "file")):
            return f"Invalid value: '{kind}' in a {role} message."


def default_temperature(body):
    """github.com/Warma10032/VideoAdGuard/issues/34"""
    if body.get("temperature", 1) != 1:
        return "invalid temperature: only 1 is allowed for this model"


@learned
def tools_need_responses(body):
    """github.com/BerriAI/litellm/pull/34569"""
    if body.get("tools"):
        return "Function tools are not supported in /v1/chat/completions. Use /v1/responses."


def reasoning_comes_back(body):
    """github.com/MoonshotAI/kimi-agent-sdk/issues/169; github.com/qwersyk/Newelle/issues/404"""
    if any("reasoning_content" not in message for message in _calling(body)):
        return "thinking is enabled but reasoning_content is missing in assistant tool call message"


@learned
def no_forcing_while_thinking(body):
    """github.com/cloudwego/eino/issues/994; github.com/can1357/oh-my-pi/issues/1077"""
    if body.get("tool_choice", "auto") != "auto":
        return "The tool_choice parameter does not support being set to required in thinking mode"


def calls_are_signed(body):
    """github.com/securo-finance/securo/issues/884"""
    if any("extra_content" not in message["tool_calls"][0] for message in _calling(body)):
        return "Function call is missing a thought_signature in functionCall parts."


def no_user_after_tool(body):
    """github.com/onyx-dot-app/onyx/issues/6458"""
    if ("tool", "user") in pairwise(_roles(body)):
        return "Unexpected role 'user' after role 'tool'"


def short_call_ids(body):
    """github.com/nearai/ironclaw/issues/1241"""
    for call in [call for message in _calling(body) for call in message["tool_calls"]]:
        if not re.fullmatch("[a-zA-Z0-9]{9}", call["id"]):
            return f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9."


def roles_alternate(body):
    """github.com/vllm-project/vllm/issues/6862"""
    roles = _roles(body)
    if "system" in roles[1:] or any(a == b != "tool" for a, b in pairwise(roles)):
        return "After the optional system message, conversation roles must alternate"


def groq_fields(body):
    """groq/types/chat/chat_completion_assistant_message_param.py, in Groq's client."""
    plain = [{k: v for k, v in m.items() if k != "reasoning"} for m in body["messages"]]
    return known_fields({"messages": plain})


COMMON = [calls_are_answered, images_are_the_users]
