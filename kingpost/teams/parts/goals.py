"""What a team is asked: a goal in words or a dict, and the settings that it was built with."""

import math
import os
import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.files import parse_date
from kingpost.tools.context import Context

_CHINESE = re.compile(r"[\u3400-\u9fff]")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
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
    text = re.sub(r"\S*[/\\][!-~]*", lambda path: "".join(_CHINESE.findall(path[0])), text[:2000])
    return len(_CHINESE.findall(text)) > len(re.findall(r"[A-Za-z]{2,}", text))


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


def number(name: str, value: str | float, low: float, high: float = math.inf) -> float:
    """A numeric setting, which arrives as text from the command line."""
    try:
        if low <= (found := float(str(value).removesuffix("%"))) <= high and math.isfinite(found):
            return found
    except ValueError:
        pass
    span = f"of {low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
    raise KingpostError(f"{name}={value} must be a number {span}.")


def day_first_of(dates: str) -> bool | None:
    """The `dates` setting. With "auto", each file has to show the order by its own dates."""
    orders = {"auto": None, "day-first": True, "month-first": False}
    if dates not in orders:
        raise KingpostError(f"dates={dates} must be one of {', '.join(orders)}.")
    return orders[dates]


def model_of(setting: Any) -> Any:
    """The `model` setting, or else KINGPOST_MODEL, or else none."""
    return setting or os.environ.get("KINGPOST_MODEL") or None
