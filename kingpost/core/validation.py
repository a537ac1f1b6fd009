"""Refuses a setting of the wrong kind when it is declared, and not on the thousandth row."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard

from kingpost.core.errors import KingpostError


@dataclass(frozen=True, slots=True)
class Kind:
    words: str
    fits: Callable[[Any], bool]

    def __or__(self, other: "Kind") -> "Kind":
        return Kind(f"{self.words} or {other.words}", lambda v: self.fits(v) or other.fits(v))


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


NONE = Kind("None", lambda v: v is None)
TEXT = Kind("text", lambda v: isinstance(v, str))
FLAG = Kind("True or False", lambda v: isinstance(v, bool))
FUNCTION = Kind("a function", callable)
MAPPING = Kind("a mapping", lambda v: isinstance(v, Mapping))
LIST = Kind("a list", lambda v: isinstance(v, Collection) and not isinstance(v, str | Mapping))
POSITIVE = Kind("a number above 0", lambda v: is_number(v) and v > 0)
AMOUNT = Kind("a number of 0 or more", lambda v: is_number(v) and v >= 0)
COUNT = Kind("a whole number of 1 or more", lambda v: POSITIVE.fits(v) and isinstance(v, int))
SECONDS = Kind("seconds, above 0", POSITIVE.fits) | NONE
GROUP = Kind(
    "a group's name, which is one word",
    lambda v: isinstance(v, str) and v.isprintable() and v.replace(",", " ").split() == [v],
)
WHOLE = Kind("a whole number of 0 or more", lambda v: AMOUNT.fits(v) and isinstance(v, int))


def require(owner: str, values: Mapping[str, Any], kinds: Mapping[str, Kind]) -> None:
    """`owner` starts the message, as in 'Tool "refund"'."""
    for name, kind in kinds.items():
        if not kind.fits(value := values[name]):
            raise KingpostError(
                f"{owner} cannot have {name}={repr(value)[:80]}. Give {kind.words}."
            )
