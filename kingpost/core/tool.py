"""`tool`: a function that workers may call, and what its author declares about it."""

import inspect
import re
import sys
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import EllipsisType, MethodType
from typing import Any, Generic, Literal, NoReturn, Protocol, TypedDict, Unpack, cast, overload

from typing_extensions import ParamSpec, TypeVar

from kingpost.core import validation
from kingpost.core.arguments import (
    Correction,
    Parameters,
    Signature,
    check_corrections,
    read_docstring,
)
from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.functions import behind, is_unbound, parameters_of

P = ParamSpec("P", default=...)
R = TypeVar("R", default=Any, covariant=True)

Risk = Literal["read", "write", "irreversible"]
Hook = Callable[..., Any]
"""A function, sync or async, that takes by name whichever of the values on offer it wants."""

Timeout = float | EllipsisType | None
"""Seconds for a person to decide. None is no deadline, and `...` is the team's."""
TIMEOUT = validation.Kind(
    validation.SECONDS.words, lambda v: v is ... or validation.SECONDS.fits(v)
)

IN_WORKER = ContextVar[bool | None]("in_worker", default=None)
"""True while a worker's code runs, where a write that passed no gateway would be a real one. False
in the rest of a step, where one tool may build on another's function. None outside any."""

_FOR_LANGCHAIN = (
    "Give it to create_agent as middleware=[kingpost.langchain.GuardMiddleware([{0}], db=...)] and "
    "not in tools=, or in a worker use ctx.langchain_tools. For a graph of your own, put the "
    "middleware's `tools` in a ToolNode."
)

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_EXTRA_NAMES = {"undo": {"result"}, "validate": {"result"}}
_HOOKS = ("approval", "require", "check", "undo", "key", "validate", "simulate")
_KINDS = {
    **dict.fromkeys(_HOOKS, validation.FUNCTION | validation.NONE),
    "approval": validation.FUNCTION | validation.FLAG,
    **dict.fromkeys(("idempotent", "repeatable"), validation.FLAG),
    "approvers": validation.COUNT,
    "group": validation.GROUP | validation.NONE,
    "approval_timeout": TIMEOUT,
    "timeout": validation.POSITIVE,
    "retries": validation.WHOLE,
    "cache": validation.AMOUNT,
    "correct": validation.MAPPING,
    **dict.fromkeys(("fields", "stated"), validation.LIST),
    "rows": validation.COUNT,
}


