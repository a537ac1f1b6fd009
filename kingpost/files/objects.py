"""Rows that are JSON objects: one a line, or a list of them."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.files.columns import Columns
from kingpost.files.data import parse_json
from kingpost.files.grid import HEAD_ROWS, Row
from kingpost.files.text import MAX_ROW_CHARS, lines_of, read_text, tidy

# Where it stands, and its value or the ValueError that reading it raised.
Item = tuple[int, Any]


def read_objects(file: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    """Rows of a JSON or JSON Lines file, whichever it holds. In a list, `line` counts items."""
    lines = _lines(file, encoding)
    start = list(islice(lines, 3))
    if not start:
        raise KingpostError("it is empty. Export it again.")
    by_line = len(start) > 1 and _one_a_line(start)
    if not by_line and len(start) == 1 and file.suffix.lower() != ".json":
        by_line = not start[0][1].startswith("[")
    word = "Line" if by_line else "Item"
    items = (
        map(_parse, chain(start, lines)) if by_line else _listed(read_text(file, encoding), columns)
    )
    head = list(islice(items, HEAD_ROWS))
    if keys := [key for _, value in head if isinstance(value, dict) for key in value]:
        columns.insist(list(dict.fromkeys(keys)))
        columns.names(list(next(value for _, value in head if isinstance(value, dict))))
    names = lru_cache(256)(columns.names)
    for line, value in chain(head, items):
        if isinstance(value, str) and len(columns.required) == 1:
            yield Row({columns.required[0]: tidy(value)}, line)
        elif isinstance(value, ValueError):
            why = f"not JSON ({value.msg})." if isinstance(value, json.JSONDecodeError) else value
            yield Row({}, line, f"{word} {line}: {why}")
        elif not isinstance(value, dict):
            yield Row({}, line, f'{word} {line} is not an object such as {{"name": "value"}}.')
        elif not by_line and len(json.dumps(value, ensure_ascii=False)) > MAX_ROW_CHARS:
            yield Row({}, line, f"Item {line}: {_TOO_LONG}")
        elif value:
            cells = [tidy(cell) if isinstance(cell, str) else cell for cell in value.values()]
            try:
                values = dict(zip(names(tuple(map(tidy, value))), cells, strict=True))
            except KingpostError as error:
                yield Row(value, line, f"{word} {line}: {error}")
            else:
                yield Row(values, line)


_TOO_LONG = f"it is longer than {MAX_ROW_CHARS:,} characters. Shorten it."


def _lines(file: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(file, encoding), 1):
        if line.strip() and not re.match(r"\s*(//|```)", line):
            yield number, line if len(line) > MAX_ROW_CHARS else line.strip()


def _one_a_line(start: list[tuple[int, str]]) -> bool:
    first = start[0][1]
    if first.startswith("[") or first.endswith(("{", "[")):
        return False
    whole = [not isinstance(_parse(line)[1], ValueError) for line in start]
    return whole[0] or any(
        ok and text[0] == "{" for ok, (_, text) in zip(whole, start, strict=True)
    )


def _parse(line: tuple[int, str]) -> Item:
    number, text = line
    try:
        return number, ValueError(_TOO_LONG) if len(text) > MAX_ROW_CHARS else parse_json(text)
    except ValueError as error:
        return number, error


def _listed(text: str, columns: Columns) -> Iterator[Item]:
    try:
        data = parse_json(text)
    except json.JSONDecodeError as error:
        raise KingpostError(f"line {error.lineno} is not JSON: {error.msg}.") from None
    except ValueError as error:
        raise KingpostError(str(error)) from None
    if isinstance(data, dict) and not (columns.required and columns.fit(list(data))[0]):
        # An API's export wraps its rows: {"count": 2, "tickets": [...]}.
        lists = [k for k, v in data.items() if v and isinstance(v, list) and isinstance(v[0], dict)]
        if len(lists) > 1:
            lists = [key for key in lists if columns.fit(list(data[key][0]))[0]] or lists
        if len(lists) > 1:
            both = " and ".join(f'"{key}"' for key in lists)
            raise KingpostError(f"{both} could each be the rows. Save one list as its own file.")
        if lists:
            data = data[lists[0]]
    return enumerate(data if isinstance(data, list) else [data], 1)
