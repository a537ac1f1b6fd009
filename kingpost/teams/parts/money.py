"""Currencies, and the arithmetic that reports share."""

from decimal import ROUND_HALF_UP, Decimal

from kingpost.core.jsonish import Json
from kingpost.core.notation import SHARED_SIGNS, currencies_in


def currency_of(*cells: object) -> str:
    """The currency of a row, from its currency cell and its amounts, or "" if none shows."""
    found = currencies_in(" ".join(str(cell).upper() for cell in cells if cell))
    return SHARED_SIGNS.get(found[0], found[0]) if found else ""


def same_currency(one: Json, other: Json) -> bool:
    """Whether two rows' prices can be compared. A row that shows no currency fits any."""
    return len({one["currency"], other["currency"]} - {""}) < 2


def with_currency(amount: float, currency: str) -> str:
    """An amount for a customer to read: $5.00, or 5.00 USD."""
    sign = currency and not currency[-1].isalpha()
    return f"{currency}{amount:.2f}" if sign else f"{amount:.2f} {currency}".strip()


def exact(number: float) -> Decimal:
    """The decimal that a JSON number stands for."""
    return Decimal(str(number))


def cents(number: Decimal, rounding: str = ROUND_HALF_UP) -> float:
    return float(number.quantize(Decimal("0.01"), rounding))


def change(old: float, new: float) -> Decimal:
    """From `old` to `new`, in percent. It is exact, so that 1% is never read as 0.999%."""
    return (exact(new) - exact(old)) * 100 / exact(old)


def percent(old: float, new: float) -> float:
    return float(round(change(old, new), 1))
