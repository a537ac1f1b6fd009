"""Whether a value is what a case expects. A mapping need only have the keys that are named."""

import math
from collections.abc import Iterator
from typing import Any

from kingpost.checks import mask
from kingpost.checks.walking import fold
from kingpost.core.errors import did_you_mean
from kingpost.core.jsonish import dumps
from kingpost.core.validation import is_number

RULES = ("$contains", "$lacks", "$one_of", "$min", "$max", "$length")


def check_pattern(expected: Any) -> Any:
    """The same pattern, or a ValueError for a rule that is misspelt or misused."""
    if isinstance(expected, list):
        for item in expected:
            check_pattern(item)
    for key, part in expected.items() if isinstance(expected, dict) else ():
        if key.startswith("$") and not key.startswith("$$") and key not in RULES:
            hint = did_you_mean(key, RULES) or f" The rules are: {', '.join(RULES)}."
            raise ValueError(f'there is no rule "{key}".{hint} For a key, write "${key}".')
        if key in ("$min", "$max") and not is_number(part):
            raise ValueError(f"{key} takes a number, not {shown(part)}.")
        if key == "$one_of" and not isinstance(part, list):
            raise ValueError(f"$one_of takes a list, not {shown(part)}.")
        check_pattern(part)
    return expected


def literal(value: Any) -> Any:
    """The pattern for a value whose own keys may start with "$"."""
    if isinstance(value, dict):
        return {f"${k}" if k.startswith("$") else k: literal(v) for k, v in value.items()}
    return [*map(literal, value)] if isinstance(value, list) else value


def matches(expected: Any, actual: Any) -> bool:
    return next(mismatches(expected, actual, ""), None) is None


def mismatches(expected: Any, actual: Any, place: str) -> Iterator[str]:
    """A sentence for each way in which `actual`, found at `place`, falls short."""
    if isinstance(expected, dict) and (isinstance(actual, dict) or expected.keys() & set(RULES)):
        for key, part in expected.items():
            if key in RULES:
                if not _follows(key, part, actual):
                    yield f"{place} is {shown(actual)}, which fails {key}: {shown(part)}."
                continue
            key = key.removeprefix("$")
            if isinstance(actual, dict) and key in actual:
                yield from mismatches(part, actual[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is missing."
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for n, pair in enumerate(zip(expected, actual, strict=True)):
            yield from mismatches(*pair, f"{place}[{n}]")
    elif not _equal(expected, actual):
        yield f"{place} is {shown(actual)}, not {shown(expected)}."


def holds(text: str, phrase: str) -> bool:
    """Whether the phrase is in the text, whatever their case, spacing and width of characters."""
    return fold(phrase) in fold(text)


def shown(value: Any) -> str:
    """A value for a message: masked before it is cut, so that no half of an address is left."""
    text = dumps(mask(value))
    return text if len(text) <= 160 else f"{text[:160]}…"


def _equal(expected: Any, actual: Any) -> bool:
    if is_number(expected) and is_number(actual):
        inexact = isinstance(expected, float) or isinstance(actual, float)
        return bool(expected == actual) or (
            inexact and math.isclose(expected, actual, rel_tol=1e-12)
        )
    if isinstance(expected, str) and isinstance(actual, str):
        return expected.strip() == actual.strip()
    return type(expected) is type(actual) and bool(expected == actual)


def _follows(rule: str, part: Any, actual: Any) -> bool:
    if rule == "$one_of":
        return any(matches(option, actual) for option in part)
    if rule in ("$min", "$max"):
        return is_number(actual) and bool(actual >= part if rule == "$min" else actual <= part)
    if rule == "$length":
        return isinstance(actual, str | list | dict) and matches(part, len(actual))
    wanted = part if isinstance(part, list) else [part]
    if isinstance(actual, str):
        found = [holds(actual, str(phrase)) for phrase in wanted]
    elif isinstance(actual, list):
        found = [any(matches(pattern, item) for item in actual) for pattern in wanted]
    else:
        return False
    return all(found) if rule == "$contains" else not any(found)
