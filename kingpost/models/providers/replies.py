"""From a server's chat completion to a `Reply`, whatever that server's habits."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from kingpost.core.chat import Finish, Reply, Request, ToolCall
from kingpost.core.jsonish import as_text, digest, parsed
from kingpost.models.providers import own_turn, usage

Completion = dict[str, Any]
"""A chat completion in the OpenAI format."""

_FINISHES: dict[str, Finish] = {
    "length": "length",
    "max_tokens": "length",
    "max_output_tokens": "length",
    "model_length": "length",
    "model_context_window_exceeded": "length",
    "incomplete": "length",
    "pause_turn": "length",
    "content_filter": "filter",
    "content_filtered": "filter",
    "guardrail_intervened": "filter",
    "safety": "filter",
    "sensitive": "filter",
    "recitation": "filter",
    "prohibited_content": "filter",
    "blocklist": "filter",
    "spii": "filter",
    "image_safety": "filter",
    "refusal": "refusal",
}
BROKEN_OFF = ("error", "failed", "insufficient_system_resource", "network_error")
"""Finish reasons of a reply that the server could not complete."""
CALL_MARK = re.compile(r"<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>")
_CALL_NAME = re.compile(r'"name"\s*:\s*"([^"]{1,128})"')


def is_whole(finish_reason: Any) -> bool:
    """Whether a reply that ended for this reason is all that the model meant to say."""
    return str(finish_reason).lower() not in (*_FINISHES, *BROKEN_OFF)


def read(completion: Completion, request: Request, origin: str) -> Reply:
    """The reply in a completion from `origin`. Argument text is kept as it came, however broken."""
    choice = completion["choices"][0]
    message, reason = choice["message"], str(choice.get("finish_reason")).lower()
    text, finish = text_of(message.get("content")), _FINISHES.get(reason, "stop")
    if message.get("refusal"):
        text, finish = as_text(message["refusal"]), "refusal"
    calls = [_call(call) for call in message.get("tool_calls") or ()]
    thought = as_text(message.get("reasoning_content") or "")
    written = "".join([text, thought, *(call.name + call.arguments for call in calls)])
    used = usage.read(completion.get("usage") or {}, request, written)
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2].lstrip()
    if request.tools and not calls and finish in ("stop", "length"):
        text, calls = lift(text, {tool["function"]["name"] for tool in request.tools})
        if not calls and "malformed" in reason:  # Gemini and Bedrock withhold such a call.
            calls = [ToolCall("", request.tools[0]["function"]["name"], reason)]
    calls = with_ids(calls, request)
    extra = own_turn.keep(message, [call.id for call in calls], origin, used.output_tokens)
    return Reply(text, calls, finish, used, extra=extra)


def with_ids(calls: list[ToolCall], request: Request) -> list[ToolCall]:
    """The calls, each with an id that nothing else in the conversation has."""
    if not calls:
        return calls
    taken = {call["id"] for m in request.messages for call in m.get("tool_calls") or ()}
    named: list[ToolCall] = []
    for call in calls:
        call_id = call.id
        while not call_id or call_id in taken:
            # Nine letters and digits is the one form that Mistral's templates accept.
            call_id = digest(call_id, len(request.messages), len(named), call.name)[:9]
        taken.add(call_id)
        named.append(call if call_id == call.id else ToolCall(call_id, call.name, call.arguments))
    return named


def lift(text: str, tools: Collection[str]) -> tuple[str, list[ToolCall]]:
    """Take out the calls that a local server left in the text.

    Only a call marker, or a reply that is nothing but calls of offered tools, counts: a call that
    the model merely quotes in a sentence must not run.
    """
    before, *marked = CALL_MARK.split(text)
    if marked and (not before.strip() or before.rstrip(" ").endswith("\n")):
        calls = [call for part in marked for call in _marked_calls(part)]
        if calls:
            return before.strip(), calls
    bare = unfenced(text)
    if bare.startswith(("{", "[")):
        calls = _written_calls(parsed(bare))
        if calls and all(call.name in tools for call in calls):
            return "", calls
    return text, []


def unfenced(text: str) -> str:
    """The text without a Markdown code fence around the whole of it."""
    text = text.strip()
    if text.startswith("```") and text.endswith("```"):
        return text[3:-3].removeprefix("json").strip()
    return text


def broken_call(text: str, name: re.Pattern[str] = _CALL_NAME) -> Iterator[ToolCall]:
    """A call whose JSON does not parse, kept broken so that it is corrected and never run."""
    if found := name.search(text):
        yield ToolCall("", found[1], text)


def _marked_calls(part: str) -> list[ToolCall]:
    inside = part.partition("</tool_call>")[0].strip()
    value = parsed(inside)
    return list(broken_call(inside)) if value is None else _written_calls(value)


def _written_calls(value: Any) -> list[ToolCall]:
    calls = []
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict) or not isinstance(item.get("name"), str):
            return []
        arguments = item.get("arguments", item.get("parameters"))
        if arguments is None:
            return []
        calls.append(ToolCall("", item["name"], as_text(arguments)))
    return calls


def _call(call: dict[str, Any]) -> ToolCall:
    function = call.get("function") or {}
    arguments = function.get("arguments")
    text = "" if arguments is None else as_text(arguments)
    return ToolCall(str(call.get("id") or ""), str(function.get("name") or ""), text)


def text_of(content: Any) -> str:
    """A message's text, whether it comes whole or in parts."""
    if isinstance(content, list):
        return "".join(
            part if isinstance(part, str) else part["text"]
            for part in content
            if isinstance(part, str) or part.get("type") == "text"
        )
    return "" if content is None else as_text(content)
