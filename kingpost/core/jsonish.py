"""Plain JSON: the only form in which Kingpost stores, compares or hands on a value."""

import json
from hashlib import sha256
from typing import Any

import orjson
from pydantic_core import PydanticSerializationError, from_json, to_jsonable_python

from kingpost.core.errors import KingpostError


def _encode(value: Any, option: int = 0) -> bytes:
    try:
        return orjson.dumps(value, _convert, option | orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:
        pass
    # What orjson refuses: keys that are not text, and integers beyond 64 bits.
    try:
        simple = to_jsonable_python(value, inf_nan_mode="null")
        return json.dumps(
            simple, ensure_ascii=False, separators=(",", ":"), sort_keys=bool(option)
        ).encode()
    except (PydanticSerializationError, ValueError, RecursionError) as error:
        raise KingpostError(f"This value cannot be stored as JSON: {error}") from None


def _convert(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return to_jsonable_python(value)


def dumps(value: Any) -> str:
    """Compact JSON text for dicts, lists, pydantic models, dataclasses, dates and decimals."""
    return _encode(value).decode()


def loads(text: str | bytes) -> Any:
    """Parse JSON that Kingpost wrote. Unlike orjson, this keeps very large integers exact."""
    return from_json(text)


def plain(value: Any) -> Any:
    """A copy of `value` made of dicts, lists, text, numbers, booleans and None."""
    return from_json(_encode(value))


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else dumps(value)


def digest(*values: Any) -> str:
    """A hash of the values that ignores the order of keys."""
    return sha256(_encode(values, orjson.OPT_SORT_KEYS)).hexdigest()[:32]
