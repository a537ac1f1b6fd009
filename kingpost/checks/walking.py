"""Reading plain JSON as named leaves, and names as words."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

_NESTED = (dict, list, tuple)
_CSV_HEADING = re.compile(r"[^\W\d][\w ]{0,40}+(?:,[^\W\d][\w ]{0,40}+)++\r?\n")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+")


def normal(text: str) -> str:
    """Text with full-width digits and punctuation, and curly apostrophes, in their plain forms."""
    if not unicodedata.is_normalized("NFKC", text):
        # In two steps: the second is slow on Chinese, and this way is skipped unless needed.
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text))
    return text.replace("’", "'")


def fold(text: str) -> str:
    """A text without its case, its spacing and the width of its characters."""
    return " ".join(normal(text).casefold().split())


def parsed(value: Any) -> Any:
    """The object or list that a text holds as JSON; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def unpacked(text: str) -> Any:
    """The records that a text holds as JSON or CSV, as a file's text may; else the text."""
    if "\n" not in text or not _CSV_HEADING.match(text):
        return parsed(text)
    try:
        # As tuples, which the cycle collector stops visiting.
        heading, *rows = map(tuple, filter(None, csv.reader(text.splitlines())))
    except csv.Error:
        return text
    # A page of a long file ends in mid-row.
    cut = rows.pop() if len(rows) > 1 and len(rows[-1]) < len(heading) else ()
    if len(set(heading)) < len(heading) or {len(row) for row in rows} != {len(heading)}:
        return text
    return [*(dict(zip(heading, row, strict=True)) for row in rows), *cut]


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


def prose_of(value: Any) -> str:
    """All the text in a value, normalised, with a line for each string."""
    return normal("\n".join(leaf for _, leaf, _ in leaves(value) if isinstance(leaf, str)))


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
