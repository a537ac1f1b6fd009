"""What one server accepts, and the request body that follows from it. Pure rules."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from kingpost.core.chat import Reply, Request
from kingpost.core.jsonish import dumps
from kingpost.models.model import LIMIT_FIELDS, Model
from kingpost.models.providers import schema_calls
from kingpost.models.providers.replies import parsed
from kingpost.models.tokens import count_messages, count_tokens

_NO_TOOLS = re.compile(
    r"(not|n't) support (tool|function)|support tool use|enable-auto-tool-choice|--jinja"
    r"|(tools?|tool[ _](calling|use)|function[ _]call(ing|s)?)\W{1,3}(is |are )?(not |un)supported"
    r"|(unsupported|unknown|unrecognized)[a-z ]{0,30}\W{1,4}tools\b(?![.\[])"
)
_FORMAT = re.compile(r"response[_ ]format|json[_ ]schema|json_object|json mode|grammar|structured")
_LIMIT_TOO_HIGH = re.compile(
    r"max_?(completion_?|output_?|new_?)?tokens.{0,80}"
    r"(too large|at most|<=|less than|exceed|range|maximum|> \d)|in the completion|maximum tokens"
)
_THIS_SCHEMA = re.compile(r"invalid (json )?schema|grammar")


@dataclass(frozen=True, slots=True)
class Dialect:
    """A server's abilities, taken for granted until it shows otherwise.

    `mixes` says that tools still work beside a `response_format`. Most local servers accept both,
    but hold the reply to the format, so that no tool is ever called.
    """

    tools: bool = True
    forces: bool = True
    formats: Literal["json_schema", "json_object", "none"] = "json_schema"
    mixes: bool = False
    limit_field: str = "max_tokens"
    temperature: bool = True
    stream_usage: bool = True
    reasoning: bool = True

    def by_schema(self, request: Request) -> bool:
        """Whether this turn's action is chosen under a JSON schema instead of as a tool call."""
        return not self.tools or bool(request.force and not self.forces)


def body(model: Model, request: Request, dialect: Dialect) -> dict[str, Any]:
    """The request in the OpenAI format, with no field that is not needed."""
    described = False
    if dialect.by_schema(request):
        described = bool(request.tools)
        request = schema_calls.translate(request)
    messages = request.messages
    if not dialect.reasoning:
        messages = [{k: v for k, v in m.items() if not k.startswith("reasoning")} for m in messages]
    fields: dict[str, Any] = {}
    if request.tools:
        fields["tools"] = request.tools
    if len(request.force) == 1:
        fields["tool_choice"] = {"type": "function", "function": {"name": request.force[0]}}
    elif request.force:
        fields["tools"] = [t for t in request.tools if t["function"]["name"] in request.force]
        fields["tool_choice"] = "required"
    if request.output is not None:
        formats = dialect.formats if dialect.mixes or not request.tools else "none"
        if formats == "json_schema":
            schema = {"name": "answer", "schema": request.output}
            fields["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif formats == "json_object":
            fields["response_format"] = {"type": "json_object"}
        if formats != "json_schema" and not described:
            ask = f"Give your final answer as JSON alone, in this schema: {dumps(request.output)}"
            messages = schema_calls.instruct(messages, ask)
    if limits := [limit for limit in (request.max_tokens, model.max_tokens) if limit]:
        fields[dialect.limit_field] = min(limits)
    temperature = request.temperature if model.temperature is None else model.temperature
    if temperature is not None and dialect.temperature:
        fields["temperature"] = temperature
    options = {name: value for name, value in model.options.items() if name not in LIMIT_FIELDS}
    return {"messages": messages, **fields, **options}


def after_rejection(
    dialect: Dialect, model: Model, sent: dict[str, Any], complaint: str
) -> Dialect | None:
    """The dialect to try next, if a server's complaint names something that can be left out."""
    said = complaint.lower()
    if "tools" in sent and model.tool_calling == "auto" and lacks_tools(said):
        forced_only = "tool_choice" in sent and "tool_choice" in said
        return replace(dialect, forces=False) if forced_only else replace(dialect, tools=False)
    if "tool_choice" in sent and re.search(r"tool[_ ]choice", said):
        return replace(dialect, forces=False)
    if "response_format" in sent and _FORMAT.search(said):
        return replace(
            dialect, formats="json_object" if dialect.formats == "json_schema" else "none"
        )
    if "max_tokens" in sent and "max_completion_tokens" in said and "unsupported" in said:
        return replace(dialect, limit_field="max_completion_tokens")
    if "temperature" in sent and "temperature" in said and re.search("unsupported|not supp", said):
        return replace(dialect, temperature=False)
    if dialect.stream_usage and "stream_options" in said:
        return replace(dialect, stream_usage=False)
    if dialect.reasoning and re.search("reasoning_(content|details)", said):
        return replace(dialect, reasoning=False)
    return None


def limit_too_high(model: Model, request: Request, complaint: str) -> bool:
    """Whether a budget's limit is refused as more than the model can write, and so is needless."""
    from_budget = request.max_tokens and not model.max_tokens
    return bool(from_budget and _LIMIT_TOO_HIGH.search(complaint.lower()))


def lacks_tools(complaint: str) -> bool:
    """Whether a server says that it cannot take tools."""
    return bool(_NO_TOOLS.search(complaint.lower()))


def about_this_schema(complaint: str) -> bool:
    """Whether a server objects to one schema, which says nothing about the next."""
    return bool(_THIS_SCHEMA.search(complaint.lower()))


def ignored_force(request: Request, reply: Reply) -> bool:
    """Whether a reply that had to call one of certain tools calls none of them."""
    obeyed = any(call.name in request.force for call in reply.calls)
    return bool(request.force) and reply.finish == "stop" and not obeyed


def dropped_tools(request: Request, reply: Reply) -> bool:
    """Whether the server's own count of the prompt fits the messages but leaves no room for tools.

    The margins are wide, since the counts here are estimates and a wrong guess costs a request.
    """
    if not request.tools or reply.calls or reply.usage.estimated or reply.finish != "stop":
        return False
    messages, tools = count_messages(request.messages), count_tokens(dumps(request.tools))
    most = min(1.3 * messages + 40, 0.7 * messages + 0.4 * tools)
    return 0.6 * messages <= reply.usage.input_tokens <= most


def sendable(request: Request) -> Request:
    """The request with broken arguments in its history wrapped as JSON.

    Servers that parse the history would reject the very turn that corrects such a call.
    """
    messages = [
        {**message, "tool_calls": [_sendable(call) for call in message["tool_calls"]]}
        if message.get("tool_calls")
        else message
        for message in request.messages
    ]
    return replace(request, messages=messages)


def _sendable(call: dict[str, Any]) -> dict[str, Any]:
    text = call["function"]["arguments"]
    if isinstance(parsed(text), dict):
        return call
    wrapped = dumps({"invalid_json": text}) if text.strip() else "{}"
    return {**call, "function": {**call["function"], "arguments": wrapped}}
