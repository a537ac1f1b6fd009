"""How currencies and months are written."""

import re
from unicodedata import normalize

CODES = (
    "USD|EUR|GBP|CNY|RMB|JPY|HKD|TWD|CAD|AUD|NZD|SGD|CHF|INR|KRW|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF"
    "|THB|VND|IDR|MYR|AED|ILS|ZAR|NGN|UAH"
)
"""Codes that are also words, such as TRY and PEN, are left out."""
SIGNS = {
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
    "฿": "THB",
    "₫": "VND",
    "₪": "ILS",
    "韩元": "KRW",
    "元": "CNY",
}
"""The signs and names that mean one currency. Each comes before any that it contains."""
SHARED_SIGNS = {"$": "USD", "¥": "CNY"}
"""Signs that several currencies use, and what each means when nothing says otherwise."""

SYMBOL = "|".join(re.escape(sign) for sign in (*SIGNS, *SHARED_SIGNS) if not sign.isalpha())
NAME = "|".join(sign for sign in SIGNS if sign.isalpha() and not sign.isascii())
CURRENCY = rf"(?<![A-Za-z])(?:{CODES})(?![A-Za-z])|{SYMBOL}|{NAME}"
"""A pattern for a code, a sign or a Chinese name."""
SPOKEN = r"(?i:dollars?|euros?|yuan|yen|bucks|rupees?)(?![A-Za-z0-9])|块钱|块(?![\u4e00-\u9fff])"
"""A pattern for what people call a currency after an amount."""
_CURRENCY = re.compile(CURRENCY)


def currencies_in(text: object) -> list[str]:
    """The currencies that a text names, as codes, and then its bare $ and ¥ signs."""
    found = (SIGNS.get(sign, sign) for sign in _CURRENCY.findall(normalize("NFKC", str(text))))
    return sorted(dict.fromkeys(found), key=lambda name: name in SHARED_SIGNS)


MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
