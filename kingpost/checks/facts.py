"""Finding the ids, dates and amounts in a text or a typed value.

Boundaries are spelled out as ASCII classes, since `\\b` sees none between Chinese and a digit.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from kingpost.checks.numerals import in_digits
from kingpost.checks.walking import leaves, name_words, normal, unpacked
from kingpost.core.notation import CODES, MONTH, MONTHS, NAME, SPOKEN, SYMBOL

Kind = Literal["id", "email", "date", "amount", "number", "percent"]
Role = Literal["id", "minor", "money", "quantity", "rate", "judgement", ""]
Day = tuple[int, int, int]
"""Year (0 when it is not given), month and day."""


class Fact(NamedTuple):
    """`value` is in whole currency units for an amount, and `minor` says it was written in cents.
    `slack` is how far a rounded figure may be from the truth. `days` are a date's readings.
    `unitless` marks a whole number in a field such as "amount", which may be cents or dollars.
    `other` is a second reading of the digits: 1.250 is 1250 in Germany."""

    kind: Kind
    text: str
    value: float = 0.0
    minor: bool = False
    slack: float = 0.0
    days: tuple[Day, ...] = ()
    unitless: bool = False
    other: float = 0.0


_NUMBER = (
    r"(?:\d{1,3}(?:(?:,\d\d){0,5}(?:,\d{3}){1,5}|(?:'\d{3}){1,5})|\d{1,15})(?:\.\d{1,20})?(?!\d)"
)
# Forms that are read so only beside a currency: 1.234,50, 1 234,50 and 1.234.567.
_ABROAD = (
    r"(?:(?:\d{1,3}(?:[.'\ ]\d{3}){1,5}|\d{1,15}),\d\d?(?!,\d)|\d{1,3}(?:\.\d{3}){2,5}"
    r"|\d{1,3}(?:\ \d{3}){1,5}(?:\.\d\d)?)(?!\d)"
)
_SCALES = {"k": 1e3, "thousand": 1e3, "千": 1e3, "万": 1e4, "m": 1e6, "million": 1e6, "亿": 1e8}
_SCALES |= {"b": 1e9, "bn": 1e9, "billion": 1e9}
_SCALE = r"(?:[kKMB]|bn|m|\ thousand|\ million|\ billion)(?![A-Za-z])|\ ?[千万亿]"
_UNIT = rf"(?:{SYMBOL})(?![0-9]|\ \d)|{NAME}|{SPOKEN}|(?i:{CODES})(?![A-Za-z0-9])"
_CENTS = r"(?:cents?|pence|fen)(?![A-Za-z])|¢|美分|分钱|分(?![钟之别数店类析期贝米页组])"
EMAIL = r"[A-Za-z0-9._%+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,6}\.[A-Za-z]{2,24}"
TOKEN = r"[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*+"

_FACT = re.compile(
    rf"""
    (?:(?P<sign>{SYMBOL}|(?<![A-Za-z])(?i:{CODES})(?=\ |\d+[.,]\d))\ ?-?
       (?P<n1>{_ABROAD}|{_NUMBER})(?P<s1>{_SCALE})?)
    |(?<![A-Za-z0-9])(?:
      (?P<y1>(?:19|20)\d\d)(?P<sep>[-/.])(?P<m1>\d\d?)(?P=sep)(?P<d1>\d\d?)(?!\d|-\d{{3}})
        (?:[T\ ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?P<zone>Z|\ ?[+-]\d\d:?\d\d|\ UTC)?)?
      |(?:(?P<y2>\d{{4}})\ ?年\ ?)?(?P<m2>\d\d?)\ ?月\ ?(?P<d2>\d\d?)\ ?[日号]
      |(?P<m3>(?i:{MONTH}))\.?\ (?P<d3>\d\d?)(?:st|nd|rd|th)?(?![A-Za-z0-9]|[:.]\d)
        (?:,?\ (?P<y3>(?:19|20)\d\d)(?!\d))?
      |(?P<d4>\d\d?)(?:st|nd|rd|th)?[ -](?:of\ )?(?P<m4>{MONTH})(?![A-Za-z]|\ \d\d?(?![\d:]))
        (?:\.?,?[ -](?P<y4>(?:19|20)\d\d)(?!\d))?
      |(?P<m5>\d\d?)[-/.](?P<d5>\d\d?)[-/.](?P<y5>(?:19|20)\d\d)(?!\d)
      |(?<![0-9]\.)[vV]?(?P<dotted>\d{{1,4}}(?:\.\d{{1,5}}){{2,3}})(?!\.?\d|,\d|\ ?(?:{_UNIT}))
      |(?P<n2>{_ABROAD}(?=\ ?(?:{_UNIT}))|{_NUMBER})(?P<s2>{_SCALE})?
        (?:\ ?(?:(?P<unit>{_UNIT})|(?P<cents>{_CENTS})|(?P<percent>%|percent|折))
          |(?![A-Za-z0-9]|[_-][A-Za-z0-9]))
      |(?P<token>(?=[A-Za-z_-]{{0,64}}+\d){TOKEN})
    )""",
    re.VERBOSE | re.ASCII,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_DIGIT = re.compile(r"[0-9]")
_EMAIL = re.compile(rf"(?<![A-Za-z0-9._%+-]){EMAIL}")
# Measures, ordinals, ranges and periods: 256GB, 1080p, 21st, 24-hour, 5-7, 1920x1080, FY2025.
_NOT_ID = re.compile(
    r"\d+(?:[a-z]{1,5}|[KMGT](?:B|Hz|bps)|mAh|[AP]M|MP|RPM|DPI|[A-Z])"
    r"|\d+(?:-\d+)?(?:-[A-Za-z][a-z]+)+|\d{1,4}-\d{1,4}[a-z]*|\d+x\d+[a-z]*"
    r"|(?:FY|CY|[QH]\d-?)\d{2,4}|\d{4}-?[QHW]\d\d?|[A-Za-z][a-z]+(?:-[a-z]+)*-[1-9]\d?"
    r"|(?:mid|pre|post|late|early)-\d{4}|(?i:covid-19|utf-?\d+|sha-?\d+|base64|ipv\d|iso-?\d{4})"
)
# Not a version or an address: 1.234.567, 555.123.4567, 20.05.25.
_NOT_VERSION = re.compile(r"\d{1,3}(?:\.\d{3})+|\d{3}\.\d{3}\.\d{4}|[0-3]\d\.[01]\d\.\d\d")
_TABLE_RULE = re.compile(r"^[ |:]{0,8}+-{2,}+[ :]{0,4}+\|", re.MULTILINE)
_NOT_PLAIN_MONEY = re.compile(r"[%万千亿]|\b(?:[km]|000s?|thousands|millions)\b|^total$|^合计$")
_NAMES_ID = re.compile(
    r"(?:#|(?<![a-z])(?:id|no\.|number|order|ticket|invoice|account|reference|code"
    r"|ending(?: in| with)?)"
    r"|[单尾编账卡]号|订单|工单|\*\*\*|•)(?: is|[是为])?[ :#*]{0,4}$",
    re.IGNORECASE,
)
_NAMES_MONEY = re.compile(
    r"(?:(?<![a-z])(?:refund|refunded|amount|total|price|balance|fee|cost|charged|paid)"
    r"(?: of| is| was)?|金额|退款|总价|价格|余额|合计|共计)[是为]?[ :*]{0,4}$",
    re.IGNORECASE,
)
_ROUGHLY = re.compile(
    r"(?:about|around|approx\.?|approximately|roughly|nearly|almost|over|under|than|~|≈|约|近|超过)"
    r"[ *]{0,3}$",
    re.IGNORECASE,
)
_ABOUT_MONEY = re.compile(r"[款额价费付退元钱]")
_EXAMPLE = re.compile(r"(?:e\.g\.|for example|such as|like|format|例如|比如)[,: \"'#*]{0,5}$")
_MAJOR = re.compile(r"dollar|usd|eur|gbp|cny|rmb|yuan|元", re.IGNORECASE)
_COUNTED = re.compile(r" ?[件个笔次天人张份条]| (?!(?:is|was|has)\b)[a-z]+s\b")

_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("id", re.compile(r"\b((id|sku|ref|no)s?|uuid|reference|number)$|(号|编码)$")),
    ("minor", re.compile(r"\b(cents?|pence|paise|centavos|fen|minor)\b|(^|\s|[额价款费])分$")),
    ("money", re.compile(r"\b(night|nightly|hourly|daily|day|room|weekly|monthly) rate$")),
    ("rate", re.compile(r"\b(rate|percent|percentage|pct|ratio)\b|率|折扣")),
    (
        "quantity",
        re.compile(r"\b(qty|quantity|units|nights|seats|hours|guests|passengers)$|数量|[件人晚]数"),
    ),
    (
        "judgement",
        re.compile(
            r"\b(confidence|score|rank|count|num|n|priority|probability|rating|tokens|days|minutes"
            r"|seconds|ms|items|orders|rows|pages|steps|results)$|^(num|n|number) |[分数]$|度"
        ),
    ),
    (
        "money",
        re.compile(
            r"\b(amount|amt|price|total|subtotal|cost|fee|balance|bal|refund|refunded|paid|charge"
            r"|revenue|fare|deposit|premium|rent|vat|gmv"
            r"|tax|due|credit|salary|dollar|usd|eur|gbp|cny|rmb|yuan)s?\b|额|价|费|款|元|合计"
        ),
    ),
)


@lru_cache(maxsize=4096)
def role(key: str) -> Role:
    """What a field's name says about the number under it."""
    words = " ".join(name_words(key))
    return next((name for name, pattern in _ROLES if pattern.search(words)), "")


