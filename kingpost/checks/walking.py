"""Reading plain JSON as named leaves, and names as words."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

_NESTED = (dict, list, tuple)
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
    if not isinstance(value, _NESTED):
        yield "", value, {}
        return
    stack: list[tuple[Iterator[tuple[Any, Any]], dict[str, Any]]] = [
        (iter(value.items()), value) if isinstance(value, dict) else (zip(repeat(""), value), {})
    ]
    while stack:
        pairs, record = stack[-1]
        for key, item in pairs:
            if not isinstance(item, _NESTED):
                yield str(key), item, record
                continue
            if isinstance(item, dict):
                stack.append((iter(item.items()), item))
            else:
                stack.append((zip(repeat(key), item), record))
            break
        else:
            stack.pop()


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
