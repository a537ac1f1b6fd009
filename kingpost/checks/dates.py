"""The days that follow from the evidence by a named length of time."""

import re
from datetime import date, timedelta
from typing import Any

from kingpost.checks.evidence import Evidence, Figures, PlainIndex
from kingpost.checks.facts import Day
from kingpost.checks.walking import leaves, normal

MAX_DAYS = 600
MAX_SPANS = 12

_SPAN = re.compile(
    r"(提前)?(?<![0-9])(?:([0-9]{1,3}) ?(?:-|–|~|to|至|到) ?)?([0-9]{1,3})[ -]?个?(?:calendar )?"
    r"(business day|working day|工作日|day|night|天|日内|week|周|month|月(?! ?[0-9])|year|年"
    r"|hour|小时)(s? (?:before|prior|ahead|in advance)|前)?",
    re.IGNORECASE,
)
_NET = re.compile(r"\bnet[ _-]?([0-9]{1,3})\b(?![.,][0-9])")
_RELATIVE = re.compile(
    r"tomorrow|yesterday|(?:next|following|previous) day"
    r"|day (?:after|before|later|earlier)|[明昨][天日]|次日"
)
_UNITS = {"business day": "work", "working day": "work", "工作日": "work", "week": "week"}
_UNITS |= {"周": "week", "month": "month", "月": "month", "year": "year", "年": "year"}


class Spans(PlainIndex):
    """The lengths of time that some sources name, such as 30 days or 5 to 7 business days.
    One that counts backwards ("2 days before") is negative."""

    def __init__(self) -> None:
        self.spans: set[tuple[int, str]] = set()

    def take(self, source: Any, trusted: bool) -> None:
        for key, leaf, _ in leaves(source):
            if type(leaf) is int and 0 < leaf < 1000 and re.search("days|nights|天", key.lower()):
                self.spans.add((leaf, "work" if "business" in key.lower() else "day"))
            elif isinstance(leaf, str):
                self._read_text(normal(leaf).lower())

    def _read_text(self, text: str) -> None:
        for ahead, low, high, unit, before in _SPAN.findall(text):
            per_day = 24 if unit in ("hour", "小时") else 1
            if per_day > 1 and not (ahead or before):
                continue  # "within 24 hours" names no day
            for n in (int(n) for n in (low, high) if n and int(n) % per_day == 0):
                self.spans.add(((-n if ahead or before else n) // per_day, _UNITS.get(unit, "day")))
        self.spans.update((int(n), "day") for n in _NET.findall(text))
        if _RELATIVE.search(text):
            self.spans.add((1, "day"))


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


def reachable_days(answer: Any, evidence: Evidence) -> set[Day]:
    """The days that lie a named length of time after a day in the evidence, or before it."""
    own = Spans()
    own.take(answer, False)
    days = sorted(evidence.index(Figures).days)[-MAX_DAYS:]
    spans = sorted(own.spans)[:MAX_SPANS]
    spans += [(-n, unit) for n, unit in spans if n <= 31]
    # With many dates and many spans every day is reachable, unless the answer names its span.
    if len(days) * len(stated := evidence.index(Spans).spans) <= MAX_SPANS:
        spans += stated
    reached = set()
    for year, month, day in days:
        for n, unit in spans:
            try:
                end = _later(date(year or 2000, month, day), n, unit)
            except (ValueError, OverflowError):
                continue
            reached.add((year and end.year, end.month, end.day))
    return reached
