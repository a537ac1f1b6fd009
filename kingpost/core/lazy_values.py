"""Reads the generators, cursors and other iterators inside a tool's result, once."""

import dataclasses
import time
from collections.abc import Iterator, MappingView
from typing import Any

from pydantic import BaseModel

from kingpost.core.jsonish import dumps

_LAZY = (Iterator, range, MappingView)
_SCALARS = frozenset({str, int, float, bool, type(None)})


class TooLarge(Exception):
    """An iterator gives more than a result may hold."""


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
    return dict(value) if isinstance(value, dict | BaseModel) else {}


def is_lazy(value: Any) -> bool:
    if type(value) in (dict, list):  # nearly all of a large result, so nothing is copied
        parts = value.values() if type(value) is dict else value
    elif isinstance(value, _LAZY):
        return True
    else:
        parts = _parts(value).values()
    return any(map(is_lazy, [part for part in parts if type(part) not in _SCALARS]))


class Reader:
    """Turns each iterator into a list. It blocks, for up to `seconds` and `characters` of JSON."""

    def __init__(self, seconds: float, characters: int) -> None:
        self._deadline, self._room = time.monotonic() + seconds, characters

    def read(self, value: Any) -> Any:
        if isinstance(value, _LAZY):
            return [self.count(self.read(item)) for item in value]  # type: ignore[union-attr]
        if not is_lazy(value):
            return value
        parts = {key: self.read(part) for key, part in _parts(value).items()}
        if isinstance(value, BaseModel):
            return value.model_copy(update=parts)
        return list(parts.values()) if isinstance(value, list | tuple) else parts

    def count(self, item: Any) -> Any:
        self._room -= len(dumps(item)) + 1
        if self._room < 0:
            raise TooLarge
        if time.monotonic() > self._deadline:
            raise TimeoutError
        return item
