"""Whether an amount or a date follows from the evidence by simple arithmetic.

Among a hundred prices nearly any figure is the difference of two. So the operands are tried from
the most telling (those that the answer shows, then those of one record) to the least, and a kind
of working counts only while it is unlikely to hit the figure by chance.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate, combinations
from typing import Any

from kingpost.checks.evidence import Evidence, Figures, cents
from kingpost.checks.facts import Day, facts, role
from kingpost.checks.walking import containers, leaves, normal

MAX_OPERANDS = 60
MAX_SUBSET = 8
CHANCE = 0.02


class Records:
    """Totals within one record or one column of a list."""

    def __init__(self) -> None:
        self.totals: set[int] = set()
        self.parts: set[int] = set()

    def read(self, source: Any, trusted: bool) -> None:
        for container in containers(source):
            columns: dict[str, list[int]] = defaultdict(list)
            rows = container.values() if isinstance(container, dict) else container
            for row in rows:
                if isinstance(row, dict):
                    for key, amount in _amounts(row).items():
                        columns[key].append(amount)
                elif type(row) in (int, float) and isinstance(container, list):
                    columns[""] += [cents(fact.value) for _, fact in facts(row)]
            for column in columns.values():
                self.totals.update((sum(column), round(sum(column) / len(column)), *column))
                if isinstance(container, list) and len(column) <= MAX_SUBSET:
                    self.parts |= _sums(column, signed=False)
            if isinstance(container, dict):
                own = _amounts(container)
                self.totals.update(own.values())
                if len(own) <= 5:
                    self.parts |= _sums(list(own.values()), signed=True)


def _amounts(record: dict[str, Any]) -> dict[str, int]:
    flat = {k: v for k, v in record.items() if not isinstance(v, dict | list)}
    found = list(facts(flat))
    amounts = {
        key: cents(f.value)
        for key, f in found
        if f.kind == "amount" or (f.kind == "number" and f.value % 1)
    }
    count = next((f.value for key, f in found if role(key) == "quantity"), None)
    if count is not None:
        amounts |= {f"{key} x quantity": round(a * count) for key, a in amounts.items()}
    return amounts


def _sums(amounts: Sequence[int], signed: bool) -> set[int]:
    sums = {0}
    for amount in amounts:
        sums |= {s + a for s in sums for a in ((amount, -amount) if signed else (amount,))}
    return {abs(s) for s in sums}


def _scaled(
    amounts: Collection[int], counts: Collection[int], percents: Collection[float]
) -> set[int]:
    factors = [f for n in sorted(counts)[:12] for f in (n, 1 / n)]
    factors += [f for p in sorted(percents)[:12] for f in (p / 100, 1 + p / 100, 1 - p / 100)]
    return {int(a * f + half) for a in amounts for f in factors for half in (0.000001, 0.500001)}


def _pairs(left: Collection[int], right: Collection[int]) -> set[int]:
    return {c for a in left for b in right if a != b for c in (a + b, abs(a - b))}


def _workings(
    shown: Sequence[int], counts: set[int], percents: set[float], evidence: Evidence
) -> Iterator[set[int]]:
    figures = evidence.index(Figures)
    counts, percents = counts | figures.counts, percents | figures.percents
    last = list(dict.fromkeys(reversed(shown[-MAX_OPERANDS:])))[:12]
    runs = {s for i in range(len(last)) for s in accumulate(last[i:])}
    yield _pairs(last, last) | runs | set(accumulate(reversed(shown[-MAX_OPERANDS:])))
    yield _scaled([*last, sum(last)], counts, percents)
    records = evidence.index(Records)
    yield records.totals
    yield records.parts
    yield _sums(last[:6], signed=True)
    yield _sums(last[:10], signed=False)
    money = figures.money
    if len(money) <= MAX_OPERANDS * 10:
        yield _pairs(last[:4], money)
        yield _scaled(money, counts, percents)
    if len(money) <= MAX_OPERANDS:
        yield _pairs(money, money)
    if len(money) <= MAX_SUBSET:
        yield {sum(c) for n in range(3, len(money) + 1) for c in combinations(money, n)}
        yield _pairs(_scaled(money, counts, percents), money)


def follows(
    amount: int,
    slack: int,
    shown: Sequence[int],
    counts: set[int],
    percents: set[float],
    evidence: Evidence,
) -> bool:
    """Whether `amount` can be worked out. `shown` are the answer's sound amounts, the nearest
    last, and `counts` and `percents` are its other numbers."""
    # A round figure is easier to hit: it is one of the whole amounts, not one of all the cents.
    grain = max(100 if amount % 100 == 0 else 1, 2 * slack)
    for results in _workings(shown, counts, percents, evidence):
        if amount in results or (slack and any(abs(r - amount) <= slack for r in results)):
            rivals = sum(
                amount <= 2 * r <= 3 * amount and (slack or r % grain == 0) > 0 for r in results
            )
            if rivals <= max(4, CHANCE * amount / grain):
                return True
    return False


_SPAN = re.compile(
    r"(?<![0-9])(?:([0-9]{1,3}) ?(?:-|–|~|to|至|到) ?)?([0-9]{1,3})[ -]?个?"
    r"(business day|working day|工作日|day|night|天|week|周|month|月(?! ?[0-9])|year|年)",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"tomorrow|yesterday|(?:next|following|previous) day"
    r"|day (?:after|before|later|earlier)|[明昨][天日]|次日"
)
_UNITS = {"business day": "work", "working day": "work", "工作日": "work", "week": "week"}
_UNITS |= {"周": "week", "month": "month", "月": "month", "year": "year", "年": "year"}


class Spans:
    """The lengths of time that some sources name, such as 30 days or 5 to 7 business days."""

    def __init__(self) -> None:
        self.spans: set[tuple[int, str]] = set()

    def read(self, source: Any, trusted: bool) -> None:
        for key, leaf, _ in leaves(source):
            if type(leaf) is int and 0 < leaf < 1000 and re.search("days|nights|天", key.lower()):
                self.spans.add((leaf, "work" if "business" in key.lower() else "day"))
            elif isinstance(leaf, str):
                for low, high, unit in _SPAN.findall(normal(leaf)):
                    self.spans |= {
                        (int(n), _UNITS.get(unit.lower(), "day")) for n in (low, high) if n
                    }
                if _RELATIVE.search(leaf.lower()):
                    self.spans.add((1, "day"))


def _later(start: date, n: int, unit: str) -> date:
    if unit in ("month", "year"):
        year, month = divmod(
            start.year * 12 + start.month - 1 + n * (12 if unit == "year" else 1), 12
        )
        return start.replace(year=year, month=month + 1)
    if unit == "work":
        weeks, rest = divmod(abs(n) - 1, 5)
        step = timedelta(1 if n > 0 else -1)
        start += step * 7 * weeks
        for _ in range(rest + 1):
            start += step
            while start.weekday() > 4:
                start += step
        return start
    return start + timedelta(n * (7 if unit == "week" else 1))


def reachable_days(answer: Any, evidence: Evidence) -> set[Day]:
    """The days that lie a named length of time after a day in the evidence, or before it."""
    own = Spans()
    own.read(answer, False)
    days = sorted(evidence.index(Figures).days)[-MAX_OPERANDS * 10 :]
    spans = sorted(own.spans)[:12]
    # With many dates and many spans every day is reachable, unless the answer names its span.
    if len(days) * len(stated := evidence.index(Spans).spans) <= 12:
        spans += stated
    reached = set()
    for year, month, day in days:
        for n, unit in [*spans, *[(-n, unit) for n, unit in own.spans if n <= 31]][:36]:
            try:
                end = _later(date(year or 2000, month, day), n, unit)
            except (ValueError, OverflowError):
                continue
            reached.add((year and end.year, end.month, end.day))
    return reached
