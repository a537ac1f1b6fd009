"""One JSON or YAML document, as plain data."""

import json
import math
import re
from functools import cache
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.files.text import UNREADABLE, Where, existing, read_text

MAX_DATA_BYTES = 20_000_000
MAX_DEPTH = 100
MAX_VALUES = 5_000_000

# A string is matched first, so that nothing inside one is taken for a comment or a comma.
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|^[ \t]*```[^\n]*", re.MULTILINE)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+(?:[\]}]|\Z))")


def read_data(path: Where) -> Any:
    """Read JSON or YAML. Dates, and what only looks like a number (007, 1:30), stay text."""
    file = existing(path, MAX_DATA_BYTES)
    text = read_text(file)
    try:
        data = parse_json(text) if file.suffix.lower() == ".json" and text.strip() else _yaml(text)
    except json.JSONDecodeError as error:
        raise KingpostError(f"{file}, line {error.lineno}, is not JSON: {error.msg}.") from None
    except ValueError as error:
        raise KingpostError(f"{file}: {error}") from None
    if data is None:
        raise KingpostError(f"{file} is empty.")
    return data


def _without_asides(text: str) -> str:
    """JSON without the comments, code fences and last commas that people add. Lines keep place."""
    return _LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))


def parse_json(text: str) -> Any:
    """Parse JSON that a person may have edited. Raises ValueError."""
    try:
        try:
            return bounded(_DECODER.decode(text))
        except json.JSONDecodeError:
            return bounded(_DECODER.decode(_without_asides(text)))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def _unique(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is given twice. Keep one.')
        found[key] = value
    return found


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique, parse_constant=_finite, parse_float=_finite, strict=False
)
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep."


def bounded(data: Any) -> Any:
    """The same data, if it is within the limits even with every YAML alias written out."""
    level, count = [data], 0
    for _ in range(MAX_DEPTH + 1):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict | list):
                below += [*value, *value.values()] if isinstance(value, dict) else value
                if count + len(below) > MAX_VALUES:
                    raise ValueError(f"it holds more than {MAX_VALUES:,} values. Split it.")
            elif isinstance(value, str) and not value.isascii() and UNREADABLE.search(value):
                raise ValueError("it holds a broken character. Save the file as UTF-8.")
        if not below:
            return data
        level, count = below, count + len(below)
    raise ValueError(_TOO_DEEP)


def _yaml(text: str) -> Any:
    import yaml

    # Pasted from a chat or a web page, a file brings its fence and its no-break spaces.
    text = re.sub(r"(?m)^```.*", "", text).replace("\xa0", " ")
    try:
        return bounded(yaml.load(text, _loader()))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except (LookupError, AttributeError):  # How PyYAML fails on "!!bool maybe".
        raise ValueError("a value does not fit its !!tag. Remove the tag.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tab = re.match(r" *\t", "".join(text.split("\n")[line - 1 : line]))
        fix = "Indent with spaces, not tabs." if tab else "Check its indent and its quotes."
        raise ValueError(f"line {line} is not YAML: {error.problem}. {fix}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"it is not YAML: {' '.join(str(error).split())}") from None


@cache
def _loader() -> Any:
    import yaml

    # LibYAML's parser with Python's composer, since deep nesting would crash LibYAML's own.
    class Loader(yaml.composer.Composer, yaml.CSafeLoader):
        def __init__(self, text: str) -> None:
            yaml.CSafeLoader.__init__(self, text)
            yaml.composer.Composer.__init__(self)

        def compose_mapping_node(self, anchor: Any) -> Any:
            node = super().compose_mapping_node(anchor)
            keys = [k for k, _ in node.value if isinstance(k, yaml.ScalarNode) and k.value != "<<"]
            seen = set()
            for key in keys:
                if key.value in seen:
                    line = key.start_mark.line + 1
                    raise ValueError(f'line {line} gives the key "{key.value}" again. Keep one.')
                seen.add(key.value)
            return node

        def flatten_mapping(self, node: Any) -> None:
            super().flatten_mapping(node)
            # Merges of merges double in size unless repeats are dropped.
            node.value = list({id(key): (key, value) for key, value in node.value}.values())

    # YAML 1.1 reads 007 as 7, 1:30 as 90 and the country NO as false.
    Loader.yaml_implicit_resolvers = {}
    for tag, pattern in {
        "null": r"~|null|Null|NULL|",
        "bool": r"true|True|TRUE|false|False|FALSE",
        "int": r"[-+]?(?:0|[1-9][0-9]*)",
        "float": r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?",
        "merge": r"<<",
    }.items():
        rule = (f"tag:yaml.org,2002:{tag}", re.compile(rf"(?:{pattern})\Z"))
        Loader.yaml_implicit_resolvers.setdefault(None, []).append(rule)
    return Loader
