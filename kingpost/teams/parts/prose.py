"""Words around figures that code has worked out."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from kingpost.core.errors import Escalate, ModelError
from kingpost.tools.context import Context

SHOWN = 30
"""Rows of one table in a report. The run's results hold them all."""


async def ask_model(ctx: Context, prompt: str, data: Any, output: Any = None) -> Any:
    """The model's checked answer, or None if there is no model or it gives none that passes."""
    if not ctx.has_model:
        return None
    try:
        return await ctx.generate(prompt, data, output=output)
    except (Escalate, ModelError):
        return None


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
