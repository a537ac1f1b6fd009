"""What goes to a model and what comes back, whichever provider serves it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

ChatMessage = dict[str, Any]
"""One message in the OpenAI chat format."""

PROVIDER_TURN = "provider_turn"
"""The key of an assistant's message that holds the turn as its provider wants it back. It is
opaque outside the models layer, which sends it to that provider and to no other."""

Finish = Literal["stop", "length", "filter", "refusal"]


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens and US dollars spent. `estimated` says that a server reported no count, and
    `unpriced` that `cost` leaves out calls whose price is unknown.

    Cached and cache-write tokens are part of the input, and reasoning tokens part of the output.
    """

    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    model_calls: int = 0
    estimated: bool = False
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    unpriced: bool = False

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cost + other.cost,
            self.model_calls + other.model_calls,
            self.estimated or other.estimated,
            self.cached_tokens + other.cached_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            self.reasoning_tokens + other.reasoning_tokens,
            self.unpriced or other.unpriced,
        )


@dataclass(frozen=True, slots=True)
class Request:
    """One turn. `tools` are OpenAI function specs, and `force` names those of which one must be
    called. `output` is a JSON schema that the text of the reply has to follow."""

    messages: Sequence[ChatMessage]
    tools: Sequence[dict[str, Any]] = ()
    output: dict[str, Any] | None = None
    force: Sequence[str] = ()
    max_tokens: int | None = None


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call that a model proposes. `arguments` is its text as sent, which may be broken."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's turn. `extra` holds further keys of its message, such as `PROVIDER_TURN`.
    `provider` is who served it, as OpenTelemetry names providers."""

    text: str = ""
    calls: Sequence[ToolCall] = ()
    finish: Finish = "stop"
    usage: Usage = Usage()
    model: str = ""
    seconds: float = 0.0
    retries: int = 0
    extra: dict[str, Any] = field(default_factory=dict)
    provider: str = ""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Reply":
        calls = [ToolCall(**call) for call in data["calls"]]
        usage = data["usage"]
        if "unpriced" not in usage:  # Format 1 gave such a call a cost of 0.
            usage = {**usage, "unpriced": bool(usage["input_tokens"] and not usage["cost"])}
        return cls(**{**data, "calls": calls, "usage": Usage(**usage)})

    def message(self) -> ChatMessage:
        """This turn as it goes back into the conversation."""
        message: ChatMessage = {"role": "assistant", "content": self.text or None, **self.extra}
        if not self.calls:
            return {**message, "content": self.text}
        message["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for c in self.calls
        ]
        return message
