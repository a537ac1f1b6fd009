"""The money that a write's result says has moved, and which way."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from kingpost.checks.arguments import holds, number_in
from kingpost.checks.evidence import Source, cents
from kingpost.checks.records import MAX_DEPTH, unit_of
from kingpost.checks.verbs import CHINESE, FAMILY, is_past, verb
from kingpost.checks.walking import name_words
from kingpost.checks.workings import sums

MAX_PARTS = 6

Way = Literal["refund", "credit", "pay", "plain"]
"""An amount is `plain` if nothing says which way it went, or that it moved at all."""
WAYS: dict[str, set[Way]] = {"refund": {"refund"}, "return": {"refund"}}
WAYS |= {"credit": {"refund", "credit"}, "pay": {"pay"}, "transfer": set()}

_AT_REST = re.compile(
    r"\b(?:\w{4,}able|eligible|max\w*|limit|due|pending|request\w*|remain\w*|outstanding"
    r"|(?:bal|balance)(?! change)|estimat\w+|quot\w+|preview|original|previous|prior|waived"
    r"|discount)\b|待|可|预计|历史|余额|原[价金]"
)
_OUTCOME = re.compile(r"(?i:status|state|result)|状态|结果")
_DONE = frozenset({"ok", "success", "issued", "committed", "applied", "processed", "completed"})
_UNDONE = re.compile(r"(?i:fail|error|declin|denied|reject)|失败|拒绝")
_UNDECIDED = re.compile(r"(?i:review|approval)|[待中].{0,2}审|审核中")
_KIND = re.compile(r"(?i:type|kind|direction)$|类型$")
_FEE = re.compile(r"\b(?:fees?|penalty)\b|费用?$|[已实]付|补[差款]")
_SIGNED = re.compile(r"differen|adjust|差")


class Movement(NamedTuple):
    """`path` has the keys that lead to it, and an empty one for each list."""

    way: Way
    path: tuple[str, ...]
    number: float
    whole: bool

    def value(self, in_cents: bool) -> int:
        """In hundredths. `in_cents` says how to read a whole number of no stated unit."""
        unit = unit_of(" ".join(self.path)) or ("minor" if self.whole and in_cents else "major")
        return round(self.number) if unit == "minor" else cents(self.number)

    @property
    def may_be_old(self) -> bool:
        """Whether it is told as a record tells its history, and not as a quote is given."""
        return "" in self.path or any(is_past(w) for key in self.path for w in name_words(key))


class Results:
    """An index of the tools' results, in order."""

    def __init__(self) -> None:
        self._results: list[Any] = []

    def read(self, source: Source) -> None:
        if source.origin == "tool":
            self._results.append(source.data)

    def only_repeat(self, result: Any, ways: Collection[Way]) -> bool:
        """Whether all that a result shows to have moved those ways stood in one before it."""
        moved = {m for m in movements(result) if m.way in ways}
        if not moved or not all(m.may_be_old for m in moved) or result not in self._results:
            return False
        earlier = self._results[: self._results.index(result)]
        return any(moved <= set(movements(other)) for other in earlier)


def come_to(moved: Iterable[Movement], wanted: Collection[int]) -> bool:
    """Whether one of the movements, or the sum of some, is a wanted amount in either unit."""
    moved = list(moved)
    for in_cents in (False, True):
        values = {movement.value(in_cents) for movement in moved}
        parts = [[movement.value(in_cents)] for movement in moved]
        values |= sums(parts) if len(parts) <= MAX_PARTS else {sum(v for (v,) in parts)}
        if not values.isdisjoint(set(wanted) - {0}):
            return True
    return False


def movements(value: Any, path: tuple[str, ...] = (), kind: str = "") -> Iterator[Movement]:
    """Each amount in plain JSON, but for balances, quotes and what is said not to have happened."""
    if isinstance(value, dict) and len(path) < MAX_DEPTH and not is_undone(value):
        kinds = (v for k, v in value.items() if type(v) is str and _KIND.search(str(k)))
        kind = next(kinds, kind)[:80]
        for key, item in value.items():
            yield from movements(item, (*path, str(key)), kind)
    elif isinstance(value, list) and len(path) < MAX_DEPTH:
        for item in value:
            yield from movements(item, (*path, ""), kind)
    elif type(value) in (int, float, str) and (keys := [*filter(None, path)]):
        is_code = type(value) is str and (len(value) > 32 or value.isdigit())
        number = None if is_code else number_in(value) if type(value) is str else value
        names = [" ".join(name_words(name)) for name in (keys[-1], kind, *keys[-2::-1])]
        is_amount = number and abs(number) < 1e15 and holds(keys[-1]) in ("money", "")
        if number and is_amount and not any(map(_AT_REST.search, names)):
            way = _way(names, number < 0, holds(keys[-1]) == "money")
            yield Movement(way, path, abs(float(number)), type(value) is int)


def is_undone(record: Mapping[str, Any]) -> bool:
    """Whether a record says that it failed, or that someone has yet to decide on it."""
    flags = (
        word for key, value in record.items() if value is False for word in name_words(str(key))
    )
    if not _DONE.isdisjoint(flags):
        return True
    states = (v[:80] for k, v in record.items() if type(v) is str and _OUTCOME.search(str(k)))
    return any(_UNDONE.search(state) or is_undecided(state) for state in states)


def is_undecided(status: str) -> bool:
    """Whether a status says that a person must still agree."""
    return _UNDECIDED.search(status[:80]) is not None


def _way(names: Iterable[str], negative: bool, is_money: bool) -> Way:
    """By the nearest name that gives one."""
    for name in (name.replace("credit card", "") for name in names):
        acts = {*map(verb, name.split()), *(FAMILY[word] for word in re.findall(CHINESE, name))}
        if "refund" in acts or "实退" in name:
            return "refund"
        if "pay" in acts or _FEE.search(name) or _SIGNED.search(name):
            return "refund" if negative else "pay"
        if "credit" in acts:
            return "credit"
    return "refund" if negative and is_money else "plain"
