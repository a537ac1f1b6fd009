"""Jinja's sandbox, as a plan's expressions use it."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kingpost.core.errors import KingpostError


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


def names_in(source: str) -> frozenset[str]:
    try:
        _compiled(source)
        return frozenset(meta.find_undeclared_variables(_environment.parse(f"{{{{ {source} }}}}")))
    except TemplateSyntaxError as error:
        raise KingpostError(f'"{source}" is not an expression: {error}.') from None


def value_of(source: str, scope: Mapping[str, Any]) -> Any:
    value = _compiled(source)(scope)
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    return value
