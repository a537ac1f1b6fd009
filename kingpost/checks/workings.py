"""The amounts that follow from some records by the arithmetic of a shop."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from kingpost.checks.records import Figure, Numbers, Record

MAX_RECORDS = 300
MAX_SUMS = 4096
MAX_OPERANDS = 60
MAX_OFFERS = 6
MAX_QUANTITY = 24
CHANCE = 0.02

_TOTAL = re.compile(r"total|amount|paid|balance|额|总|合计", re.IGNORECASE)


def is_telling(
    results: Collection[int], amount: int, spare: int, slack: int = 0, chance: float = CHANCE
) -> bool:
    """Whether the results hit the amount, and hit so few figures as large and as round that it is
    no accident. `spare` hits are allowed in any case."""
    if amount not in results and not (slack and any(abs(r - amount) <= slack for r in results)):
        return False
    grain = max(next(g for g in (500, 100, 1) if amount % g == 0), 2 * slack)
    near = [r for r in results if amount / 2 <= r <= amount * 1.5]
    hits = len(near) if slack else sum(r % grain == 0 for r in near)
    # Guesses are round. Where results seldom are, a round one is more likely a guess.
    if grain == 500 and len(near) > max(spare, 12 * hits):
        return False
    return hits <= max(spare, chance * amount / grain)


def sums(choices: Sequence[Collection[int]]) -> set[int]:
    """Each sum that takes one value or none from each collection, unless they are too many."""
    found = {0}
    for values in choices:
        if len(found) * len(values) > MAX_SUMS:
            return set()
        found |= {total + value for total in found for value in values}
    return set(map(abs, found))


def scaled(amounts: Iterable[float], factors: Collection[float]) -> set[int]:
    """Each product, rounded down and to the nearest."""
    return {int(a * f + half) for a in amounts for f in factors for half in (0.000001, 0.500001)}


def shares(percents: Iterable[float]) -> set[float]:
    """The factors for a percentage of an amount, and for the amount with it added or taken off."""
    return {f for p in percents for f in (p / 100, 1 + p / 100, 1 - p / 100)}


def pairs(left: Collection[int], right: Collection[int]) -> set[int]:
    """Each sum and difference of two amounts, unless they are too many."""
    if len(left) * len(right) > MAX_SUMS * 4:
        return set()
    return {c for a in left for b in right if a != b for c in (a + b, abs(a - b))}


class Workings:
    """What some records give, with the percentages, fees and tariffs of `rules`."""

    def __init__(
        self,
        records: Sequence[Record],
        rules: Sequence[Numbers],
        counts: Collection[int],
        in_cents: bool = False,
    ) -> None:
        self._records, self._in_cents = records, in_cents
        self._few = records if len(records) <= MAX_RECORDS else ()
        self._allowed = set(records)
        self._loose = {self._value(f) for numbers in rules for f in numbers.loose}
        self._fees = {f.value for numbers in rules for f in numbers.loose if not f.unitless}
        self._tariffs = {f.value for numbers in rules for f in numbers.tariffs}
        self._shares = shares(sorted({p for numbers in rules for p in numbers.percents})[:12])
        self._counts = sorted(n for n in counts if 1 < n <= 1000)[:12]
        self._known: list[tuple[set[int], int]] = []
        self._unknown = self._work_out()

    def _value(self, figure: Figure) -> int:
        return figure.value // 100 if figure.unitless and self._in_cents else figure.value

    @cached_property
    def fields(self) -> set[int]:
        """The amounts that stand as they are."""
        return self._loose | {self._value(f) for r in self._records for f in r.figures}

    def judge(self, amount: int) -> bool | None:
        """True if the amount follows, False if it does not, and None if it does but so many others
        do that it may be chance."""
        verdict: bool | None = False
        for results, spare in self.kinds():
            if is_telling(results, amount, spare):
                return True
            verdict = None if amount in results else verdict
        return verdict

    def kinds(self) -> Iterator[tuple[set[int], int]]:
        """The results of each kind of working, the plainest first, and the hits it may spare.
        Each is worked out once, when it is first needed."""
        yield from self._known
        for kind in self._unknown:
            self._known.append(kind)
            yield kind

    def _work_out(self) -> Iterator[tuple[set[int], int]]:
        totals = set().union(*self._totals.values())
        yield totals, MAX_RECORDS
        own = {self._value(f) for record in self._few for f in record.figures}
        lines = {
            v for record in self._few for f in record.figures for v in self._multiples(record, f)
        }
        yield lines - own, 4
        yield scaled(self._tariffs, self._counts), 4
        subsets = set().union(*self.subsets)
        yield subsets - own - lines, 4
        yield self._adjusted - own - totals, 3
        whole = totals | {
            self._value(f) for r in self._few for f in r.figures if _TOTAL.search(f.key)
        }
        yield scaled(whole, self._shares), 3
        yield scaled(own, self._shares), 2
        yield pairs(whole, self._fees), 2
        prices = {
            self._value(f)
            for record in self._few
            for f in record.figures
            if not record.quantity and not _TOTAL.search(f.key)
        }
        yield scaled(prices, self._counts), 2
        # From here on two steps are combined, and nothing is spared.
        yield pairs(own, own) - own, 1
        yield pairs(own | lines, self._fees), 1
        yield scaled(subsets | lines | self._adjusted, self._shares), 1
        yield pairs(subsets | lines, self._extras), 1
        yield pairs(scaled(whole, self._shares), self._extras | self._fees), 1
        legs = self._across | totals
        yield legs | scaled(legs, self._counts), 1
        extras = sums([[t * n for n in (1, *self._counts[:3])] for t in sorted(self._tariffs)[:4]])
        yield pairs(scaled(legs | prices, [1, *self._counts[:3]]), extras - {0}), 1
        yield scaled(pairs(prices, prices), self._counts), 1
        # With no record to go by, the amounts in prose are all that there is to work with.
        if len(self._loose) <= 8 and not own:
            yield sums([[v] for v in self._loose]) | pairs(self._loose, self._loose), 2
            yield scaled(self._loose, [*self._counts, *self._shares]), 1

    def _multiples(self, record: Record, figure: Figure) -> set[int]:
        """What some or all units of a line come to."""
        value, n = self._value(figure), max(record.quantity, 1)
        units = range(1, n + 1) if n <= MAX_QUANTITY else [1, n, *self._counts]
        if _TOTAL.search(figure.key):
            return {round(value * k / n) for k in units if k <= n}
        return {value * k for k in units if k <= n}

    def _columns(self, record: Record) -> Iterator[list[tuple[Record, Figure]]]:
        for rows in record.lists:
            columns = defaultdict(list)
            for row in filter(self._allowed.__contains__, rows):
                for figure in row.figures:
                    columns[figure.key].append((row, figure))
            yield from columns.values()

    @cached_property
    def _totals(self) -> dict[Record, set[int]]:
        """The totals of each record's lists, with and without their quantities."""
        totals = defaultdict(set)
        for record in self._records:
            for column in self._columns(record):
                totals[record].add(sum(self._value(f) for _, f in column))
                if not _TOTAL.search(column[0][1].key):
                    totals[record].add(sum(self._value(f) * (r.quantity or 1) for r, f in column))
        return totals

    @cached_property
    def means(self) -> set[int]:
        """The mean of each column, and each record's amounts divided by its counts."""
        columns = (column for record in self._records for column in self._columns(record))
        means = {round(sum(self._value(f) for _, f in column) / len(column)) for column in columns}
        each = {round(f.value / n) for r in self._few for f in r.figures for n in r.counts if n > 0}
        return means | each

    @cached_property
    def subsets(self) -> list[set[int]]:
        """For each column of a list, the sums of some of its lines."""
        found = []
        for record in self._few:
            for column in self._columns(record):
                lines = [self._multiples(*cell) for cell in column]
                whole = [max(line) for line in lines]
                found.append(
                    (sums(lines) or sums([[v] for v in whole]) or pairs(whole, whole)) - {0}
                )
        return found

    @cached_property
    def repriced(self) -> set[int]:
        """The change in a record's total when its lines are priced from another list, for each row
        of its other lists: a trip's legs in another class, for all who travel."""
        found: set[int] = set()
        offers = [
            (column[0][1].key, [self._value(f) for _, f in column])
            for record in self._few
            if not record.figures
            for column in self._columns(record)
            if len(column) <= MAX_OFFERS
        ]
        for record in self._few if len(offers) <= MAX_OPERANDS else ():
            times = {1, *(len(rows) for rows in record.lists if rows)}
            for lines in self._columns(record) if len(record.lists) > 1 else ():
                old = sum(self._value(f) for _, f in lines)
                for prices in (p for key, p in offers if lines[0][1].key in key):
                    for new in combinations(prices, len(lines)):
                        found |= {abs(old - sum(new)) * n for n in times}
        return found

    @cached_property
    def _extras(self) -> set[int]:
        """The amounts that stand beside a list, such as shipping."""
        return {self._value(f) for r in self._few if r in self._totals for f in r.figures}

    @cached_property
    def _adjusted(self) -> set[int]:
        """A record's amounts added to or taken from each other: total less what was refunded."""
        found: set[int] = set()
        for record in self._few:
            own = [{self._value(f), max(self._multiples(record, f))} for f in record.figures]
            terms = [*own, *([self._totals[record]] if record in self._totals else [])]
            if len(terms) > 1:
                flat = set().union(*terms)
                found |= sums([{*t, *(-v for v in t)} for t in terms]) or pairs(flat, flat)
        return found - {0}

    @cached_property
    def _across(self) -> set[int]:
        """The total of each field over all the records, as of the fares of a trip's legs."""
        totals: dict[str, int] = defaultdict(int)
        for record in self._few:
            for figure in record.figures:
                totals[figure.key] += self._value(figure)
        return set(totals.values())