def facts(value: Any) -> Iterator[tuple[str, Fact]]:
    """The facts of a text or of plain JSON, each with the key that it stands under."""
    for key, leaf, record in leaves(value):
        if isinstance(leaf, str):
            if (records := unpacked(leaf)) is not leaf:
                yield from facts(records)
                continue
            text = in_digits(normal(leaf))
            if "|" in text and _TABLE_RULE.search(text):
                yield from ((key, fact) for fact in _tabled(text))
                continue
            for fact in scan(text):
                whole = fact.kind == "number" and len(fact.text) == len(leaf.lstrip("-"))
                yield key, typed(key, fact.text, fact.value, record) if whole else fact
        elif (type(leaf) is int and leaf.bit_length() < 256) or (
            type(leaf) is float and math.isfinite(leaf)
        ):
            yield key, typed(key, str(leaf), abs(leaf), record)


def _tabled(text: str) -> Iterator[Fact]:
    """The facts of a text with Markdown tables, where a column's heading says what is money."""
    headings: list[str] = []
    cells: list[str] = []
    for line in text.splitlines():
        if _TABLE_RULE.match(line):
            headings = ["" if _NOT_PLAIN_MONEY.search(cell.lower()) else cell for cell in cells]
            continue
        cells = [cell.strip(" *") for cell in line.strip().strip("|").split("|")]
        if "|" not in line or len(cells) != len(headings):
            yield from scan(line)
            continue
        for heading, cell in zip(headings, cells, strict=True):
            for fact in scan(cell):
                # A small whole number under "Refunds" is as likely a count.
                bare = fact.kind == "number" and fact.text == cell
                money = bare and (fact.value >= 100 or "." in cell)
                if money and role(heading[:80]) in ("money", "minor"):
                    yield typed(heading[:80], cell.replace(",", ""), fact.value, {})
                else:
                    yield fact


