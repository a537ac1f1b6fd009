"""Reading plain JSON as named leaves, and names as words."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+")


def normal(text: str) -> str:
    """Text with full-width digits and punctuation, and curly apostrophes, in their plain forms."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("’", "'")


def parsed(value: Any) -> Any:
    """The object or list that a text holds as JSON; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def leaves(value: Any) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each scalar in order, with the key it stands under and the object that holds that key."""
    stack: list[tuple[str, Any, dict[str, Any]]] = [("", value, {})]
    while stack:
        key, item, record = stack.pop()
        if isinstance(item, dict):
            stack += [(str(k), v, item) for k, v in reversed(item.items())]
        elif isinstance(item, list | tuple):
            stack += [(key, v, record) for v in reversed(item)]
        else:
            yield key, item, record


def containers(value: Any) -> Iterator[dict[str, Any] | list[Any]]:
    """Each object and list, outermost first."""
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, dict | list):
            yield item
            stack += item.values() if isinstance(item, dict) else item


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The lower-case words of a name in snake case, camel case or Chinese."""
    return tuple(word.lower() for word in _WORD.findall(name))
