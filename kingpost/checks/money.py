"""The sum of money that a call moves, and its currency."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from kingpost.checks.arguments import Argument, arguments, holds, id_key, targets
from kingpost.checks.facts import role
from kingpost.checks.walking import leaves, name_words
from kingpost.core.jsonish import Json
from kingpost.core.notation import currencies_in

CURRENCY_KEYS = ("currency", "币种", "货币")
_PLACES = {
    code: places
    for places, codes in {
        0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
        3: "BHD IQD JOD KWD LYD OMR TND",
        4: "CLF UYW",
    }.items()
    for code in codes.split()
}
"""ISO 4217's currencies whose minor unit is not a hundredth."""


@dataclass(frozen=True, slots=True)
class Money:
    """`currency` is empty if the run does not show it."""

    amount: Decimal
    currency: str = ""

    def __str__(self) -> str:
        places = max(2, -int(self.amount.normalize().as_tuple().exponent))
        return f"{self.amount:,.{places}f} {self.currency}".strip()


def sum_in(args: Json) -> Argument | None:
    """The argument that is a sum of money, if exactly one is."""
    sums = [a for a in arguments(args) if a.kind == "amount" and holds(a.key) == "money"]
    return sums[0] if len(sums) == 1 else None


def money_of(args: Json, known: Iterable[Any] = ()) -> Money | None:
    """Its currency is the call's own, or else that of the record of its target among what is
    `known`, or else the only one there."""
    if (found := sum_in(args)) is None:
        return None
    stated, ids = [*_currencies([*known])], set(targets(args).values())
    candidates = (
        {code for code, _ in _currencies(args)},
        set(currencies_in(f"{found.value} {' '.join(name_words(found.key)).upper()}")),
        {code for code, record in stated if not ids.isdisjoint(map(id_key, record))},
        {code for code, _ in stated},
    )
    codes = next(filter(None, candidates), set())
    currency = codes.pop() if len(codes) == 1 else ""
    if role(found.key) != "minor":
        return Money(found.number, currency)
    return Money(found.number.scaleb(-_PLACES.get(currency, 2)), currency)


def _currencies(value: Any) -> Iterable[tuple[str, list[Any]]]:
    """Each currency that a field names, with the plain values beside it."""
    for key, leaf, record in leaves(value):
        named = any(word in key.lower() for word in CURRENCY_KEYS)
        if named and isinstance(leaf, str) and 0 < len(leaf) <= 3:
            yield leaf.upper(), [v for v in record.values() if isinstance(v, str | int)]


def totals(sums: Iterable[Money | None]) -> list[Money]:
    """One for each currency."""
    added = defaultdict[str, Decimal](Decimal)
    for money in filter(None, sums):
        added[money.currency] += money.amount
    return [Money(amount, currency) for currency, amount in sorted(added.items())]
