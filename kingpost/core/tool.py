"""`tool`: a function that workers may call, and what its author declares about it."""

import inspect
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from kingpost.core import validation
from kingpost.core.arguments import (
    Correction,
    InvalidArguments,
    Parameters,
    Signature,
    as_shown,
    check_corrections,
    corrected,
    read_docstring,
    without_drawn,
)
from kingpost.core.editing import side_effects
from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.exact_values import Codec, StandIn, Unavailable, Vault, comparable
from kingpost.core.jsonish import Json, digest, dumps, plain

Risk = Literal["read", "write", "irreversible"]
Hook = Callable[..., Any]
"""A function, sync or async, that takes by name whichever of the values on offer it wants."""

IN_WORKER = ContextVar("in_worker", default=False)
"""Set while a worker's code runs, where a write that passed no gateway would be a real one."""

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_EXTRA_NAMES = {"undo": {"result"}, "validate": {"result"}}
_HOOKS = ("approval", "require", "check", "undo", "key", "validate", "simulate")
_KINDS = {
    **dict.fromkeys(_HOOKS, validation.FUNCTION | validation.NONE),
    "approval": validation.FUNCTION | validation.FLAG,
    **dict.fromkeys(("idempotent", "repeatable"), validation.FLAG),
    "timeout": validation.POSITIVE,
    "retries": validation.WHOLE,
    "cache": validation.AMOUNT,
    "correct": validation.MAPPING,
    **dict.fromkeys(("fields", "stated"), validation.LIST),
    "rows": validation.COUNT,
}


@dataclass(frozen=True, slots=True)
class Arguments:
    """The one value of a call's arguments. People and the journal get it as `shown`, and the tool
    and its rules from `exact`. `steady` leaves out what was drawn by a default, for keys, and
    `identity` is equal exactly when two calls are the same."""

    shown: Json
    steady: Json
    exact: Json
    identity: str

    def unless_shown(self) -> Json | None:
        """`exact`, if it has to be stored beside `shown`."""
        return None if dumps(self.exact) == dumps(self.shown) else self.exact


