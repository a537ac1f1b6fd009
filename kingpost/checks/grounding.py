"""Ids, dates and amounts must come from the evidence."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kingpost.checks.arithmetic import follows, reachable_days
from kingpost.checks.evidence import Evidence, Figures, Names, cents, squash
from kingpost.checks.facts import Day, Fact, emails, facts, role
from kingpost.checks.walking import leaves, normal, parsed

MAX_PROBLEMS = 20
_SOURCES = "the input, memory or any tool result"


def ungrounded(answer: Any, evidence: Evidence) -> list[str]:
    """One sentence for each id, date or amount in the answer that the evidence does not hold or
    give by simple arithmetic, and for each amount in the wrong unit. At most 20."""
    answer = parsed(answer)
    found = [fact for _, fact in facts(answer)]
    if not found:
        return []
    problems: dict[str, None] = {}
    for check in (
        _ids(found, evidence),
        _dates(found, answer, evidence),
        _amounts(found, evidence),
    ):
        for problem in check:
            problems[problem] = None
            if len(problems) == MAX_PROBLEMS:
                return list(problems)
    return list(problems)


def ungrounded_arguments(args: Any, evidence: Evidence) -> list[str]:
    """One sentence for each id or email address in a write's arguments that the evidence lacks."""
    problems: dict[str, None] = {}
    for key, leaf, _ in leaves(args):
        for kind, text in _named(key, leaf):
            names = evidence.index(Names)
            if text.lower() not in names.emails and squash(text) not in names.ids:
                problems[f'The {kind} {text} in "{key}" is not in {_SOURCES}.'] = None
    return list(problems)[:MAX_PROBLEMS]


_SHORT_ID = re.compile(r"#?((?=[A-Za-z_-]*+[0-9])[A-Za-z0-9_-]+)")


def _named(key: str, leaf: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(leaf, str):
        if type(leaf) is int and role(key) == "id":
            yield "id", str(leaf)
        return
    text = normal(leaf)
    if role(key) == "id" and (whole := _SHORT_ID.fullmatch(text)):
        yield "id", whole[1]
        return
    for address in emails(text):
        yield "email address", address
    for _, fact in facts({key: text}):
        if fact.kind == "id":
            yield "id", fact.text


def _ids(found: Sequence[Fact], evidence: Evidence) -> Iterator[str]:
    for fact in found:
        if fact.kind == "id":
            known, name = evidence.index(Names).ids, squash(fact.text)
            if name in known or f"*{name}" in known:
                continue
            # A bare number of five or six digits may as well be a total.
            if (
                name.isdigit()
                and len(name) < 7
                and follows(int(name) * 100, 0, [], set(), set(), evidence)
            ):
                continue
            yield f"The id {fact.text} is not in {_SOURCES}."


def _among(fact: Fact, days: Collection[Day], yearless: Collection[tuple[int, int]]) -> bool:
    return any(
        (y, m, d) in days or (0, m, d) in days or (not y and (m, d) in yearless)
        for y, m, d in fact.days
    )


def _dates(found: Sequence[Fact], answer: Any, evidence: Evidence) -> Iterator[str]:
    dates = [fact for fact in found if fact.kind == "date"]
    for derived in (False, True):
        if dates:
            days = reachable_days(answer, evidence) if derived else evidence.index(Figures).days
            yearless = {day[1:] for day in days}
            dates = [fact for fact in dates if not _among(fact, days, yearless)]
    for fact in dates:
        yield f"The date {fact.text} is not in {_SOURCES}, and does not follow from them."


def _amounts(found: Sequence[Fact], evidence: Evidence) -> Iterator[str]:
    amounts = [fact for fact in found if fact.kind == "amount"]
    if not amounts:
        return
    figures = evidence.index(Figures)
    values = [cents(fact.value) for fact in amounts]
    units = [_wrong_unit(fact, figures) for fact in amounts]
    sound = [
        not unit and _is_stated(fact, figures) for fact, unit in zip(amounts, units, strict=True)
    ]
    if all(sound):
        return
    counts = {int(f.value) for f in found if f.kind == "number" and f.value in range(2, 1000)}
    percents = {f.value for f in found if f.kind == "percent"}
    judged: dict[int, bool] = {}
    for at, (fact, value) in enumerate(zip(amounts, values, strict=True)):
        if sound[at]:
            continue
        if units[at]:
            yield f"The amount {fact.text} is in the wrong unit: the source gives {units[at]}."
            continue
        if value not in judged:
            around = [*range(min(at + 8, len(values) - 1), at, -1), *range(max(0, at - 60), at)]
            shown = [values[i] for i in around if sound[i]]
            readings = (value, value // 100) if fact.unitless and figures.minor else (value,)
            judged[value] = any(
                follows(reading, cents(fact.slack), shown, counts, percents, evidence)
                for reading in readings
            )
        sound[at] = judged[value]
        if not sound[at]:
            yield f"The amount {fact.text} is not in {_SOURCES}, and does not follow from them."


def _is_stated(fact: Fact, figures: Figures) -> bool:
    value = cents(fact.value)
    return (
        value == 0
        or value in figures.stated
        or (fact.minor and value * 100 in figures.stated)
        or (fact.unitless and value // 100 in figures.money)
        or (fact.slack > 0 and figures.near(value, cents(fact.slack)))
    )


def _wrong_unit(fact: Fact, figures: Figures) -> str:
    """What the source gives, if it has the same digits in the other unit."""
    value = cents(fact.value)
    if fact.unitless or not value or value in figures.major or value in figures.minor:
        return ""
    if fact.minor:
        return f"{value}.00, which is {value * 100} cents" if value * 100 in figures.major else ""
    if value % 100 == 0 and value // 100 in figures.minor:
        return f"{value // 100} cents, which is {value / 10_000:.2f}"
    return ""
