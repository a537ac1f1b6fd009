"""Typed results: their schema for a model, and their validation."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from kingpost.core.arguments import explain, without_titles
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import plain

_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL)


class InvalidOutput(KingpostError):
    """A result does not fit the type that its worker declares."""

    def __init__(self, message: str, places: Sequence[tuple[int | str, ...]] = ()) -> None:
        super().__init__(message)
        self.places = places


@lru_cache(maxsize=512)
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@lru_cache(maxsize=512)
def schema_of(kind: Any) -> dict[str, Any] | None:
    """The JSON schema of an output type, or None for plain text."""
    if kind in (None, str):
        return None
    schema: dict[str, Any] = without_titles(_adapter(kind).json_schema())
    return schema


def validated(kind: Any, value: Any) -> Any:
    """`value` as an instance of `kind`."""
    try:
        return value if kind is None else _adapter(kind).validate_python(value)
    except ValidationError as error:
        places = [problem["loc"] for problem in error.errors()]
        raise InvalidOutput(f"The result does not fit its type: {explain(error)}", places) from None


def parsed(kind: Any, text: str) -> Any:
    """A model's text as an instance of `kind`. A code fence around the JSON is allowed."""
    if not text.strip():
        raise InvalidOutput("The answer is empty.")
    if kind in (None, str):
        return text.strip()
    fenced = None if text.lstrip().startswith(("{", "[")) else _FENCED.search(text)
    try:
        return _adapter(kind).validate_json(fenced[1] if fenced else text)
    except ValidationError as error:
        raise InvalidOutput(f"The answer does not fit the schema: {explain(error)}") from None


def stored(kind: Any, value: Any) -> Any:
    """An instance of `kind` as plain JSON."""
    return plain(value if kind is None else _adapter(kind).dump_python(value, mode="json"))
