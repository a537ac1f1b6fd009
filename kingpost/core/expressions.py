"""The expressions in a plan: sandboxed Jinja, so that a plan stays plain data, or functions."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import plain
from kingpost.core.tool import wanted

Expression = str | Callable[..., Any]


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # `order.items` means the order's items, not the method of its dict.
        if isinstance(obj, dict) and (attribute in obj or attribute != "get"):
            return obj.get(attribute, self.undefined(obj=obj, name=attribute))
        return super().getattr(obj, attribute)


_environment = _Environment(undefined=StrictUndefined)


@lru_cache(maxsize=4096)
def _compiled(source: str) -> Callable[..., Any]:
    return _environment.compile_expression(source, undefined_to_none=False)


@lru_cache(maxsize=4096)
def variables(expression: Expression) -> frozenset[str]:
    """The names that an expression reads."""
    if callable(expression):
        parameters = inspect.signature(expression).parameters.values()
        return frozenset(
            p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD
        )
    try:
        _compiled(expression)
        return frozenset(
            meta.find_undeclared_variables(_environment.parse(f"{{{{{expression}}}}}"))
        )
    except TemplateSyntaxError as error:
        raise KingpostError(f'"{expression}" is not an expression: {error}.') from None


def evaluate(expression: Expression, scope: Mapping[str, Any]) -> Any:
    """The value of an expression, as plain JSON."""
    try:
        if callable(expression):
            value = expression(**wanted(expression, scope))
        else:
            value = _compiled(expression)(scope)
        if isinstance(value, Undefined):
            value._fail_with_undefined_error()
        return plain(list(value) if isinstance(value, Iterator | range) else value)
    except Exception as error:
        shown = getattr(expression, "__name__", expression)
        raise KingpostError(f'"{shown}" cannot be worked out: {error}') from error
