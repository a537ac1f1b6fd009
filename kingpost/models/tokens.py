"""Token counts with no tokenizer, which would have to be downloaded and differs by model."""

from collections.abc import Iterable
from typing import Any

from kingpost.core.chat import PROVIDER_TURN, ChatMessage, Request
from kingpost.core.jsonish import as_text, dumps

_DENSE = b'0123456789!"#$%&()*+/:;<=>?@[\\]^_`{|}~-'
_LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz "
_MESSAGE_OVERHEAD = 4
# Chat templates add a preamble of their own, and a longer one that explains tools.
_TEMPLATE = 40
_TOOL_TEMPLATE = 200
_IMAGE, _DOCUMENT = 1600, 100_000


def count_tokens(text: str) -> int:
    """About how many tokens a text takes: one for four letters, one for a Chinese character."""
    raw = text.encode(errors="replace")
    narrow = len(text) if text.isascii() else len(text.encode("ascii", "ignore"))
    dense = len(raw) - len(raw.translate(None, _DENSE))
    # Two-byte scripts such as Cyrillic come to half a token a letter, three-byte ones to one.
    continuation = len(raw) - len(text)
    return (narrow + dense + 2 * continuation + 3) // 4


def count_messages(messages: Iterable[ChatMessage]) -> int:
    """About how many tokens a conversation takes, its tool calls included."""
    texts, rest = [], 0
    for message in messages:
        texts.append(text := _text_of(message))
        rest += _MESSAGE_OVERHEAD + _in_files(message)
        if PROVIDER_TURN in message:
            rest += max(_written(message) - count_tokens(text), 0)
    return count_tokens("".join(texts)) + rest


def count_request(request: Request) -> int:
    """About how many tokens a prompt takes, with its tools and its output schema."""
    return count_messages(request.messages) + count_tokens(_schemas_of(request))


def ceiling(request: Request) -> int:
    """A high estimate of a prompt's tokens, for reserving budget before the call."""
    raw = "".join([*map(_text_of, request.messages), _schemas_of(request)]).encode(errors="replace")
    # A token is never less than a byte; only lower-case words reliably merge into longer ones.
    other = len(raw.translate(None, _LOWER_CASE))
    framing = 4 * _MESSAGE_OVERHEAD * len(request.messages) + _TEMPLATE
    framing += sum(_written(message) + 2 * _in_files(message) for message in request.messages)
    return other + (len(raw) - other) // 2 + framing + (_TOOL_TEMPLATE if request.tools else 0)


def files_of(message: ChatMessage) -> list[dict[str, Any]]:
    """A message's images and files."""
    content = message.get("content")
    return [p for p in content if p.get("type") != "text"] if isinstance(content, list) else []


def _in_files(message: ChatMessage) -> int:
    """Providers scale an image down, whereas a longer document has more pages."""
    if not isinstance(message.get("content"), list):
        return 0
    sizes = (0 if f["type"] == "image" else len(f.get("base64", "")) for f in files_of(message))
    return sum(max(_IMAGE, min(size // 100, _DOCUMENT)) for size in sizes)


def _written(message: ChatMessage) -> int:
    """The tokens of a turn that goes back with its reasoning, which cannot be read to count it."""
    return int(message[PROVIDER_TURN]["tokens"]) if PROVIDER_TURN in message else 0


def _text_of(message: ChatMessage) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    text = as_text(content) + (message.get("reasoning_content") or "")
    calls = message.get("tool_calls")
    return text + dumps([call["function"] for call in calls]) if calls else text


def _schemas_of(request: Request) -> str:
    return "".join(dumps(schema) for schema in (request.tools, request.output) if schema)
