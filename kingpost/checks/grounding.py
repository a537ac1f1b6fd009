"""Ids, dates and amounts must come from the evidence."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any

from kingpost.checks.arithmetic import MAX_FACTORS, Arithmetic
from kingpost.checks.dates import is_among, unreachable
from kingpost.checks.evidence import Evidence, Figures, KnownIds, WholeFields, cents, squash
from kingpost.checks.excerpts import needles_for
from kingpost.checks.facts import Fact, facts
from kingpost.checks.formulas import formulas
from kingpost.checks.in_cents import InCents
from kingpost.checks.numerals import counts_in_words
from kingpost.checks.walking import parsed, prose_of
from kingpost.checks.workings import MAX_OPERANDS
from kingpost.core.notation import SIGNS, currencies_in

MAX_PROBLEMS = 20
MAX_COUNT = 366
"""The most days or items that a sum which is written out may count with no source."""
_SOURCES = "the input, memory or any tool result"
_WRONG_UNIT = "The amount {} is in the wrong unit: the source gives {}."
_SHARED = {"$": ("MXN", *(SIGNS[s] for s in SIGNS if "$" in s)), "¥": ("CNY", "JPY")}
_SPOKEN = {"dollar": "$", "euro": "EUR", "pound": "GBP", "yuan": "CNY"}


def ungrounded(
    answer: Any, evidence: Evidence, *, dates: bool = True, given: Collection[Decimal] = ()
) -> list[str]:
    """One sentence for each id, date or amount in the answer that the evidence does not hold or
    give by simple arithmetic, and for each amount in the wrong unit. At most 20.

    `given` are amounts that need no source, in either unit."""
    answer = parsed(answer)
    found = [fact for _, fact in facts(answer) if dates or fact.kind != "date"]
    if free := {cents(float(abs(n))) // unit for n in given for unit in (1, 100)}:
        found = [f for f in found if not (f.kind == "amount" and cents(f.value) in free)]
    if not found:
        return []
    _seek(found, evidence)
    fields = evidence.index(WholeFields)
    if not fields.currencies and all(_is_field(fact, fields) for fact in found):
        return []
    problems: dict[str, None] = {}
    for check in (
        _ids(found, evidence),
        _dates(found, answer, evidence),
        _amounts_in_either_unit(found, answer, evidence),
        _currencies(found, evidence),
    ):
        for problem in check:
            problems[problem] = None
            if len(problems) == MAX_PROBLEMS:
                return list(problems)
    return list(problems)


def in_wrong_unit(answer: Any, evidence: Evidence) -> list[str]:
    """The part of `ungrounded` that holds even if the model has sources that no check can read."""
    amounts = [fact for _, fact in facts(parsed(answer)) if fact.kind == "amount"]
    _seek(amounts, evidence)
    figures = evidence.index(Figures)
    units = {fact.text: _wrong_unit(_likelier(fact, figures), figures) for fact in amounts}
    return [_WRONG_UNIT.format(*found) for found in units.items() if found[1]][:MAX_PROBLEMS]


def _seek(found: Sequence[Fact], evidence: Evidence) -> None:
    """Read the rows of large sources that the ids name, and search for what those leave open."""
    evidence.seek(needle for fact in found if fact.kind == "id" for needle in needles_for(fact))
    unsettled = (f for f in found if f.kind in ("amount", "date") and not _is_settled(f, evidence))
    evidence.seek(needle for fact in unsettled for needle in needles_for(fact))


def _is_settled(fact: Fact, evidence: Evidence) -> bool:
    figures = evidence.index(Figures)
    if fact.kind == "date":
        return is_among(fact, figures.days)
    return cents(fact.value) in figures.major or cents(fact.value) in figures.minor


def _is_field(fact: Fact, fields: WholeFields) -> bool:
    if fact.kind == "amount":
        return cents(fact.value) in fields.amounts
    return fact.kind in ("number", "percent") or fact.text in fields.texts


def _ids(found: Sequence[Fact], evidence: Evidence) -> Iterator[str]:
    arithmetic = None
    for text in dict.fromkeys(fact.text for fact in found if fact.kind == "id"):
        known, name = evidence.index(KnownIds).ids, squash(text)
        if name in known or f"*{name}" in known:
            continue
        # A bare number of five or six digits may as well be a total.
        if name.isdigit() and 5 <= len(name) < 7:
            arithmetic = arithmetic or Arithmetic(evidence)
            if arithmetic.follows(int(name) * 100):
                continue
        yield f"The id {text} is not in {_SOURCES}."


def _currencies(found: Sequence[Fact], evidence: Evidence) -> Iterator[str]:
    """Amounts in a currency that no source mentions, where the records name another."""
    fields = evidence.index(WholeFields)
    given = set().union(*map(_currencies_of, fields.currencies))
    for fact in found if given else ():
        used = _currencies_of(fact.text) if fact.kind == "amount" else set()
        if used and not used & given and not any(used & _currencies_of(t) for t in fields.texts):
            named = " and ".join(sorted(fields.currencies))
            yield _WRONG_UNIT.format(fact.text, named)
            return


def _currencies_of(text: str) -> set[str]:
    """The codes that a text may mean. A bare $ is any dollar, and ¥ yuan or yen."""
    named = {
        *currencies_in(text),
        *(code for word, code in _SPOKEN.items() if word in text.lower()),
    }
    return named.union(*(_SHARED.get(name, ()) for name in named)) - _SHARED.keys()


def _dates(found: Sequence[Fact], answer: Any, evidence: Evidence) -> Iterator[str]:
    for fact in unreachable([fact for fact in found if fact.kind == "date"], answer, evidence):
        yield f"The date {fact.text} is not in {_SOURCES}, and does not follow from them."


def _amounts_in_either_unit(found: Sequence[Fact], answer: Any, evidence: Evidence) -> list[str]:
    problems = list(_amounts(found, answer, evidence))
    if problems and (other := evidence.index(InCents)).differs:
        return min(problems, list(_amounts(found, answer, other.evidence)), key=len)
    return problems


def _amounts(found: Sequence[Fact], answer: Any, evidence: Evidence) -> Iterator[str]:
    places = [at for at, fact in enumerate(found) if fact.kind == "amount"]
    if not places:
        return
    amounts, figures = [found[at] for at in places], evidence.index(Figures)
    amounts = [_likelier(fact, figures) for fact in amounts]
    values = [cents(fact.value) for fact in amounts]
    units = [_wrong_unit(fact, figures) for fact in amounts]
    sound = [
        not unit and _is_stated(fact, figures) for fact, unit in zip(amounts, units, strict=True)
    ]
    if all(sound):
        return
    arithmetic = Arithmetic(evidence)
    prose = prose_of(answer)
    worded = sorted(counts_in_words(prose))[:MAX_FACTORS]
    derived: set[int] = set()
    written = formulas(prose)

    def is_sound(operand: str) -> bool:
        number = float(operand.rstrip("%"))
        if operand.endswith("%"):
            return arithmetic.knows_percent(number)
        is_count = number % 1 == 0 and number <= MAX_COUNT and cents(number) not in values
        return is_count or any(
            cents(number) in s for s in (derived, figures.stated, figures.tallies)
        )

    def follows(at: int) -> bool:
        fact, value = amounts[at], values[at]
        if any(f.result == value and all(map(is_sound, f.operands)) for f in written):
            return True
        later = range(min(at + 8, len(values) - 1), at, -1)
        shown = [values[i] for i in (*later, *range(max(0, at - MAX_OPERANDS), at)) if sound[i]]
        near = found[max(0, places[at] - MAX_OPERANDS) : places[at] + 8][::-1]
        counts = {int(f.value): 0 for f in near if f.kind == "number" and f.value % 1 == 0}
        percents = {f.value: 0 for f in near if f.kind == "percent"}
        factors = [*worded, *list(counts)[:MAX_FACTORS]], list(percents)[:MAX_FACTORS]
        readings = (value, value // 100) if fact.unitless and figures.minor else (value,)
        return any(arithmetic.follows(r, cents(fact.slack), shown, *factors) for r in readings)

    # A total may come before the figures that it is worked out from, so failures get a second look.
    failed = []
    for at, value in enumerate(values):
        if not sound[at] and not units[at] and (value in derived or follows(at)):
            sound[at] = True
            derived.add(value)
        if not sound[at]:
            failed.append(at)
            if len(failed) == MAX_OPERANDS * 5:
                break
    wrong = False
    for at in failed:
        text = amounts[at].text
        if units[at]:
            wrong = True
            yield _WRONG_UNIT.format(text, units[at])
        elif not (values[at] in derived or (derived and follows(at))):
            wrong = True
            yield f"The amount {text} is not in {_SOURCES}, and does not follow from them."
    if len(failed) == MAX_OPERANDS * 5 and not wrong:
        yield "Too many amounts come before the figures they follow from. Give those first."


def _likelier(fact: Fact, figures: Figures) -> Fact:
    """The fact under the reading of its digits that the evidence holds. Money seldom has three
    decimals, so failing that 1.250 is 1250."""
    if not fact.other or cents(fact.value) in figures.stated:
        return fact
    better = cents(fact.other) in figures.stated or fact.other > fact.value
    return fact._replace(value=fact.other) if better else fact


def _is_stated(fact: Fact, figures: Figures) -> bool:
    value = cents(fact.value)
    return (
        value == 0
        or value in figures.stated
        or (fact.minor and value * 100 in figures.stated)
        or (fact.unitless and value in figures.tallies)
        or (fact.unitless and value // 100 in figures.money)
        or (fact.slack > 0 and figures.near(value, cents(fact.slack)))
    )


def _wrong_unit(fact: Fact, figures: Figures) -> str:
    """What the source gives, if it has the same digits in the other unit."""
    value = cents(fact.value)
    if fact.unitless or not value or value in figures.major or value in figures.minor:
        return ""
    if fact.minor and "." in fact.text:
        return ""  # a rate, such as 14.9¢
    if fact.minor:
        whole = value * 100 in figures.major or value * 100 in figures.minor
        return f"{value}.00, which is {value * 100} cents" if whole else ""
    if value % 100 == 0 and value // 100 in figures.minor:
        return f"{value // 100} cents, which is {value / 10_000:.2f}"
    return ""
