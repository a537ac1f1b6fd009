"""Words around figures that code has worked out."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

from pydantic import BaseModel

from kingpost.core.errors import Escalate, ModelError
from kingpost.tools.context import Context

SHOWN = 30
"""Rows of one table in a report. The run's results hold them all."""


class Chosen(BaseModel):
    numbers: list[int]


async def ask_model(ctx: Context, prompt: str, data: Any, output: Any = None) -> Any:
    """The model's checked answer, or None if there is no model or it gives none that passes."""
    if not ctx.has_model:
        return None
    try:
        return await ctx.generate(prompt, data, output=output)
    except (Escalate, ModelError):
        return None


async def choose(ctx: Context, prompt: str, data: Any, offered: Container[str]) -> list[int] | None:
    """Those of the `offered` numbers that the model picks, or None if it gives no answer."""
    chosen = await ask_model(ctx, prompt, data, Chosen)
    return [n for n in dict.fromkeys(chosen["numbers"]) if str(n) in offered] if chosen else None


async def opening(ctx: Context, facts: Any, chinese: bool) -> Any:
    """The model's first paragraph for a report, or None."""
    language = "Chinese" if chinese else "English"
    return await ask_model(ctx, f"Write the opening, in {language}.", facts)


def speaker(chinese: bool) -> Callable[[str, str], str]:
    """Picks the English or the Chinese of two wordings."""
    return lambda english, in_chinese: in_chinese if chinese else english


def plain_text(value: object) -> str:
    """A user's text for Markdown, where it can start no link, tag or table cell."""
    return re.sub(r"([\\|<\[\]`*])", r"\\\1", " ".join(str(value).split()))


def table(head: str, rows: Iterable[Sequence[object]], chinese: bool) -> str:
    """A Markdown table, which says how many rows it leaves out. `head` is parted by commas."""
    names, rows = head.split(", "), list(rows)
    if not rows:
        return "无。" if chinese else "None."
    grid = [names, ["---"] * len(names), *rows[:SHOWN]]
    lines = [f"| {' | '.join('' if c is None else plain_text(c) for c in row)} |" for row in grid]
    if (more := len(rows) - SHOWN) > 0:
        lines.append(f"\n另有 {more} 行未列出。" if chinese else f"\n{more} more are not shown.")
    return "\n".join(lines)
