"""Putting a streamed reply together."""

from typing import Any

from kingpost.core.jsonish import Json, as_text, parsed
from kingpost.models.failures import BrokenReply
from kingpost.models.providers.replies import BROKEN_OFF, Completion, text_of


class StreamedReply:
    """Joins the chunks of a stream exactly as they were sent, and completes nothing."""

    def __init__(self) -> None:
        self._fields: Json = {}
        self._calls: list[Json] = []
        self._by_index: dict[Any, Json] = {}
        self._parts: list[Json] = []
        self._details: list[Json] = []
        self.done = False
        """Whether the server marked the stream's end."""
        self._finish: str | None = None
        self._about: dict[str, Any] = {}

    def add(self, data: str) -> str:
        """Take one event's data, and return the text that it adds to the answer."""
        self.done |= data.strip() == "[DONE]"
        if not isinstance(chunk := parsed(data), dict):
            return ""
        self._about |= {key: chunk[key] for key in ("usage", "model") if chunk.get(key)}
        if used := (chunk.get("x_groq") or {}).get("usage"):
            self._about.setdefault("usage", used)
        if chunk.get("error"):
            began = self._parts or self._fields or self._calls
            raise BrokenReply(chunk["error"], self.so_far() if began else None)
        if not chunk.get("choices"):
            return ""
        choice = chunk["choices"][0]
        self._finish = choice.get("finish_reason") or self._finish
        delta = choice.get("delta") or {}
        for key in ("refusal", "reasoning_content", "reasoning"):
            if delta.get(key) is not None:
                self._fields[key] = self._fields.get(key, "") + text_of(delta[key])
        if content := delta.get("content"):
            whole = content if isinstance(content, list) else [{"type": "text", "text": content}]
            for part in whole:
                _extend(self._parts, part)
        for detail in delta.get("reasoning_details") or ():
            _extend(self._details, detail)
        if extra := delta.get("extra_content"):
            self._fields["extra_content"] = extra
        for part in delta.get("tool_calls") or ():
            self._add_call(part)
        return text_of(delta.get("content"))

    @property
    def whole(self) -> bool:
        """Whether it said why it ended, or like Snowflake's closed with its usage and end mark."""
        return bool(self._finish or (self.done and "usage" in self._about))

    def completion(self) -> Completion:
        """The whole reply. A stream that may have been cut fails."""
        if self._finish in BROKEN_OFF or not self.whole:
            raise BrokenReply("the stream ended before the reply did", partial=self.so_far())
        return self.so_far()

    def so_far(self) -> Completion:
        plain = all(part.get("type") == "text" for part in self._parts)
        message = {
            **self._fields,
            "content": text_of(self._parts) if plain else self._parts,
            "reasoning_details": self._details or None,
            "tool_calls": self._calls,
        }
        return {"choices": [{"message": message, "finish_reason": self._finish}], **self._about}

    def _add_call(self, part: Json) -> None:
        function = part.get("function") or {}
        name, call_id = function.get("name") or "", part.get("id") or ""
        call = self._by_index.get(part.get("index"))
        # Some servers give every call the index 0, so a fresh name and id also start a new one.
        named_again = call and name and call["function"]["name"]
        if call is None or (named_again and (not call_id or call_id != call["id"])):
            call = {"id": "", "function": {"name": "", "arguments": ""}}
            self._by_index[part.get("index")] = call
            self._calls.append(call)
        call["id"] = call["id"] or call_id
        call["function"]["name"] = call["function"]["name"] or name
        call["extra_content"] = part.get("extra_content") or call.get("extra_content")
        if function.get("arguments") is not None:
            call["function"]["arguments"] += as_text(function["arguments"])


def _extend(blocks: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """Add a piece to the block that it continues, or as a new block. Encrypted ones come whole."""
    last = blocks[-1] if blocks else {}
    same = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    if not (last and same) or "data" in piece or (last.get("signature") and piece.get("text")):
        blocks.append(dict(piece))
        return
    for key, value in piece.items():
        if value and key in ("text", "summary", "thinking") and last.get(key):
            last[key] = last[key] + value
        elif value:
            last[key] = value
