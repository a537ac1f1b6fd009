"""What one server accepts, and the request body that follows from it. Pure rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from kingpost.core.chat import ChatMessage, Reply, Request
from kingpost.core.jsonish import digest, dumps, parsed
from kingpost.models.model import LIMIT_FIELDS, Model
from kingpost.models.providers import own_turn, roles, schema_calls
from kingpost.models.tokens import count_messages, count_tokens, files_of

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
_NEEDS_RESPONSES = re.compile(r"v1/responses|responses api")
_NO_FILES = re.compile(
    r"(not|n't) (support|accept)\w* .{0,30}(image|vision|multi-?modal|file|document|pdf|audio)"
    r"|(image|vision|multi-?modal|pdf|audio)\w* .{0,40}(not |un|only )supported|support image input"
    r"|not a multimodal|unknown variant .(image_url|file)|mmproj"
)
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}
"""What Gemini documents for a call that another model made."""
_THIS_SCHEMA = re.compile(r"invalid (json )?schema|grammar")


@dataclass(frozen=True, slots=True)
class Dialect:
    """A server's abilities, taken for granted until it shows otherwise.

    `mixes` says that tools still work beside a `response_format`. Most local servers accept both,
    but hold the reply to the format, so that no tool is ever called.

    `reasoning` says whether `reasoning_content` may or must be in the assistant's past turns,
    `signatures` that its past calls must be signed, and `short_ids` that another provider's ids for
    them are refused. `responses` selects OpenAI's Responses API. `caching` is how a prompt cache is
    asked for, where it has to be.
    """

    tools: bool = True
    forces: bool = True
    formats: Literal["json_schema", "json_object", "none"] = "json_schema"
    mixes: bool = False
    limit_field: str = "max_tokens"
    temperature: bool = True
    stream_usage: bool = True
    reasoning: Literal["accepted", "required", "refused"] = "accepted"
    signatures: bool = False
    short_ids: bool = False
    responses: bool = False
    caching: Literal["marks", "argument"] | None = None

    def by_schema(self, request: Request) -> bool:
        """Whether this turn's action is chosen under a JSON schema instead of as a tool call."""
        return not self.tools or bool(request.force and not self.forces)


def body(model: Model, request: Request, dialect: Dialect, origin: str) -> dict[str, Any]:
    """The request to `origin` in the OpenAI format, with no field that is not needed."""
    described = False
    if dialect.by_schema(request):
        described = bool(request.tools)
        request = schema_calls.translate(request)
    messages = _messages(request.messages, dialect, origin)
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
    if dialect.caching == "marks":
        # Writing to the cache costs more, so a conversation is cached only if it may go on.
        ends = {0} if messages[0]["role"] == "system" else set()
        for at in ends | ({len(messages) - 1} if request.tools else set()):
            messages[at] = _cached(messages[at])
    if limits := [limit for limit in (request.max_tokens, model.max_tokens) if limit]:
        fields[dialect.limit_field] = min(limits)
    if model.temperature is not None and dialect.temperature:
        fields["temperature"] = model.temperature
    options = {name: value for name, value in model.options.items() if name not in LIMIT_FIELDS}
    return {"messages": messages, **fields, **options}


def after_rejection(
    dialect: Dialect, model: Model, sent: dict[str, Any], complaint: str
) -> Dialect | None:
    """The dialect to try next, if a server's complaint names something that can be left out."""
    said = complaint.lower()
    if not dialect.responses and model.may_use_responses() and _NEEDS_RESPONSES.search(said):
        return replace(dialect, responses=True)
    if "tools" in sent and model.tool_calling == "auto" and _NO_TOOLS.search(said):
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
    fixed = re.search("unsupported|not supp|deprecated|only", said)
    if "temperature" in sent and "temperature" in said and fixed:
        return replace(dialect, temperature=False)
    if dialect.stream_usage and "stream_options" in said:
        return replace(dialect, stream_usage=False)
    if dialect.caching and re.search("cache_?(control|point)|caching", said):
        return replace(dialect, caching=None)
    if re.search(r"(tool.?call.?|tool.?use.?|call_)ids?\b.{0,80}(must|should|too long)", said):
        return replace(dialect, short_ids=True)
    if re.search("thought.?signature", said):
        return replace(dialect, signatures=True)
    if not dialect.responses and re.search(
        r"reasoning_(content|details)|[.'\"]reasoning['\"`]", said
    ):
        wanted = re.search("missing|passed back|required", said)
        return replace(dialect, reasoning="required" if wanted else "refused")
    return None


