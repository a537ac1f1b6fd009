"""The one value of a call's arguments: accepted, edited by a person, or read from the journal."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from kingpost.core.arguments import InvalidArguments, as_shown, corrected, without_drawn
from kingpost.core.editing import side_effects
from kingpost.core.exact_values import StandIn, Unavailable, Vault, comparable
from kingpost.core.jsonish import Json, digest, dumps, plain
from kingpost.core.tool import Tool


@dataclass(frozen=True, slots=True)
class Arguments:
    """People and the journal get them as `shown`, and the tool
    and its rules from `exact`. `steady` leaves out what was drawn by a default, for keys, and
    `identity` is equal exactly when two calls are the same."""

    shown: Json
    steady: Json
    exact: Json
    identity: str

    def unless_shown(self) -> Json | None:
        """`exact`, if it has to be stored beside `shown`."""
        return None if dumps(self.exact) == dumps(self.shown) else self.exact


def accept(tool: Tool, args: Mapping[str, Any], vault: Vault, key: Callable[[], str]) -> Arguments:
    """Correct and validate arguments, or raise `InvalidArguments`. Their secrets go into the
    vault, under a hash that takes the `key`."""
    with _validating(tool):
        values = tool.parameters.validate(corrected(args, tool.correct))
    return _arguments(tool, values, args, vault, key)


def edit(tool: Tool, old: Arguments, typed: Json) -> Arguments:
    """Arguments with a person's changes, which alone are validated."""
    typed = {
        k: v for k, v in typed.items() if k not in old.shown or dumps(v) != dumps(old.shown[k])
    }
    with _validating(tool):
        values = tool.parameters.codec.thaw(old.exact, StandIn)
        values = tool.parameters.edit(values, old.shown, corrected(typed, tool.correct))
        new = _arguments(tool, values, values, vault := Vault(), str)
        if vault.values:
            raise InvalidArguments("A secret is never stored, so it cannot be edited.")
        for problem in side_effects(before := new.shown | old.shown, before | typed, new.shown):
            raise InvalidArguments(problem)
    return new


def stored(tool: Tool, shown: Json, exact: Json | None, identity: str) -> Arguments:
    """Arguments from the journal."""
    if identity:
        return Arguments(shown, shown, shown if exact is None else exact, identity)
    # Format 1 kept only what was shown. What validating it does not give back is lost.
    try:
        one, two = (accept(tool, shown, Vault(), str) for _ in range(2))
    except InvalidArguments as error:
        raise Unavailable(str(error)) from None
    exact = dict(one.exact)
    for name, value in one.shown.items():
        if name not in shown and name in one.steady:
            del exact[name]  # the tool has gained it since
        elif one.steady.get(name) != shown.get(name) or value != two.shown[name]:
            scalar = name in shown and type(exact[name]) in (int, float, str)
            exact[name] = shown[name] if scalar else {"$": "held", "v": ""}
    same = exact.items() <= one.exact.items()
    return Arguments(shown, shown, exact, one.identity if same else _identity(exact))


def _arguments(
    tool: Tool, values: Json, given: Mapping[str, Any], vault: Vault, key: Callable[[], str]
) -> Arguments:
    def hold(value: Any) -> str:
        return vault.hold(value, key())

    exact, known = tool.parameters.codec.freeze(values, hold), tool.parameters.schema["properties"]
    values = tool.parameters.codec.thaw(exact, lambda hash: vault.values.get(hash) or StandIn(hash))
    kept = {k: v for k, v in values.items() if k in given or "default" in known.get(k, ())}
    kept = without_drawn(kept, given)
    shown, steady = plain([as_shown(values), as_shown(kept, drawn=False)])
    # Defaults are left out, so that a call is still itself when its tool gains or changes one.
    usual = tool.parameters.usual
    own = {k: v for k, v in kept.items() if k in given and (usual.get(k, ...) == v) is not True}
    return Arguments(shown, steady, exact, _identity(tool.parameters.codec.freeze(own, hold)))


@contextmanager
def _validating(tool: Tool) -> Iterator[None]:
    try:
        yield
    except InvalidArguments as error:
        raise InvalidArguments(f"Invalid arguments for {tool.name}: {error}") from None


def _identity(exact: Json) -> str:
    return digest(comparable(exact))[:24]
