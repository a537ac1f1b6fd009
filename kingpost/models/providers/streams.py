"""Putting a streamed reply together."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from kingpost.core.jsonish import as_text
from kingpost.models.failures import BrokenReply
from kingpost.models.providers.replies import Completion, parsed, text_of


@dataclass(slots=True)
class _Call:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class StreamedReply:
    """Joins the chunks of a stream exactly as they were sent, and completes nothing."""

    def __init__(self) -> None:
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        self._calls: list[_Call] = []
        self._by_index: dict[Any, _Call] = {}
        self._finish: str | None = None
        self._about: dict[str, Any] = {}

    def add(self, data: str) -> str:
        """Take one event's data, and return the text that it adds to the answer."""
        if not isinstance(chunk := parsed(data), dict):
            return ""
        self._about |= {key: chunk[key] for key in ("usage", "model") if chunk.get(key)}
        if chunk.get("error"):
            raise BrokenReply(chunk["error"], self.so_far() if self._texts or self._calls else None)
        if not chunk.get("choices"):
            return ""
        choice = chunk["choices"][0]
        self._finish = choice.get("finish_reason") or self._finish
        delta = choice.get("delta") or {}
        for key in ("content", "refusal", "reasoning_content"):
            if delta.get(key):
                self._texts[key].append(text_of(delta[key]))
        for part in delta.get("tool_calls") or ():
            self._add_call(part)
        return text_of(delta.get("content"))

    def completion(self) -> Completion:
        """The whole reply. A stream that never said why it ended may have been cut, so it fails."""
        if self._finish in (None, "error"):
            raise BrokenReply("the stream ended before the reply did", partial=self.so_far())
        return self.so_far()

    def so_far(self) -> Completion:
        message: dict[str, Any] = {key: "".join(parts) for key, parts in self._texts.items()}
        message["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": "".join(call.arguments)}}
            for call in self._calls
        ]
        return {"choices": [{"message": message, "finish_reason": self._finish}], **self._about}

    def _add_call(self, part: dict[str, Any]) -> None:
        function = part.get("function") or {}
        name, call_id = function.get("name") or "", part.get("id") or ""
        call = self._by_index.get(part.get("index"))
        # Some servers give every call the index 0, so a fresh name and id also start a new one.
        if call is None or (name and call.name and (not call_id or call_id != call.id)):
            call = self._by_index[part.get("index")] = _Call()
            self._calls.append(call)
        call.id, call.name = call.id or call_id, call.name or name
        if function.get("arguments") is not None:
            call.arguments.append(as_text(function["arguments"]))
