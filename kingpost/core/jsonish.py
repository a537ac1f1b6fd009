"""Plain JSON: the only form in which Kingpost stores, compares or hands on a value."""

import json
import sys
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import orjson
from pydantic_core import PydanticSerializationError, from_json, to_jsonable_python

from kingpost.core.errors import KingpostError

Json = dict[str, Any]

MAX_DEPTH = 100
_PADDING = 90
"""The parser stops at 200 levels, so it does the counting if given a head start."""


def _encode(value: Any, option: int = 0) -> bytes:
    # Given this option, orjson imports NumPy at the first value that it does not know.
    arrays = orjson.OPT_SERIALIZE_NUMPY if "numpy" in sys.modules else 0
    try:
        return orjson.dumps(value, _convert, option | arrays)
    except TypeError:
        pass
    # What orjson refuses: keys that are not text, and integers beyond 64 bits.
    try:
        simple = to_jsonable_python(value, inf_nan_mode="null", fallback=_numeric)
        return json.dumps(
            simple, ensure_ascii=False, separators=(",", ":"), sort_keys=bool(option)
        ).encode()
    except (PydanticSerializationError, ValueError, RecursionError) as error:
        raise KingpostError(f"This value cannot be stored as JSON: {error}") from None


def _convert(value: Any) -> Any:
    if isinstance(value, Iterator):
        raise TypeError  # read here, it would be empty if the other encoder had to take over
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return to_jsonable_python(value, inf_nan_mode="null", fallback=_numeric)


def _numeric(value: Any) -> Any:
    """A value of NumPy, pandas or Polars in Python's own types. A data frame is a list of rows."""
    numpy, pandas, polars = map(sys.modules.get, ("numpy", "pandas", "polars"))
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        return (value.astype(str) if value.dtype.kind in "mM" else value).tolist()
    if polars and isinstance(value, polars.DataFrame | polars.Series):
        return value.to_dicts() if isinstance(value, polars.DataFrame) else value.to_list()
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
        index = value.index
        labelled = any(index.names) or not pandas.api.types.is_integer_dtype(index)
        if labelled and value.ndim == 2:
            value = value.reset_index()
        value = value.astype(object).where(value.notna(), None)
        if value.ndim == 1:
            return value.to_dict() if labelled and index.is_unique else value.tolist()
        if not value.columns.is_unique:
            raise ValueError("its data frame has two columns of one name")
        return value.to_dict("records")
    if pandas and value is pandas.NA:
        return None
    raise ValueError(f"Unable to serialize unknown type: {type(value)}")


def dumps(value: Any) -> str:
    """Compact JSON text for dicts, lists, pydantic models, dataclasses, dates and decimals."""
    return _encode(value).decode()


def loads(text: str | bytes) -> Any:
    """Parse JSON that Kingpost wrote. Unlike orjson, this keeps very large integers exact."""
    return from_json(text)


def shallow(text: str) -> Any:
    """`loads`, refusing what is so deep that it could not be read back from inside an event."""
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return from_json(text)
    try:
        value = from_json("[" * _PADDING + text + "]" * _PADDING)
    except ValueError:
        raise KingpostError(f"This value is nested more than {MAX_DEPTH} levels deep.") from None
    for _ in range(_PADDING):
        (value,) = value
    return value


def plain(value: Any) -> Any:
    """A copy of `value` made of dicts, lists, text, numbers, booleans and None."""
    return shallow(dumps(value))


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    return value if isinstance(value, str) else dumps(value)


def digest(*values: Any) -> str:
    """A hash of the values that ignores the order of keys."""
    return sha256(_encode(values, orjson.OPT_SORT_KEYS)).hexdigest()[:32]


def parsed(text: str | bytes) -> Any:
    """The JSON value that the text starts and ends with, or None."""
    for parse in (loads, json.loads):  # the slower one also takes half of a surrogate pair
        try:
            return parse(text)
        except (ValueError, TypeError, RecursionError):
            pass
    return None
