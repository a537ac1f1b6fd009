"""A team's settings, which come as text from the command line, or in files of rules."""

import math
import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from kingpost.core.arguments import explain
from kingpost.core.errors import KingpostError
from kingpost.files import read_data

Shape = TypeVar("Shape")


def number(name: str, value: str | float, low: float, high: float = math.inf) -> float:
    """A numeric setting."""
    try:
        if low <= (found := float(str(value).removesuffix("%"))) <= high and math.isfinite(found):
            return found
    except ValueError:
        pass
    span = f"of {low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
    raise KingpostError(f"{name}={value} must be a number {span}.")


def day_first_of(dates: str) -> bool | None:
    """The `dates` setting. With "auto", each file has to show the order by its own dates."""
    orders = {"auto": None, "day-first": True, "month-first": False}
    if dates not in orders:
        raise KingpostError(f"dates={dates} must be one of {', '.join(orders)}.")
    return orders[dates]


def addresses() -> list[str]:
    """The Apprise addresses in KINGPOST_NOTIFY. They hold credentials, so they are no setting."""
    return os.environ.get("KINGPOST_NOTIFY", "").split()


def model_of(setting: Any) -> Any:
    """The `model` setting, or else KINGPOST_MODEL, or else none."""
    return setting or os.environ.get("KINGPOST_MODEL") or None


class Strict(BaseModel):
    """A mistyped key would otherwise drop a rule without a word."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def load(path: Path, shape: type[Shape]) -> Shape:
    """A YAML or JSON file as an instance of `shape`."""
    data: Any = read_data(path)
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        raise KingpostError(f"{path}: {explain(error)}") from None
