"""Validated values as JSON that gives them back exactly, with no validator or default run again.

A value that JSON lacks is {"$": its type's name, "v": its content}. A name is only ever looked up
among the classes that a tool declares or was given, so stored data cannot import anything.
"""

import dataclasses
import hmac
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Secret, SecretBytes, SecretStr, TypeAdapter

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps, plain

_COLLECTIONS = (tuple, set, frozenset, deque)
_COMMON = (*_COLLECTIONS, Decimal, date, datetime, time, timedelta, UUID, type(Path()), bytes)
_SECRETS = (Secret, SecretStr, SecretBytes)
_MOST_HELD = 10_000


class Unavailable(KingpostError):
    """A stored call had a value that this process does not have."""


class Vault:
    """The values that are never stored, secrets above all, by the hash that is stored for each.
    A step that starts again puts them here again."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def hold(self, value: Any, key: str) -> str:
        inner = value.get_secret_value() if _is_secret(value) else plain(value)
        hash = hmac.new(key.encode(), ascii(inner).encode(), "sha256").hexdigest()[:32]
        self.values.pop(hash, None)
        self.values[hash] = value
        if len(self.values) > _MOST_HELD:
            self.values.pop(next(iter(self.values)), None)
        return hash


class StandIn(SecretStr):
    """Keeps the place of a held value while the rest of a call is edited."""


class Codec:
    """Freezes and thaws one tool's values. `schema` is pydantic's core schema of its arguments."""

    def __init__(self, schema: Any = None) -> None:
        declared = list(_declared(schema, set()))
        self._classes: dict[str, Any] = {c.__qualname__: c for c in (*_COMMON, *declared)}
        self.takes_secrets = any(issubclass(kind, _SECRETS) for kind in declared)

    def freeze(self, value: Any, hold: Callable[[Any], str]) -> Any:
        kind = type(value)
        if value is None or kind in (str, int, float, bool):
            return value
        if kind is list or isinstance(value, Iterator):
            return [self.freeze(part, hold) for part in value]
        if isinstance(value, Mapping):
            if all(type(key) is str and key != "$" for key in value):
                return {key: self.freeze(part, hold) for key, part in value.items()}
            return {"$": "dict", "v": self.freeze([list(pair) for pair in value.items()], hold)}
        if isinstance(value, StandIn):
            return {"$": "held", "v": value.get_secret_value()}
        known = not _is_secret(value) and self._classes.setdefault(kind.__qualname__, kind) is kind
        if known and (content := self._content(value, hold)) is not None:
            return {"$": kind.__qualname__, **content}
        return {"$": "held", "v": hold(value)}

    def _content(self, value: Any, hold: Callable[[Any], str]) -> dict[str, Any] | None:
        if isinstance(value, BaseModel):
            given = value.model_fields_set
            fields = type(value).model_fields.items()
            return {
                "v": self.freeze(dict(value), hold),
                "set": sorted(given),
                "drawn": [name for name, f in fields if f.default_factory and name not in given],
                "private": self.freeze(value.__pydantic_private__, hold),
            }
        if dataclasses.is_dataclass(value):
            parts = {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
            return {"v": self.freeze(parts, hold)}
        if isinstance(value, _COLLECTIONS):
            items = self.freeze(list(value), hold)
            return {"v": sorted(items, key=dumps) if isinstance(value, set | frozenset) else items}
        if isinstance(value, Enum):
            return {"v": self.freeze(value.value, hold)}
        if isinstance(value, datetime) and isinstance(value.tzinfo, ZoneInfo):
            return {"v": value.isoformat(), "zone": value.tzinfo.key}
        if type(value) is bytes:
            return {"v": value.hex()}
        with suppress(Exception):  # any other type is stored if its JSON is seen to give it back
            if _adapter(value.__class__).validate_python(text := plain(value)) == value:
                return {"v": text}
        return None

    def thaw(self, frozen: Any, held: Callable[[str], Any]) -> Any:
        """A new copy of the value. `held` gives what was not stored, or None."""
        if isinstance(frozen, list):
            return [self.thaw(part, held) for part in frozen]
        if not isinstance(frozen, dict):
            return frozen
        if "$" not in frozen:
            return {key: self.thaw(part, held) for key, part in frozen.items()}
        name, content = frozen["$"], self.thaw(frozen["v"], held)
        if name == "dict":
            return dict(content)
        if name == "held":
            if (value := held(content)) is None:
                raise Unavailable("It has a secret argument, which is never stored.")
            return value
        if (kind := self._classes.get(name)) is None:
            raise Unavailable(f"It has an argument of the type {name}, which the tool lacks.")
        if issubclass(kind, BaseModel):
            model, own = kind.__new__(kind), kind.model_fields
            extra = {key: part for key, part in content.items() if key not in own}
            allows = kind.model_config.get("extra") == "allow"
            needed = (
                key for key, field in own.items() if field.is_required() and key not in content
            )
            for key in (*needed, *(() if allows else extra)):
                raise Unavailable(f'The type {name} has gained or lost the field "{key}".')
            for key in own.keys() - content.keys():
                content[key] = own[key].get_default(
                    call_default_factory=True, validated_data=content
                )
            state = {
                "__dict__": {key: part for key, part in content.items() if key in own},
                "__pydantic_fields_set__": set(frozen["set"]),
                "__pydantic_extra__": extra if allows else None,
                "__pydantic_private__": self.thaw(frozen["private"], held),
            }
            model.__setstate__(state)
            return model
        if dataclasses.is_dataclass(kind):
            instance = object.__new__(kind)  # type: ignore[arg-type]
            for key, part in content.items():
                object.__setattr__(instance, key, part)
            return instance
        if issubclass(kind, (*_COLLECTIONS, Enum)):
            return getattr(kind, "_make", kind)(content)  # a named tuple has `_make`
        value = bytes.fromhex(content) if kind is bytes else _adapter(kind).validate_python(content)
        return value.astimezone(ZoneInfo(frozen["zone"])) if "zone" in frozen else value  # type: ignore[union-attr]


def comparable(frozen: Any) -> Any:
    """A frozen value less what differs between two equal calls: how a number is spelt, and what a
    model drew for itself."""
    if isinstance(frozen, list):
        return [comparable(part) for part in frozen]
    if not isinstance(frozen, dict):
        return int(frozen) if isinstance(frozen, float) and frozen.is_integer() else frozen
    if frozen.get("$") == "Decimal":
        return trimmed(Decimal(frozen["v"]))
    if "$" in frozen and "drawn" in frozen:
        kept = {name: part for name, part in frozen["v"].items() if name not in frozen["drawn"]}
        return [frozen["$"], comparable(kept), frozen["set"]]
    return {key: comparable(part) for key, part in frozen.items()}


def trimmed(number: Decimal) -> str:
    """A decimal without its trailing zeros."""
    if abs(number.adjusted()) >= 100:
        return str(number)
    whole, _, fraction = f"{number:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".rstrip(".")


def _is_secret(value: Any) -> bool:
    return isinstance(value, _SECRETS)


def secret_text(value: Any) -> str:
    """What a held value would give away in a message, if it is a secret."""
    inner = value.get_secret_value() if _is_secret(value) else ""
    return inner.decode(errors="replace") if isinstance(inner, bytes) else str(inner)


@lru_cache(maxsize=256)
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _declared(schema: Any, seen: set[Any]) -> Iterator[type]:
    """The classes in a core schema, with the subclasses of its models. It hides some, such as a
    URL's, inside a function, so the annotations of its classes are read too."""
    parts: Iterable[Any]
    if isinstance(schema, Enum):
        parts = [type(schema)]
    elif isinstance(schema, type):
        if schema in seen or schema is BaseModel:
            return
        seen.add(schema)
        yield schema
        parts = _annotations(schema)
    elif isinstance(schema, dict | list | tuple):
        parts = schema.values() if isinstance(schema, dict) else schema
    elif type(schema).__name__ == "TypeAliasType" and schema not in seen:
        seen.add(schema)
        parts = [schema.__value__]
    else:
        parts = [origin, *get_args(schema)] if (origin := get_origin(schema)) else []
    for part in parts:
        yield from _declared(part, seen)


def _annotations(kind: type) -> list[Any]:
    if issubclass(kind, BaseModel):
        return [*(field.annotation for field in kind.model_fields.values()), *kind.__subclasses__()]
    with suppress(NameError, TypeError):  # a name that is local to a function
        return list(get_type_hints(kind).values())
    return []
