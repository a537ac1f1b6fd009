"""`Report`: a page put together from figures, notes, charts and tables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from markupsafe import Markup

from kingpost.reports.charts import number
from kingpost.reports.rendering import render

Tone = Literal["plain", "good", "warning", "bad"]


class Report:
    """Its parts appear in the order they are added, and charts that follow one another stand side
    by side. Text is escaped but not masked."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self.parts: list[dict[str, Any]] = []

    def figures(self, figures: Mapping[str, str | tuple[str, str]]) -> Self:
        """Headline figures: for each label, a value, or a value and a remark."""
        shown = [(k, *((v, "") if isinstance(v, str) else v)) for k, v in figures.items()]
        return self._add("figures", figures=shown)

    def note(self, text: str, tone: Tone = "plain") -> Self:
        return self._add("note", text=text, tone=tone)

    def chart(self, title: str, svg: Markup, caption: str = "") -> Self:
        """A chart from `bar_chart` or `line_chart`."""
        return self._add("chart", title=title, svg=svg, caption=caption)

    def table(
        self,
        title: str,
        headers: Sequence[str],
        rows: Iterable[Sequence[Any]],
        caption: str = "",
        *,
        narrow: bool = False,
    ) -> Self:
        """A column of numbers is aligned right, and a status or a verdict is coloured. A
        `narrow` table takes half the page, as a chart does."""
        cells = [list(row) for row in rows]
        numeric = [
            bool(cells) and all(type(row[place]) in (int, float) for row in cells)
            for place in range(len(headers))
        ]
        shown = [
            [number(c) if n else "" if c is None else c for c, n in zip(row, numeric, strict=True)]
            for row in cells
        ]
        return self._add(
            "table",
            title=title,
            headers=headers,
            rows=shown,
            numeric=numeric,
            caption=caption,
            narrow=narrow,
        )

    def html(self) -> str:
        return str(
            render("report.html", title=self.title, subtitle=self.subtitle, parts=self.parts)
        )

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the page whole, or not at all."""
        from kingpost.files import replacing

        with replacing(check_report(path)) as out:
            out.write(self.html().encode(errors="replace"))

    def _add(self, kind: str, **values: Any) -> Self:
        self.parts.append({"kind": kind, **values})
        return self


def check_report(path: str | os.PathLike[str]) -> Path:
    """Raise now, before the work is done, if a report could not be written to this path."""
    from kingpost.files import check_writable

    return check_writable(path, (".html", ".htm"))
