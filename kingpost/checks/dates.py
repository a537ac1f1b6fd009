"""The days that follow from the evidence by a named length of time."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice, product
from typing import Any

from kingpost.checks.evidence import Evidence, Figures, Source
from kingpost.checks.facts import Day, Fact
from kingpost.checks.numerals import VALUES
from kingpost.checks.walking import leaves, normal, prose_of
from kingpost.core.notation import MONTH

MAX_DAYS = 600
MAX_SPANS = 12
MAX_NEAR = 14
MAX_PARTIAL = 4

_SPAN = re.compile(
    r"(提?前)?(?<![0-9])(?:([0-9]{1,3}) ?(?:-|–|~|to|至|到) ?)?([0-9]{1,3})[ -]?个?(?:calendar )?"
    r"(business day|working day|工作日|day|night|天|晚|日内|week|周|month|月(?! ?[0-9])|year|年"
    r"|hour|小时)(s? (?:before|prior|ahead|in advance)|前)?",
    re.IGNORECASE,
)
_WORDED = re.compile(
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|(?<=for )a|(?<=within )a|(?<=in )a)\b"
    r"|(?<![一-十百第])[两一二三四五六七八九十](?=个?(?:天|晚|周|年|工作日)|个月)"
)
_TO = r" ?(?:-|–|~|to|through|until|and|or|至|到|和) ?"
_DAY_ALONE = re.compile(
    rf"(?<![\d:])(\d\d?)(?:st|nd|rd|th|号|(?={_TO}\d\d?(?:st|nd|rd|th)? (?i:{MONTH})))"
    rf"|(?:(?i:{MONTH})\.? |月)(\d\d?)(?:st|nd|rd|th|[日号])?{_TO}(\d\d?)(?![\d:])"
)
_TURN_OF_MONTH = re.compile(
    r"(?i:(?:next|following|end of (?:the|this)) month)|[次下]个?月|月[底末]"
)
_DAY_AND_MONTH = re.compile(r"(?<![\d/.])(\d\d?)/(\d\d?)(?![\d/])")
_NET = re.compile(r"\bnet[ _-]?([0-9]{1,3})\b(?![.,][0-9])")
_RELATIVE = re.compile(
    r"tomorrow|yesterday|(?:next|following|previous) day"
    r"|day (?:after|before|later|earlier)|[明昨][天日]|次日|:\d\d ?\+1(?![\d:])"
)
_WEEKDAYS = [
    re.compile(rf"{name}day|(?:周|星期)[{sign}]")
    for name, sign in zip(
        ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"),
        (*"一二三四五六", "日天"),
        strict=True,
    )
]
_UNITS = {"business day": "work", "working day": "work", "工作日": "work", "week": "week"}
_UNITS |= {"周": "week", "month": "month", "月": "month", "year": "year", "年": "year"}


class Spans:
    """The lengths of time that some sources name, such as 30 days or 5 to 7 business days.
    One that counts backwards ("2 days before") is negative."""

    def __init__(self) -> None:
        self.spans: dict[tuple[int, str], None] = {}

    def read(self, source: Source) -> None:
        for key, leaf, _ in leaves(source.data):
            if (
                type(leaf) is int
                and 0 < leaf < 1000
                and re.search("days|nights|[天晚]", key.lower())
            ):
                self.spans[leaf, "work" if "business" in key.lower() else "day"] = None
            elif isinstance(leaf, str):
                self._read_text(normal(leaf).lower())

    def _read_text(self, text: str) -> None:
        text = _WORDED.sub(lambda word: str(VALUES.get(word[0], 1)), text)
        for ahead, low, high, unit, before in _SPAN.findall(text):
            per_day = 24 if unit in ("hour", "小时") else 1
            for n in (int(n) for n in (low, high) if n and int(n) % per_day == 0):
                days = (-n if ahead or before else n) // per_day
                self.spans[days, _UNITS.get(unit, "day")] = None
        self.spans |= {(int(n), "day"): None for n in _NET.findall(text)}
        if _RELATIVE.search(text):
            self.spans[1, "day"] = None


class PartialDates:
    """The dates that sources give only in part: "the 21st", "June 20–23", 6/20, "next month"."""

    def __init__(self) -> None:
        self.days: dict[int, None] = {}
        self.pairs: set[Day] = set()
        self.turn_of_month = False

    def read(self, source: Source) -> None:
        text = prose_of(source.data)
        self.days |= {int(day): None for days in _DAY_ALONE.findall(text) for day in days if day}
        self.turn_of_month |= _TURN_OF_MONTH.search(text) is not None
        for first, second in _DAY_AND_MONTH.findall(text):
            self.pairs |= {(0, int(first), int(second)), (0, int(second), int(first))}

    def completed(self, known: Collection[Day]) -> set[Day]:
        """Each latest day of a month, on the next such day from each known one, or in its month."""
        latest = list(self.days)[-MAX_PARTIAL:]
        firsts = {(y and y + m // 12, m % 12 + 1, 1) for y, m, _ in known if self.turn_of_month}
        return (
            self.pairs
            | firsts
            | _eves(firsts)
            | {
                (y and y + (month < m), month, day)
                for y, m, d in known
                for day in latest
                for month in (m, m if day >= d else m % 12 + 1)
            }
        )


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


def unreachable(dates: Sequence[Fact], answer: Any, evidence: Evidence) -> list[Fact]:
    """The dates that are not in the evidence, and lie no named length of time from one that is."""
    known = evidence.index(Figures).days if dates else {}
    if not (dates := [fact for fact in dates if not is_among(fact, known)]):
        return []
    own = Spans()
    own.read(Source("note", answer))
    days, spans = list(islice(reversed(known), MAX_DAYS)), list(own.spans)[:MAX_SPANS]
    reached = _reached(days, [*spans, *((-n, unit) for n, unit in spans if n <= 31)])
    reached |= _eves([*days, *reached]) | evidence.index(PartialDates).completed(days)
    text = prose_of(answer).lower()
    dates = [f for f in dates if not (is_among(f, reached) or _is_its_weekday(f, text, days))]
    # The evidence's own spans count only while they leave most days around a date unreached.
    named = list(islice(reversed(evidence.index(Spans).spans), MAX_SPANS))
    deadlines = [span for span in named if span[0] < 0]
    for spans in ([span for span in named if span == (1, "day")], deadlines, named):
        reached = _reached(days, spans)
        dates = [
            fact for fact in dates if not is_among(fact, reached) or _is_crowded(fact, reached)
        ]
    return dates


def _eves(days: Iterable[Day]) -> set[Day]:
    """What starts on the first of a month leaves the old terms standing through the day before."""
    return _reached([day for day in days if day[2] == 1], [(-1, "day")])


def _is_its_weekday(fact: Fact, text: str, days: Iterable[Day]) -> bool:
    """Whether it is given with its right weekday, and is the next such after a known day."""
    at = text.find(fact.text.lower())
    beside = text[max(at - 12, 0) : at + len(fact.text) + 12] if at >= 0 else ""
    named = {n for n, names in enumerate(_WEEKDAYS) if names.search(beside)}
    ahead = _reached(
        [day for day in days if day[0]], [(n, "day") for n in range(1, 8)] * bool(named)
    )
    return is_among(fact, {day for day in ahead if date(*day).weekday() in named})


def is_among(fact: Fact, days: Collection[Day]) -> bool:
    """Whether a reading of a date is one of the days. Either may lack its year."""
    return any(
        (y, m, d) in days or (0, m, d) in days or (not y and any(day[1:] == (m, d) for day in days))
        for y, m, d in fact.days
    )


def _is_crowded(fact: Fact, days: Collection[Day]) -> bool:
    year, month, day = fact.days[0]
    near = {(m, d) for y, m, d in days if year in (0, y) and abs((m - month) * 30 + d - day) <= 15}
    return len(near) > MAX_NEAR


def _reached(days: Iterable[Day], spans: Iterable[tuple[int, str]]) -> set[Day]:
    reached = set()
    for (year, month, day), (n, unit) in product(days, spans):
        with suppress(ValueError, OverflowError):
            end = _later(date(year or 2000, month, day), n, unit)
            reached.add((year and end.year, end.month, end.day))
    return reached
