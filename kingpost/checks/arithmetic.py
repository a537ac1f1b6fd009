"""Whether an amount follows from the evidence by simple arithmetic.

Among a hundred prices nearly any figure is the difference of two. So the operands are tried from
the most telling (those that the answer shows, then those of one record) to the least, and a kind
of working counts only while it is unlikely to hit the figure by chance.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations, islice

from kingpost.checks.evidence import Evidence, Figures, Source, cents
from kingpost.checks.facts import facts, role
from kingpost.checks.records import Figure, Numbers, nights_in
from kingpost.checks.walking import containers, leaves, unpacked
from kingpost.checks.workings import (
    MAX_OPERANDS,
    MAX_RECORDS,
    Workings,
    is_telling,
    pairs,
    scaled,
    shares,
    sums,
)

MAX_FACTORS = 12
MAX_SUBSET = 8
MAX_TALK = 6
CHANCE = 0.03

_LENGTHS = ("days", "weeks", "months", "years")
_PER_UNIT = re.compile(r"(?<![a-z])(?:per|each|rate|unit)(?![a-z])|单价")
_LINE = re.compile(
    r"(?<![\w.,])(\d{1,4}) ?[x×] [^\d\n]{0,60}(\d{1,9}(?:\.\d\d)?)(?![\d,]\d)", re.ASCII
)


class AllNumbers(Numbers):
    """The numbers of all sources, whatever their standing: an answer may quote any of them."""

    def __init__(self) -> None:
        super().__init__()
        self.asked: dict[float, None] = {}
        """The user's own quantities and sums, in order."""
        self.per_unit: set[float] = set()
        self.quantities: dict[int, None] = {}
        """How many or how long, by the records and the days that were looked up."""
        self.talk: list[int] = []
        """The amounts that the user and the team have said to each other, the latest last."""

    def _is_vague(self, figure: Figure) -> bool:
        return figure.unitless and super()._is_vague(figure)  # 640.0 is written as money is

    def read(self, source: Source) -> None:
        self.read_fields(source)
        if source.origin in ("user", "reply"):
            said = (fact for _, fact in facts(source.value) if fact.kind in ("number", "amount"))
            self.asked |= {fact.value: None for fact in said if 1 < fact.value < 1e15}
        if source.origin in ("user", "reply", "answer"):
            self.talk += (cents(f.value) for _, f in facts(source.value) if f.kind == "amount")
        for record in containers([dict(source.args), source.value]):
            for n in nights_in(record) if isinstance(record, dict) else ():
                self.quantities.pop(n, None)
                self.quantities[n] = None
        for key, leaf, _ in leaves(source.value):
            if type(leaf) in (int, float) and 0 < leaf < 1e15 and _PER_UNIT.search(key):
                self.per_unit.add(leaf * 100)
            if (
                type(leaf) is int
                and 1 < leaf < 1e9
                and (role(key) == "quantity" or key in _LENGTHS)
            ):
                self.quantities[leaf] = None
            if not isinstance(leaf, str):
                continue
            if (records := unpacked(leaf)) is not leaf:
                self.read(source._replace(value=records))
            elif " " in leaf or not leaf.isascii():
                self.read_prose(leaf, frozenset(), strict=True)
                if lines := [{"qty": int(n), "price": float(p)} for n, p in _LINE.findall(leaf)]:
                    self.read_fields(source._replace(value=lines))


def _factors(counts: Iterable[int], percents: Iterable[float]) -> set[float]:
    return {f for n in counts if n > 1 for f in (n, 1 / n)} | shares(percents)


