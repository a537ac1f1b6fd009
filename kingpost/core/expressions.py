"""The expressions in a plan: sandboxed Jinja, so that a plan stays plain data, or functions."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import plain
from kingpost.core.tool import wanted

Expression = str | Callable[..., Any]


@lru_cache(maxsize=4096)
def variables(expression: Expression) -> frozenset[str]:
    """The names that an expression reads."""
    if callable(expression):
        parameters = inspect.signature(expression).parameters.values()
        return frozenset(
            p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD
        )
    from kingpost.core import sandbox  # Jinja takes long to import, and most plans have no need

    return sandbox.names_in(expression)


def evaluate(expression: Expression, scope: Mapping[str, Any]) -> Any:
    """The value of an expression, as plain JSON."""
    try:
        if callable(expression):
            value = expression(**wanted(expression, scope))
        else:
            from kingpost.core import sandbox

            value = sandbox.value_of(expression, scope)
        return plain(list(value) if isinstance(value, Iterator | range) else value)
    except Exception as error:
        shown = getattr(expression, "__name__", expression)
        raise KingpostError(f'"{shown}" cannot be worked out: {error}') from error
