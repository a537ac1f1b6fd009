"""Reading what clients send. Whatever could not be stored faithfully is refused."""

import json
import math
from typing import Any
from urllib.parse import parse_qsl

from kingpost.core.errors import KingpostError
from kingpost.files.data import MAX_DEPTH, bounded

_MOST_DIGITS = 100
_MOST_FIELDS = 1000


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:40]} is not a finite number.")
    return number


def _integer(text: str) -> int:
    if len(text) > _MOST_DIGITS:
        raise ValueError(f"a number has over {_MOST_DIGITS} digits. Send it as text.")
    return int(text)


def read_json(text: str | bytes, what: str = "The body") -> Any:
    try:
        value = json.loads(text, parse_constant=_number, parse_float=_number, parse_int=_integer)
        written = json.dumps(value, ensure_ascii=False).encode()
        if rb"\u0000" in written.replace(rb"\\", b""):
            raise ValueError("it holds a NUL character. Remove it.")
        return bounded(value)
    except RecursionError:
        problem = f"it is nested more than {MAX_DEPTH} deep."
    except UnicodeError:
        problem = "it holds a broken character. Send UTF-8, with no lone surrogate."
    except ValueError as error:
        problem = str(error)
    raise KingpostError(f"{what} cannot be read as JSON: {problem}")


def read_form(body: bytes) -> dict[str, str]:
    """A form's fields, with the line ends that were typed and not the ones that browsers send."""
    try:
        fields = parse_qsl(body.decode(), True, errors="strict", max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise KingpostError(f"A form is UTF-8, with at most {_MOST_FIELDS:,} fields.") from None
    if any("\0" in value for _, value in fields):
        raise KingpostError("The form holds a NUL character. Remove it.")
    return {name: value.replace("\r\n", "\n") for name, value in fields}
