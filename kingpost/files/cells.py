"""Amounts and dates as people type them. What could mean two things is refused, not guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal
from unicodedata import normalize

from kingpost.core.errors import KingpostError
from kingpost.core.notation import CURRENCY, SPOKEN

Mark = Literal[".", ","]

_CURRENCY = re.compile(f"{CURRENCY}|{SPOKEN}", re.IGNORECASE)
_WRITTEN_WITH_A_POINT = re.compile(r"(?<!R)\$|[¥£元块]|USD|GBP|CNY|RMB|JPY")
_SHAPES = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{mark}](\d+))?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_SCALES = {"万": 10_000, "亿": 100_000_000}
_TIME = re.compile(
    r"[T ,]+(?:[上下]午 ?)?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?"
    r" ?(?:[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)


def _plain(value: object) -> str:
    return " ".join(normalize("NFKC", str(value)[:100]).replace("−", "-").split())


def _amounts(value: object) -> dict[str, Decimal]:
    """What the value means under each decimal mark that fits it."""
    written = _plain(value)
    text = _CURRENCY.sub("", written).strip()
    if not isinstance(value, str) or re.fullmatch(r"[-+]?\d+(\.\d+)?[eE][-+]?\d\d?", text):
        with suppress(ArithmeticError):
            if (number := Decimal(written if written == str(value) else text)).is_finite():
                return dict.fromkeys(".,", number)
    scale = _SCALES.get(text[-1:], 1)
    text = text[:-1].strip() if scale > 1 else text
    if negative := re.fullmatch(r"-(.+)|\((.+)\)", text):
        text, scale = negative[1] or negative[2], -scale
    text = text.removeprefix("+").strip()
    found = {}
    for mark, shape in _SHAPES.items():
        if text and (parts := shape.fullmatch(text)):
            whole = re.sub(r"\D", "", parts[1]) or "0"
            found[mark] = Decimal(f"{whole}.{parts[2]}" if parts[2] else whole) * scale
    if len(set(found.values())) > 1 and "," in text and _WRITTEN_WITH_A_POINT.search(written):
        del found[","]
    return found


def parse_amount(value: object, *, decimal_mark: Mark | None = None) -> Decimal:
    """Read 1,234.50, 1.234,50, ¥88, (12.00) or 1.5万. `decimal_mark` settles 1,234 and 1.234."""
    found = _amounts(value)
    if not found:
        raise KingpostError(f'"{_plain(value)}" is not an amount. Write it like 1234.50.')
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if decimal_mark:
        return found[decimal_mark]
    small, large = sorted(found.values())
    raise KingpostError(
        f'"{_plain(value)}" could be {large} or {small}. Write it as {large} or {small}0.'
    )


def decimal_mark_in(column: Iterable[object]) -> Mark | None:
    """The decimal mark of a column, if all its plain cases agree on one."""
    marks = {next(iter(found)) for found in map(_amounts, column) if len(found) == 1}
    return "." if marks == {"."} else "," if marks == {","} else None


def _dates(value: object) -> dict[bool, date]:
    """What the value means when the day comes first, and when it does not."""
    if isinstance(value, date):
        return dict.fromkeys((True, False), value.date() if isinstance(value, datetime) else value)
    text = _TIME.sub("", _plain(value)).lower()
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):  # A spreadsheet's count of days.
        return dict.fromkeys((True, False), date(1899, 12, 30) + timedelta(int(text[:5])))
    text = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)( of)?", "", text)
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    parts = re.split(r"[-/., 年月日号]+", text.strip(" ,.日号"))
    named = [n for n, m in enumerate(_MONTHS, 1) for p in parts if len(p) > 2 and m.startswith(p)]
    numbers = [int(part) for part in parts if part.isdecimal()]
    if len(parts) != 3 or len(named) > 1 or len(numbers) + len(named) != 3:
        return {}
    if named:
        day, year = numbers[::-1] if numbers[0] > 999 else numbers
        readings = [(year, named[0], day)] * 2
    elif numbers[0] > 999 or "年" in text:
        readings = [(numbers[0], numbers[1], numbers[2])] * 2
    else:
        first, second, year = numbers
        # Nobody writes the month first with points.
        readings = [(year, second, first), (year, first, second)][: 1 if "." in text else 2]
    found = {}
    for day_first, (year, month, day) in zip((True, False), readings, strict=False):
        with suppress(ValueError, OverflowError):
            year += 0 if year > 99 else 2000 if year < 69 else 1900
            if year > 999:
                found[day_first] = date(year, month, day)
    return found


def parse_date(value: object, *, day_first: bool | None = None) -> date:
    """Read 2024-01-31, 31/01/2024, 31 Jan 2024 or 2024年1月31日. `day_first` settles 01/02/2024."""
    found = _dates(value)
    if not found:
        raise KingpostError(f'"{_plain(value)}" is not a date. Write it like 2024-01-31.')
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if day_first is not None:
        return found[day_first]
    raise KingpostError(
        f'"{_plain(value)}" could be {found[True]} or {found[False]}. Write the one you mean.'
    )


def day_first_in(column: Iterable[object]) -> bool | None:
    """Whether a column puts the day first, if all its plain cases agree."""
    orders = {next(iter(found)) for found in map(_dates, column) if len(found) == 1}
    return orders.pop() if len(orders) == 1 else None
