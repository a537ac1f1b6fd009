"""What goes to a model and what comes back, whichever provider serves it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

ChatMessage = dict[str, Any]
"""One message in the OpenAI chat format."""

Finish = Literal["stop", "length", "filter", "refusal"]


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens and US dollars spent. `estimated` says that a server reported no count."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    model_calls: int = 0
    estimated: bool = False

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
    temperature: float | None = None
    """Used unless the model has one of its own."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call that a model proposes. `arguments` is its text as sent, which may be broken."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's turn. `extra` holds fields that the provider wants sent back with it."""

    text: str = ""
    calls: Sequence[ToolCall] = ()
    finish: Finish = "stop"
    usage: Usage = Usage()
    model: str = ""
    seconds: float = 0.0
    retries: int = 0
    extra: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Reply":
        calls = [ToolCall(**call) for call in data["calls"]]
        return cls(**{**data, "calls": calls, "usage": Usage(**data["usage"])})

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