class Arithmetic:
    """Workings over the latest evidence, and over the amounts that an answer shows."""

    def __init__(self, evidence: Evidence) -> None:
        numbers = evidence.index(AllNumbers)
        self._money = list(islice(reversed(evidence.index(Figures).money), MAX_OPERANDS * 10))
        self._counts = sorted(n for n in numbers.counts if n > 1)[:MAX_FACTORS]
        self._shares = shares(sorted(numbers.percents)[:MAX_FACTORS])
        self._percents = numbers.percents
        self._tariffs = [figure.value for figure in numbers.tariffs]
        self._quantities = list(numbers.quantities)[-4:]
        self._talk = list(dict.fromkeys(reversed(numbers.talk[-MAX_OPERANDS:])))[:MAX_TALK]
        self._asked = list(numbers.asked)[-MAX_FACTORS:]
        self._per_unit = [*sorted(numbers.per_unit)[:MAX_OPERANDS], *self._tariffs]
        self._workings = Workings(numbers.latest(MAX_RECORDS), [numbers], self._counts)

    def follows(
        self,
        amount: int,
        slack: int = 0,
        shown: Sequence[int] = (),
        counts: Sequence[int] = (),
        percents: Iterable[float] = (),
    ) -> bool:
        """Whether `amount` can be worked out. `shown` are the answer's sound amounts, the nearest
        last, and `counts` and `percents` are the other numbers near it."""
        # Two guests for four nights, or five days of which three are free.
        twos = list(combinations([n for n in counts if n > 1][:3], 2))
        counts = [*counts, *(a * b for a, b in twos), *(abs(a - b) for a, b in twos)]
        return any(
            is_telling(results, amount, spare, slack, CHANCE)
            for results, spare in self._kinds(shown, _factors(counts, percents))
        )

    def knows_percent(self, percent: float) -> bool:
        """Whether a source gives that percentage, or what it adds to or leaves of the whole."""
        return not self._percents.isdisjoint({percent, 100 - percent, percent - 100})

    def _kinds(self, shown: Sequence[int], own: set[float]) -> Iterator[tuple[set[int], int]]:
        last = list(dict.fromkeys(reversed(shown)))[:12]
        runs = {s for i in range(len(last)) for s in accumulate(last[i:])}
        yield pairs(last, last) | runs | set(accumulate(reversed(shown))), 12
        yield scaled([*last, sum(last)], own), 6
        yield scaled([*last, sum(last)], self._shares), 4
        yield scaled([*last[:3], sum(last)], _factors(self._counts[:4], ())), 4
        yield pairs([*last[:3], *self._talk], self._talk), 8
        yield pairs(last[:2], self._money[:8]), 8
        times = {*self._quantities[-2:], *(n for n in own if n % 1 == 0)}
        yield scaled(last[:2], {n * share for n in times for share in self._shares}), 8
        yield scaled(pairs(last[:3], last[:3]), own | times), 8
        yield pairs(scaled(last[:2], own), last[:3]), 8
        yield from self._workings.kinds()
        yield self._workings.means, 4
        yield from ((column, 2) for column in self._workings.subsets[-MAX_FACTORS:])
        yield sums([(a, -a) for a in last[:6]]), 4
        yield sums([(a,) for a in last[:10]]), 4
        money, latest = self._money, self._money[:MAX_OPERANDS]
        yield pairs(latest, latest), 4
        for amount in last[:4]:
            yield pairs([amount], money), 2
        yield scaled(self._tariffs, own), 4
        yield scaled(latest, own), 4
        yield scaled(pairs(last[:2], self._tariffs), own), 4
        yield scaled(last[:3], self._quantities), 4
        yield scaled(self._per_unit, self._quantities), 4
        yield scaled(self._per_unit, [n for n in own if n % 1 == 0]), 4
        quotes = [scaled(self._per_unit, [n]) for n in self._asked]
        yield set().union(*quotes), 4
        yield set().union(*(pairs(quote, quote) for quote in quotes)), 2
        yield scaled([n * 100 for n in self._asked], self._shares), 4
        yield self._workings.repriced, 1
        if len(money) <= MAX_SUBSET:
            yield sums([(a, -a) for a in money]), 4
            products = scaled(money, self._counts)
            yield pairs(products, last[:2]) | scaled(products, own | self._shares), 4
            yield pairs(scaled(money, own | self._shares), money), 4
