"""What a user's function takes, when it may be a partial, a method or a callable object."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """Those that a caller may give. What a partial has bound is not among them."""
    if not isinstance(function, partial):
        return inspect.signature(function).parameters
    # Made afresh, since `update_wrapper` would have it claim its function's whole signature.
    fresh = partial(function.func, *function.args, **function.keywords)
    own = parameters_of(function.func)
    parameters = inspect.signature(fresh).parameters.items()
    return {name: p for name, p in parameters if name in own and name not in function.keywords}


def behind(function: Callable[..., Any]) -> Any:
    """The function that a partial calls, or else the function itself."""
    return behind(function.func) if isinstance(function, partial) else function


def is_unbound(function: Any) -> bool:
    """Whether it is a method that still wants its object."""
    first = (
        next(iter(parameters_of(function).values()), None) if inspect.isfunction(function) else None
    )
    return first is not None and (first.name == "self" or str(first) == "cls")


def inspected_once(function: F) -> F:
    """For a method whose signature LangChain or LangGraph reads again at every call."""
    vars(function)["__signature__"] = inspect.signature(function)
    return function
