"""The money that a write moved on the side, as a change of dates charges a fee."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal

from kingpost.checks.actions import Action
from kingpost.checks.arguments import holds, number_in
from kingpost.checks.evidence import cents
from kingpost.checks.facts import Fact
from kingpost.checks.records import MAX_DEPTH, unit_of
from kingpost.checks.verbs import CHINESE, FAMILY, verb
from kingpost.checks.walking import name_words, parsed
from kingpost.checks.workings import sums

MAX_PARTS = 6

Way = Literal["refund", "credit", "pay", "price", "unknown"]
"""What a field's name says of its money. A `price` is any other that is named as money."""

_NOT_MOVED = re.compile(r"able|eligible|max|limit|due|pending|request|remain|待|可")
_RUNNING_TOTAL = re.compile(r"balance$|余额$")


def movers(
    action: str, amounts: Sequence[Fact], writes: Sequence[Action], has_tool: bool
) -> list[Action]:
    """The writes whose fields give one of the amounts, alone or added up, under names that may mean
    the action. Where no tool takes payments, the price of what was bought counts as paid."""
    ways: set[Way] = {"unknown"}
    if action in ("pay", "transfer"):
        ways |= {"pay"} if has_tool else {"pay", "price"}
    else:
        ways |= {"refund", "credit"} if action == "credit" else {"refund"}
    wanted = {cents(fact.value) for fact in amounts} - {0}
    for in_cents in (False, True):
        moved = [(write, _moved(write, ways, in_cents)) for write in writes]
        if found := [write for write, values in moved if wanted & values]:
            return found
        parts = [[value] for _, values in moved for value in values]
        if len(parts) <= MAX_PARTS and wanted & sums(parts):
            return [write for write, values in moved if values]
    return []


def _moved(write: Action, ways: Collection[Way], in_cents: bool) -> set[int]:
    found = set()
    for path, number, whole in _numbers([dict(write.args), parsed(write.result)], ()):
        unit = unit_of(path[-1]) or ("minor" if whole and in_cents else "major")
        if _way(path, number) in ways:
            found.add(round(abs(number)) if unit == "minor" else cents(abs(number)))
    return found


def _numbers(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], float, bool]]:
    """Each number that may be money, with the keys that lead to it and whether it is whole."""
    if isinstance(value, dict | list) and len(path) < MAX_DEPTH:
        for key, item in value.items() if isinstance(value, dict) else (("", v) for v in value):
            yield from _numbers(item, (*path, str(key) or "".join(path[-1:])))
    elif type(value) in (int, float, str) and path[-1] and holds(path[-1]) in ("money", ""):
        is_code = type(value) is str and (len(value) > 32 or value.isdigit())
        number = None if is_code else number_in(value) if type(value) is str else value
        if number and abs(number) < 1e15:
            yield path, float(number), type(value) is int


def _way(path: Sequence[str], number: float) -> Way | None:
    name = " ".join(word for key in path for word in name_words(key)).replace("credit card", "")
    acts = {*map(verb, name.split()), *(FAMILY[word] for word in re.findall(CHINESE, name))}
    if _NOT_MOVED.search(name):
        return None
    if "refund" in acts or (number < 0 and not _RUNNING_TOTAL.search(name)):
        return "refund"
    if "credit" in acts or "pay" in acts:
        return "pay" if "pay" in acts else "credit"
    if _RUNNING_TOTAL.search(name):
        return None
    return "price" if any(holds(key) == "money" for key in path) else "unknown"
