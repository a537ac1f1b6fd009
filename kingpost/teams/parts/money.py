"""Currencies, and the arithmetic that reports share."""

import re
from decimal import ROUND_HALF_UP, Decimal
from unicodedata import normalize

CODES = "USD|EUR|GBP|CNY|JPY|HKD|TWD|CAD|AUD|NZD|SGD|CHF|INR|KRW|BRL|MXN|SEK|NOK|DKK|PLN"
_NAMES = {
    "US$": "USD",
    "HK$": "HKD",
    "NT$": "TWD",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "NZ$": "NZD",
    "S$": "SGD",
    "R$": "BRL",
    "RMB": "CNY",
    "人民币": "CNY",
    "美元": "USD",
    "欧元": "EUR",
    "日元": "JPY",
    "円": "JPY",
    "港元": "HKD",
    "港币": "HKD",
    "英镑": "GBP",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "元": "CNY",
}
CURRENCY = rf"(?<![A-Za-z])(?:{CODES}|RMB)(?![A-Za-z])|{'|'.join(map(re.escape, _NAMES))}|[$¥]"
_CURRENCY = re.compile(CURRENCY)
SHARED_SIGNS = {"$": "USD", "¥": "CNY"}
"""Signs that several currencies use, and what each means when nothing says otherwise."""


def currencies_in(text: object) -> list[str]:
    """The currencies that a text names, as codes, and then its bare $ and ¥ signs."""
    found = (_NAMES.get(sign, sign) for sign in _CURRENCY.findall(normalize("NFKC", str(text))))
    return sorted(dict.fromkeys(found), key=lambda name: name in SHARED_SIGNS)


def currency_of(*cells: object) -> str:
    """The currency of a row, from its currency cell and its amounts, or "" if none shows."""
    found = currencies_in(" ".join(str(cell).upper() for cell in cells if cell))
    return SHARED_SIGNS.get(found[0], found[0]) if found else ""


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
