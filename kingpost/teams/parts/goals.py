"""What a team is asked: a goal in words or a dict, and the day and language that it names."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from kingpost.core.notation import MONTH
from kingpost.files import parse_date
from kingpost.teams.parts.words import CHINESE, is_chinese
from kingpost.tools.context import Context

_MONTH = rf"{MONTH}\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
FULL_DATE = re.compile(
    r"(?<!\d)(?:\d{4} ?年 ?\d\d? ?月 ?\d\d? ?[日号]?|\d{4}[-/.]\d\d?[-/.]\d\d?|"
    rf"\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)|{_DAY}[- ](?:of )?{_MONTH},?[- ]\d{{4}}|"
    rf"{_MONTH} {_DAY},? \d{{4}})(?!\d)",
    re.IGNORECASE,
)
_NO_YEAR = re.compile(rf"\d\d?月\d\d?[日号]|\b{_DAY} (?:of )?{_MONTH}|\b{_MONTH} {_DAY}\b", re.I)
_DAYS_AGO = {"day before yesterday": 2, "前天": 2, "yesterday": 1, "昨天": 1, "昨日": 1}


def goal_of(input: Any) -> str:
    """The words of an input."""
    if isinstance(input, Mapping):
        input = field_of(input, "goal", "text", "message", "input")
    return str(input)[:20_000]


def field_of(input: Any, *names: str) -> str:
    """The first of these that a dict input has, in any case, or ""."""
    given = {str(k).casefold(): v for k, v in input.items()} if isinstance(input, Mapping) else {}
    return next((str(given[name]).strip() for name in names if given.get(name)), "")


def in_chinese(input: Any) -> bool:
    """Whether to answer in Chinese: as a dict's "language" says, or else as the input is worded."""
    if language := field_of(input, "language", "语言"):
        return language.casefold().startswith(("zh", "chinese", "中"))
    text = goal_of(input)
    if not text and isinstance(input, Mapping):
        text = " ".join(map(str, input.values()))[:2000]
    text = re.sub(r"\S*[/\\][!-~]*", lambda path: "".join(CHINESE.findall(path[0])), text[:2000])
    return is_chinese(text)


async def today_of(ctx: Context) -> str:
    """Today where the team runs. It is journalled, since a replay may be in another time zone."""
    now = ctx.now()
    return str(await ctx.once("today", lambda: now.astimezone().date().isoformat()))


def day_in(input: Any, today: str) -> str:
    """The day that an input names, or else `today`."""
    field = field_of(input, "day", "date", "日期")
    text, now = (field or goal_of(input)).casefold(), date.fromisoformat(today)
    if found := FULL_DATE.search(text):
        return parse_date(found[0]).isoformat()
    if found := _NO_YEAR.search(text):
        form = "{1}年{0}" if "月" in found[0] else "{0} {1}"
        day = parse_date(form.format(found[0], now.year))
        return (day if day <= now else parse_date(form.format(found[0], now.year - 1))).isoformat()
    if ago := next((days for word, days in _DAYS_AGO.items() if word in text), 0):
        return (now - timedelta(ago)).isoformat()
    return parse_date(field).isoformat() if field and text not in ("today", "今天") else today
