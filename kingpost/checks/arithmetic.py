"""Whether an amount follows from the evidence by simple arithmetic.

Among a hundred prices nearly any figure is the difference of two. So the operands are tried from
the most telling (those that the answer shows, then those of one record) to the least, and a kind
of working counts only while it is unlikely to hit the figure by chance.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Any

from kingpost.checks.evidence import Evidence, Figures, PlainIndex, cents
from kingpost.checks.facts import facts, role
from kingpost.checks.numerals import counts_in_words
from kingpost.checks.walking import containers, leaves, unpacked

MAX_OPERANDS = 60
MAX_SUBSET = 8
MAX_FACTORS = 12
MAX_PARTS = 200_000
CHANCE = 0.02

_LINE = re.compile(
    r"(?<![\w.,])(\d{1,4}) ?[x×] [^\d\n]{0,60}(\d{1,9}(?:\.\d\d)?)(?![\d,]\d)", re.ASCII
)


class Records(PlainIndex):
    """Totals within one record or one column of a list, and how many things the records hold."""

    def __init__(self) -> None:
        self.totals: set[int] = set()
        self.parts: set[int] = set()
        self.counts: set[int] = set()

    def take(self, source: Any, trusted: bool) -> None:
        for _, leaf, _ in leaves(source):
            if isinstance(leaf, str):
                if (records := unpacked(leaf)) is not leaf:
                    self.take(records, trusted)
                if lines := [int(n) * cents(float(price)) for n, price in _LINE.findall(leaf)]:
                    self._column(lines, True)
                if len(leaf) < 500 and not trusted:
                    self.counts |= counts_in_words(leaf)
        known: dict[int, dict[str, int]] = {}
        for container in containers(source):
            listed = isinstance(container, list)
            columns: dict[str, list[int]] = defaultdict(list)
            for row in container.values() if isinstance(container, dict) else container:
                if isinstance(row, dict):
                    known[id(row)] = self._record(row)
                    for key, amount in known[id(row)].items():
                        columns[key].append(amount)
                elif listed and type(row) in (int, float):
                    columns[""] += [cents(fact.value) for _, fact in facts(row)]
            for column in filter(None, columns.values()):
                self._column(column, listed)
            if isinstance(container, list):
                self.counts.add(len(container))
            elif id(container) not in known:
                self._record(container)

    def _column(self, column: list[int], listed: bool) -> None:
        self.totals.update((sum(column), round(sum(column) / len(column))))
        # A long column would crowd out its own total.
        (self.totals if len(column) <= MAX_OPERANDS else self.parts).update(column)
        if listed and len(column) <= MAX_SUBSET and len(self.parts) < MAX_PARTS:
            self.parts |= _sums(column, signed=False)

    def _record(self, record: dict[str, Any]) -> dict[str, int]:
        """Note what follows within a record, and return its amounts by field."""
        found = list(facts({k: v for k, v in record.items() if _is_figure(v)}))
        amounts = {
            key: cents(f.value)
            for key, f in found
            if f.kind == "amount" or (f.kind == "number" and f.value % 1)
        }
        counts = [(role(key), f.value) for key, f in found if f.kind == "number" and f.value >= 1]
        divisors = [n for kind, n in counts if kind in ("quantity", "judgement") and n % 1 == 0]
        if divisors and len(amounts) <= 5 and len(self.parts) < MAX_PARTS:
            self.parts.update(round(a / n) for a in amounts.values() for n in divisors[:3])
        if quantity := next((n for kind, n in counts if kind == "quantity"), None):
            amounts |= {f"{key} x quantity": round(a * quantity) for key, a in amounts.items()}
        if len(amounts) <= 5 and len(self.parts) < MAX_PARTS:
            self.parts |= _sums(list(amounts.values()), signed=True)
        days = [f.days[0] for _, f in found if f.kind == "date"]
        if len(days) == 2:  # the nights of a stay
            with suppress(ValueError):
                self.counts.add(abs((date(*days[0]) - date(*days[1])).days))
        return amounts


def _is_figure(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= 40 and not (value[:1].isalpha() and " " not in value)
    return isinstance(value, int | float)


def _sums(amounts: Sequence[int], signed: bool) -> set[int]:
    sums = {0}
    for amount in amounts:
        sums |= {s + a for s in sums for a in ((amount, -amount) if signed else (amount,))}
    return {abs(s) for s in sums}


def _scaled(amounts: Iterable[int], factors: Collection[float]) -> set[int]:
    return {int(a * f + half) for a in amounts for f in factors for half in (0.000001, 0.500001)}


def _factors(counts: Iterable[int], percents: Iterable[float]) -> frozenset[float]:
    shares = [f for p in percents for f in (p / 100, 1 + p / 100, 1 - p / 100)]
    return frozenset([*(f for n in counts if n > 1 for f in (n, 1 / n)), *shares])


def _pairs(left: Collection[int], right: Collection[int]) -> set[int]:
    return {c for a in left for b in right if a != b for c in (a + b, abs(a - b))}


class _Results:
    """What one kind of working can come to."""

    def __init__(self, values: Collection[int]) -> None:
        self._values = values

    @cached_property
    def _sorted(self) -> tuple[list[int], list[int]]:
        values = sorted(self._values)
        return values, [value for value in values if value % 100 == 0]

    def explain(self, amount: int, slack: int) -> bool:
        """Whether they hit the amount, and hit few enough figures of its size to mean it."""
        if not slack and amount not in self._values:
            return False
        # A round figure is easier to hit: it is one of the whole amounts, not one of all the cents.
        whole = amount % 100 == 0
        values = self._sorted[whole and not slack]
        if not _between(values, amount - slack, amount + slack):
            return False
        grain = max(100 if whole else 1, 2 * slack)
        return _between(values, amount / 2, amount * 1.5) <= max(4, CHANCE * amount / grain)


def _between(values: Sequence[int], low: float, high: float) -> int:
    return bisect_right(values, high) - bisect_left(values, low)


class Arithmetic:
    """Workings over the evidence. Those that do not depend on the answer are done once."""

    def __init__(self, evidence: Evidence) -> None:
        figures, records = evidence.index(Figures), evidence.index(Records)
        self._money = money = figures.money
        self._records = [_Results(records.totals), _Results(records.parts)]
        self._stated = _factors(
            sorted(figures.counts)[:MAX_FACTORS], sorted(figures.percents)[:MAX_FACTORS]
        )
        self._implied = _factors(sorted(records.counts)[:MAX_FACTORS], ())
        self._pairs = _Results(_pairs(money, money) if len(money) <= MAX_OPERANDS else ())

    def follows(
        self,
        amount: int,
        slack: int = 0,
        shown: Sequence[int] = (),
        counts: Iterable[int] = (),
        percents: Iterable[float] = (),
    ) -> bool:
        """Whether `amount` can be worked out. `shown` are the answer's sound amounts, the nearest
        last, and `counts` and `percents` are the other numbers near it."""
        workings = self._workings(shown, _factors(counts, percents))
        return any(results.explain(amount, slack) for results in workings)

    def _workings(self, shown: Sequence[int], own: frozenset[float]) -> Iterator[_Results]:
        last = list(dict.fromkeys(reversed(shown)))[:12]
        runs = {s for i in range(len(last)) for s in accumulate(last[i:])}
        yield _Results(_pairs(last, last) | runs | set(accumulate(reversed(shown))))
        factors = own | self._stated
        yield _Results(_scaled([*last, sum(last)], own))
        yield _Results(_scaled([*last, sum(last)], factors))
        yield from self._records
        yield _Results(_scaled([*last[:3], sum(last)], self._implied))
        yield _Results(_sums(last[:6], signed=True))
        yield _Results(_sums(last[:10], signed=False))
        yield self._pairs
        money = self._money
        if len(money) <= MAX_OPERANDS * 10:
            yield _Results(_pairs(last[:4], money))
        if len(money) * len(factors) <= MAX_OPERANDS * 30:
            yield _Results(_scaled(money, factors))
        if len(money) <= MAX_SUBSET:
            yield _Results(_sums(list(money), signed=False))
            yield _Results(_sums(list(money), signed=True))
            products = _scaled(money, [n for n in self._implied if n > 1])
            yield _Results(products)
            yield _Results(_pairs(products, last[:2]) | _scaled(products, factors))
            yield _Results(_pairs(_scaled(money, factors), money))