def unit_field(record: dict[str, Any]) -> str:
    """What a record gives as the unit of its numbers, if anything."""
    unit = record.get("unit", record.get("单位"))
    return unit if isinstance(unit, str) else ""


def typed(key: str, text: str, number: float, record: dict[str, Any]) -> Fact:
    """A bare number, read by the name of its field."""
    kind = role(key)
    if kind == "id":
        return Fact("id", text, number)
    may_be_money = kind == "money" or key == "value"
    if kind == "minor" or (may_be_money and role(unit_field(record)) == "minor"):
        return Fact("amount", text, number / 100, True)
    if kind == "rate":
        return Fact("percent", text, number * 100 if number < 1 else number)
    if kind == "money":
        return Fact("amount", text, number, unitless=text.isdigit() and not _MAJOR.search(key))
    return Fact("number", text, number)


def emails(text: str) -> list[str]:
    """The email addresses in a text."""
    return _EMAIL.findall(text) if "@" in text else []


def scan(text: str) -> list[Fact]:
    """The ids, dates, amounts and other numbers of a normalised text, in order."""
    if not _DIGIT.search(text):
        return []
    found = []
    for match in _FACT.finditer(text):
        if token := match["token"]:
            if _is_id(token) and not _is_example(text, match.start()):
                found.append(Fact("id", token))
        elif dotted := match["dotted"]:
            before = text[max(0, match.start() - 8) : match.start()]
            heading = before.rstrip(" #*-")[-1:] in ("", "\n") and match.end() < len(text)
            if not heading and not _NOT_VERSION.fullmatch(dotted):
                found.append(Fact("id", dotted))
        elif digits := match["n1"] or match["n2"]:
            found.append(_figure(match, digits, text))
        else:
            found.append(_date(match))
    return found


