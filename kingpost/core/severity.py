"""How severe a run says its matter is, which orders the work that waits for people."""

from collections.abc import Iterable
from typing import Any

HIGH = 1
_LEVELS = {"low": -1, "medium": 0, "normal": 0, "high": HIGH, "urgent": 2, "critical": 2}


def severity_of(values: Iterable[Any]) -> int:
    """From -1 to 2, by the first value that has `"urgent": true` or names its `severity`."""
    for value in values:
        if isinstance(value, dict):
            if value.get("urgent") is True:
                return _LEVELS["urgent"]
            if isinstance(named := value.get("severity"), str) and named.lower() in _LEVELS:
                return _LEVELS[named.lower()]
    return 0