@dataclass(frozen=True, eq=False, repr=False)
class Tool:
    """A function with its description, its parameters and its rules. `tool` makes one."""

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

    def __post_init__(self) -> None:
        if self.approval is None:
            object.__setattr__(self, "approval", False)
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
                self._check_names(role, _required(hook))

    def _check_names(self, role: str, names: Collection[str]) -> None:
        known = {*self.parameters.schema["properties"], "ctx", *_EXTRA_NAMES.get(role, ())}
        for name in names:
            if name not in known:
                raise KingpostError(
                    f'The {role}= of tool "{self.name}" takes "{name}", which is not one of its '
                    f"arguments.{did_you_mean(name, known)}"
                )

    def __repr__(self) -> str:
        return f"Tool({self.name!r}, risk={self.risk!r})"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Call the bare function, with no guard: for a tool's own unit tests."""
        if self.writes and IN_WORKER.get():
            raise KingpostError(
                f"Calling {self.name}(...) directly would skip its approval and its journal, and "
                f"would write in an eval or a replay. Use `await ctx.call({self.name}, ...)`."
            )
        return self.function(*args, **kwargs)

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
        return "ctx" in inspect.signature(self.function).parameters

    @property
    def codec(self) -> Codec:
        return self.parameters.codec

    def accept(self, args: Mapping[str, Any], vault: Vault, key: Callable[[], str]) -> Arguments:
        """Correct and validate arguments, or raise `InvalidArguments`. Their secrets go into the
        vault, under a hash that takes the `key`."""
        with self._validating():
            values = self.parameters.validate(corrected(args, self.correct))
        return self._arguments(values, args, vault, key)

    def edit(self, old: Arguments, typed: Json) -> Arguments:
        """Arguments with a person's changes, which alone are validated."""
        typed = {
            k: v for k, v in typed.items() if k not in old.shown or dumps(v) != dumps(old.shown[k])
        }
        with self._validating():
            values = self.codec.thaw(old.exact, StandIn)
            values = self.parameters.edit(values, old.shown, corrected(typed, self.correct))
            new = self._arguments(values, values, vault := Vault(), str)
            if vault.values:
                raise InvalidArguments("A secret is never stored, so it cannot be edited.")
            for place in side_effects(old.shown, {**old.shown, **typed}, new.shown):
                raise InvalidArguments(f'The edit would change "{place}" too. Reject the call.')
        return new

    def stored(self, shown: Json, exact: Json | None, identity: str) -> Arguments:
        """Arguments from the journal."""
        if identity:
            return Arguments(shown, shown, shown if exact is None else exact, identity)
        # Format 1 kept only what was shown. What validating it does not give back is lost.
        try:
            one, two = (self.accept(shown, Vault(), str) for _ in range(2))
        except InvalidArguments as error:
            raise Unavailable(str(error)) from None
        exact = dict(one.exact)
        for name, value in one.shown.items():
            if one.steady.get(name) != shown.get(name) or value != two.shown[name]:
                scalar = name in shown and type(exact[name]) in (int, float, str)
                exact[name] = shown[name] if scalar else {"$": "held", "v": ""}
        return Arguments(shown, shown, exact, _identity(exact))

    def _arguments(
        self, values: Json, given: Mapping[str, Any], vault: Vault, key: Callable[[], str]
    ) -> Arguments:
        def hold(value: Any) -> str:
            return vault.hold(value, key())

        exact, known = self.codec.freeze(values, hold), self.parameters.schema["properties"]
        values = self.codec.thaw(exact, lambda hash: vault.values.get(hash) or StandIn(hash))
        kept = {k: v for k, v in values.items() if k in given or "default" in known.get(k, ())}
        kept = without_drawn(kept, given)
        shown, steady = plain([as_shown(values), as_shown(kept, drawn=False)])
        return Arguments(shown, steady, exact, _identity(self.codec.freeze(kept, hold)))

    @contextmanager
    def _validating(self) -> Iterator[None]:
        try:
            yield
        except InvalidArguments as error:
            raise InvalidArguments(f"Invalid arguments for {self.name}: {error}") from None


def _identity(exact: Json) -> str:
    return digest(comparable(exact))[:24]


def _required(hook: Hook) -> list[str]:
    return [
        p.name
        for p in inspect.signature(hook).parameters.values()
        if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]


def wanted(hook: Hook, args: Mapping[str, Any], **extra: Any) -> dict[str, Any]:
    """The arguments that `hook` asks for. With **kwargs it gets all of the tool's own."""
    parameters = inspect.signature(hook).parameters
    takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    named = {name: value for name, value in extra.items() if name in parameters}
    return {name: value for name, value in args.items() if takes_all or name in parameters} | named


def tool(
    function: None = None,
    /,
    *,
    risk: Risk | None = None,
    approval: Hook | bool = False,
    idempotent: bool = False,
    check: Hook | None = None,
    undo: Hook | None = None,
    key: Hook | None = None,
    name: str | None = None,
    description: str | None = None,
    **options: Any,
) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a function as a tool. `risk` has no default; `options` are fields of `Tool`."""
    if function is not None or risk is None:
        raise KingpostError(
            'Say what a tool may do: @tool(risk="read"), "write" or "irreversible".'
        )
    for option in options.keys() - Tool.__dataclass_fields__.keys():
        known = Tool.__dataclass_fields__
        raise KingpostError(f'tool() has no option "{option}".{did_you_mean(option, known)}')

    def declare(function: Callable[..., Any]) -> Tool:
        about, notes = read_docstring(description or inspect.getdoc(function) or "")
        rules = {"approval": approval, "check": check, "undo": undo, "key": key, **options}
        parameters = Signature(function, notes)
        title = name or function.__name__
        return Tool(function, title, about, parameters, risk, idempotent=idempotent, **rules)

    return declare