def _is_example(text: str, start: int) -> bool:
    """Whether a run of one digit, or 12345, only shows the form: "such as #W0000000"."""
    before, token = text[max(0, start - 24) : start], text[start : start + 16]
    return bool(_EXAMPLE.search(before) and re.search(r"(\d)\1{3}|1234", token))


def _is_id(token: str) -> bool:
    if len(token) <= 64 and _NOT_ID.fullmatch(token):
        return False
    digits = len(_DIGIT.findall(token))
    return digits >= 3 or (len(token) >= 5 and (digits >= 2 or token.isupper() or "_" in token))


def _figure(match: re.Match[str], digits: str, text: str) -> Fact:
    start, shown = match.start(), match[0]
    before = text[max(0, start - 24) : start]
    other = 0.0
    if " " in digits:  # "2 250 €" may be two of something at 250
        other = float(digits.partition(" ")[2].replace(" ", "").replace(",", "."))
    elif _THOUSANDS.fullmatch(digits):
        other = float(digits.replace(".", ""))
    if "," in digits[-3:] or digits.count(".") > 1:
        digits = digits.replace(".", "").replace(",", ".")
    digits = digits.replace(" ", "").replace("'", "")
    scale = _SCALES[s.strip().lower()] if (s := match["s1"] or match["s2"]) else 1.0
    value = float(digits.replace(",", "")) * scale
    if match["percent"]:
        if match["percent"] == "折":
            value = 100 - (value * 10 if value < 10 else value)
        return Fact("percent", shown, value)
    # 分 is also a score, and a minute.
    if match["cents"] and (match["cents"] != "分" or _ABOUT_MONEY.search(before[-10:])):
        return Fact("amount", shown, value / 100, True)
    if not (match["sign"] or match["unit"]):
        if shown.isdigit() and (len(shown) >= 7 or (len(shown) >= 3 and _NAMES_ID.search(before))):
            return Fact("id", shown, value)
        if shown[-3:-2] != "." or not _NAMES_MONEY.search(before):
            counted = _COUNTED.match(text, match.end())
            kind: Kind = "id" if shown.isdigit() and len(shown) >= 5 and not counted else "number"
            return Fact(kind, shown, value)
    slack = 0.0
    if scale > 1:
        slack = scale / 10 ** len(digits.partition(".")[2]) / 2
    elif "." not in digits and _ROUGHLY.search(before):
        slack = min(10 ** (len(whole := str(int(value))) - len(whole.rstrip("0"))), value / 10)
    return Fact("amount", shown, value, slack=slack, other=other)


def _date(match: re.Match[str]) -> Fact:
    n = next(n for n in "12345" if match["m" + n])
    name, day, year = match["m" + n], int(match["d" + n]), int(match["y" + n] or 0)
    month = int(name) if name.isdigit() else MONTHS.index(name[:3].lower()) + 1
    days = [(year, month, day), *([(year, day, month)] if n == "5" else [])]
    if match["zone"]:
        with suppress(ValueError):
            written = match[0].replace(" UTC", "Z").replace(" +", "+").replace(" -", "-")
            days += local_days(datetime.fromisoformat(written))
    return Fact("date", match[0], days=tuple(days))


def local_days(instant: datetime) -> list[Day]:
    """The days on which an instant falls, from Hawaii to New Zealand."""
    moments = (instant.astimezone(UTC) + timedelta(hours=hours) for hours in (-10, 13))
    return [(moment.year, moment.month, moment.day) for moment in moments]