def limit_too_high(model: Model, request: Request, complaint: str) -> bool:
    """Whether a budget's limit is refused as more than the model can write, and so is needless."""
    from_budget = request.max_tokens and not model.max_tokens
    return bool(from_budget and _LIMIT_TOO_HIGH.search(complaint.lower()))


def is_about_the_request(complaint: str) -> bool:
    """Whether a server objects to something that a request could do without, or do otherwise."""
    said = complaint.lower()
    return any(kind.search(said) for kind in (_NO_TOOLS, _NEEDS_RESPONSES, _NO_FILES))


def lacks_files(complaint: str) -> bool:
    """Whether a server says that the model cannot take images or files."""
    return bool(_NO_FILES.search(complaint.lower()))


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
    if any(map(files_of, request.messages)):  # Their tokens are only a guess.
        return False
    messages, tools = count_messages(request.messages), count_tokens(dumps(request.tools))
    most = min(1.3 * messages + 40, 0.7 * messages + 0.4 * tools)
    return 0.6 * messages <= reply.usage.input_tokens <= most


def _messages(messages: Sequence[ChatMessage], dialect: Dialect, origin: str) -> list[ChatMessage]:
    sent = roles.in_order(messages)
    for at, message in enumerate(sent):
        if message["role"] != "assistant":
            continue
        if calls := message.get("tool_calls"):
            message = {**message, "tool_calls": [_sendable(call) for call in calls]}
        message = own_turn.restore(message, origin)
        if dialect.reasoning == "refused":
            message = {k: v for k, v in message.items() if not k.startswith("reasoning")}
        elif dialect.reasoning == "required":
            message = {"reasoning_content": " ", **message}
        if dialect.signatures and calls and "extra_content" not in message["tool_calls"][0]:
            first, *rest = message["tool_calls"]
            message["tool_calls"] = [{**first, "extra_content": _NO_SIGNATURE}, *rest]
        sent[at] = message
    return _with_short_ids(sent) if dialect.short_ids else sent


def _with_short_ids(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Calls get ids of nine letters and digits, the one form that all providers accept."""
    ids: dict[str, str] = {}
    for at, message in enumerate(messages):
        if message.get("tool_call_id") in ids:
            messages[at] = {**message, "tool_call_id": ids[message["tool_call_id"]]}
        # Content blocks hold a provider's own calls, whose ids it accepts.
        elif (calls := message.get("tool_calls")) and not isinstance(message["content"], list):
            ids |= {call["id"]: digest(call["id"])[:9] for call in calls}
            messages[at] = {**message, "tool_calls": [{**c, "id": ids[c["id"]]} for c in calls]}
    return messages


def _cached(message: ChatMessage) -> ChatMessage:
    """The message, marked as the end of a prefix for the provider to cache."""
    if not (parts := roles.joined([], message["content"])):
        return message
    return {
        **message,
        "content": [*parts[:-1], {**parts[-1], "cache_control": {"type": "ephemeral"}}],
    }


def _sendable(call: dict[str, Any]) -> dict[str, Any]:
    """Servers that parse the history would reject the very turn that corrects a broken call."""
    text = call["function"]["arguments"]
    if isinstance(parsed(text), dict):
        return call
    wrapped = dumps({"invalid_json": text}) if text.strip() else "{}"
    return {**call, "function": {**call["function"], "arguments": wrapped}}