@dataclass(frozen=True, eq=False, repr=False)
class Tool(Generic[P, R]):
    """A function with its description, its parameters and its rules. `tool` makes one.
    `P` is what a caller gives it, and `R` what the function returns."""

    function: Callable[..., Any]
    name: str
    description: str
    parameters: Parameters
    risk: Risk
    approval: Hook | bool = False
    """When to ask a person. A rule may return the reason as text."""
    require: Hook | None = None
    """A business rule, which may read through `ctx`. False or text refuses the call."""
    stated: Collection[str] = ()
    """The arguments that may rest on the user's word alone."""
    idempotent: bool = False
    """A second call with the same `ctx.idempotency_key` changes nothing more."""
    check: Hook | None = None
    """Looks for a write whose outcome is unknown, and returns its result or None."""
    undo: Hook | None = None
    key: Hook | None = None
    """Returns a business key, for which this write happens once across all runs."""
    repeatable: bool = False
    """The same call twice in one step really is two writes."""
    timeout: float = 60.0
    retries: int = 2
    """How often a read, or an idempotent write, is called again after a passing fault."""
    cache: float = 300.0
    """For how many seconds a step's repeated read is answered from cache. 0 is for polling."""
    correct: Mapping[str, Sequence[Correction]] = field(default_factory=dict)
    fields: Sequence[str] = ()
    """The keys of the result, or of its rows, that a model sees."""
    rows: int = 20
    validate: Hook | None = None
    """Judges a result: False, text or an exception says what is wrong."""
    simulate: Hook | None = None
    """Gives a write's result in evals and forks, where the write is not made."""
    endpoint: Any = None
    """An `Endpoint` whose limits and circuit breaker this tool shares."""
    local: bool = False
    """The function acts on `ctx` alone, so it is run again and not read from the journal."""
    approvers: int = 1
    """How many different people have to approve a call."""
    group: str | None = None
    """The group whose members may approve a call."""
    approval_timeout: Timeout = ...

    def __post_init__(self) -> None:
        if self.approval is None or self.approval is False:
            # To name its approvers and give no rule is to want them for every call.
            object.__setattr__(self, "approval", self.approvers != 1 or self.group is not None)
        if self.cache is False:
            object.__setattr__(self, "cache", 0)
        if not _NAME.fullmatch(self.name):
            raise KingpostError(
                f'"{self.name}" cannot name a tool for a model. Pass name= with up to 64 ASCII '
                "letters, digits, _ or -."
            )
        if self.risk not in ("read", "write", "irreversible"):
            raise KingpostError(
                f'Tool "{self.name}" has risk={self.risk!r}. Use "read", "write" or "irreversible".'
            )
        if not self.description:
            raise KingpostError(
                f'Tool "{self.name}" has no description. Add a docstring that says when to use it.'
            )
        if inspect.isgeneratorfunction(self.function) or inspect.isasyncgenfunction(self.function):
            raise KingpostError(f'Tool "{self.name}" yields, so it would never run. Return a list.')
        validation.require(f'Tool "{self.name}"', vars(self), _KINDS)
        if not self.writes and (self.check or self.undo or self.key):
            raise KingpostError(
                f'Tool "{self.name}" only reads, so it takes no check, undo or key.'
            )
        check_corrections(self.name, self.correct, self.writes)
        self._check_names("correct", self.correct)
        self._check_names("stated", self.stated)
        for role in _HOOKS:
            if callable(hook := getattr(self, role)):
                is_method = is_unbound(hook) and is_unbound(self.function)
                self._check_names(role, _required(hook)[is_method:])

    def _check_names(self, role: str, names: Collection[str]) -> None:
        known = {*self.parameters.schema["properties"], "ctx", *_EXTRA_NAMES.get(role, ())}
        for name in names:
            if name not in known:
                raise KingpostError(
                    f'The {role}= of tool "{self.name}" takes "{name}", which is not one of its '
                    f"arguments.{did_you_mean(name, known)}"
                )

    def __get__(self, instance: object, owner: type | None = None) -> "Tool[..., R]":
        """A method is bound to its object, and so are those of its rules that take `self`."""
        if instance is None or not is_unbound(self.function):
            return self
        if not hasattr(instance, "__dict__"):
            raise KingpostError(
                f'Tool "{self.name}" is a method of a class with __slots__. Declare it on an '
                f"object instead: tool(risk=...)(shop.{self.name})."
            )
        # Always the same one, since a worker knows its tools by their identity.
        bound: Tool[..., R] | None = vars(instance).get(place := f"_tool_{id(self)}")
        if bound is None or bound.function.__self__ is not instance:  # type: ignore[attr-defined]
            parts = {name: getattr(self, name) for name in ("function", *_HOOKS)}
            methods: Any = {n: MethodType(f, instance) for n, f in parts.items() if is_unbound(f)}
            bound = vars(instance)[place] = replace(self, **methods)
        return bound

    def __repr__(self) -> str:
        return f"Tool({self.name!r}, risk={self.risk!r})"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Call the bare function, with no guard: for a tool's own unit tests."""
        if self.writes and IN_WORKER.get():
            raise KingpostError(
                f"Calling {self.name}(...) directly would skip its approval and its journal, and "
                f"would write in an eval or a replay. Use `await ctx.call({self.name}, ...)`."
            )
        if self.writes and IN_WORKER.get() is None and _in_langchain():
            raise KingpostError(
                f"{self.name}(...) was called from a graph or a chain, where it would skip its "
                f"approval and be made again on every resume. {_FOR_LANGCHAIN.format(self.name)}"
            )
        return self.function(*args, **kwargs)

    @property
    def __name__(self) -> NoReturn:
        """LangChain asks for this of whatever it is about to take for a plain function."""
        if sys._getframe(1).f_globals.get("__name__", "").startswith(("langchain", "langgraph")):
            raise KingpostError(
                f'The Kingpost tool "{self.name}" was handed to LangChain bare, where none of its '
                f"rules would hold. {_FOR_LANGCHAIN.format(self.name)}"
            )
        raise AttributeError("__name__")

    @property
    def writes(self) -> bool:
        return self.risk != "read"

    @cached_property
    def spec(self) -> dict[str, Any]:
        """The tool as a model is told of it."""
        about = {"name": self.name, "description": self.description}
        return {"type": "function", "function": {**about, "parameters": self.parameters.schema}}

    @cached_property
    def takes_context(self) -> bool:
        return "ctx" in parameters_of(self.function)


def _in_langchain() -> bool:
    config = sys.modules.get("langchain_core.runnables.config")
    return config is not None and config.var_child_runnable_config.get() is not None


def _required(hook: Hook) -> list[str]:
    return [
        p.name
        for p in parameters_of(hook).values()
        if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]


def wanted(hook: Hook, args: Mapping[str, Any], **extra: Any) -> dict[str, Any]:
    """The arguments that `hook` asks for. With **kwargs it gets all of the tool's own."""
    parameters = parameters_of(hook)
    takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    named = {name: value for name, value in extra.items() if name in parameters}
    return {name: value for name, value in args.items() if takes_all or name in parameters} | named


class ToolOptions(TypedDict, total=False):
    """The options of `tool`, which the fields of `Tool` describe."""

    approval: Hook | bool
    approvers: int
    group: str | None
    approval_timeout: Timeout
    require: Hook | None
    stated: Collection[str]
    idempotent: bool
    check: Hook | None
    undo: Hook | None
    key: Hook | None
    repeatable: bool
    timeout: float
    retries: int
    cache: float
    correct: Mapping[str, Sequence[Correction]]
    fields: Sequence[str]
    rows: int
    validate: Hook | None
    simulate: Hook | None
    endpoint: Any
    local: bool
    name: str | None
    description: str | None


class _TakesContext(Protocol[P, R]):
    def __call__(self, ctx: Any, *args: P.args, **kwargs: P.kwargs) -> R: ...


class _Declares(Protocol):
    @overload
    def __call__(self, function: _TakesContext[P, Awaitable[R]], /) -> Tool[P, R]: ...
    @overload
    def __call__(self, function: _TakesContext[P, R], /) -> Tool[P, R]: ...
    @overload
    def __call__(self, function: Callable[P, Awaitable[R]], /) -> Tool[P, R]: ...
    @overload
    def __call__(self, function: Callable[P, R], /) -> Tool[P, R]: ...


_UNSAID: Any = None


def tool(
    function: None = None, /, *, risk: Risk = _UNSAID, **options: Unpack[ToolOptions]
) -> _Declares:
    """Declare a function as a tool. `risk` has to be given."""
    if function is not None or risk is _UNSAID:
        raise KingpostError(
            'Say what a tool may do: @tool(risk="read"), "write" or "irreversible".'
        )
    for option in options.keys() - (known := ToolOptions.__optional_keys__):
        raise KingpostError(f'tool() has no option "{option}".{did_you_mean(option, known)}')

    def declare(function: Callable[..., Any]) -> Tool:
        rules: dict[str, Any] = dict(options)
        # A partial's own docstring is that of functools, unless it was given one.
        source = function if "__doc__" in getattr(function, "__dict__", ()) else behind(function)
        about = rules.pop("description", None) or inspect.getdoc(source) or ""
        about, notes = read_docstring(about)
        names = (getattr(named, "__name__", None) for named in (function, behind(function)))
        name = rules.pop("name", None) or next(filter(None, names), type(function).__name__)
        return Tool(function, name, about, Signature(function, notes), risk, **rules)

    return cast(_Declares, declare)
