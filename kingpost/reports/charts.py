"""Bar and line charts as inline SVG. They need no style sheet and no script, and their text takes
the colour of the page around them. They stretch to any width, and their text does not."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from unicodedata import east_asian_width

from markupsafe import Markup

from kingpost.reports.rendering import render

Format = Callable[[float], str]

PALETTE = ("#3b6fd4", "#d9822b", "#2f9e6e", "#b455c8", "#d24b4b", "#7a8699")
GOOD, WARNING, BAD, QUIET = "#2f9e6e", "#d9a02b", "#d24b4b", "#7a8699"
STATUS_COLOURS = {
    "done": GOOD,
    "running": PALETTE[0],
    "waiting": WARNING,
    "sleeping": PALETTE[3],
    "partial": WARNING,
    "escalated": PALETTE[1],
    "failed": BAD,
    "cancelled": QUIET,
}

_WIDTH, _HEIGHT = 290, 220
"""They are laid out for a phone, and then given in percentages across."""
_ROW = 36
_CHARACTER = 6.8
_LONGEST_LABEL = 32
_MOST_DOTS = 60


def number(value: float) -> str:
    """1,234 or 12.3 or 0.0456."""
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


def bar_chart(
    values: Mapping[str, float],
    *,
    label: str = "",
    format: Format = number,
    colours: Mapping[str, str] | None = None,
    maximum: float | None = None,
) -> Markup:
    """A horizontal bar from zero for each value, in the order given. `label` is read aloud, and
    `maximum` fixes the scale, as 1 does for shares."""
    values = {name: value for name, value in values.items() if math.isfinite(value)}
    top = max([maximum or 0, *values.values()]) or 1
    bars = [
        {
            "name": name,
            "short": _cut(name),
            "value": format(value),
            "y": row * _ROW,
            "length": round(max(100 * value / top, 0.6), 2) if value > 0 else 0,
            "colour": (colours or {}).get(name, PALETTE[0]),
        }
        for row, (name, value) in enumerate(values.items())
    ]
    return render("bars.svg", bars=bars, label=label, height=max(len(bars), 1) * _ROW)


def line_chart(
    series: Mapping[str, Sequence[tuple[float, float]]],
    *,
    label: str = "",
    x_label: str = "",
    x_format: Format = number,
    y_format: Format = number,
    log_x: bool = False,
    x_marks: Sequence[float] = (),
) -> Markup:
    """A line through the (x, y) points of each series. The y axis includes zero. `log_x` suits a
    sweep such as 1, 4, 16, 64, and leaves out points at or below zero. `x_marks` are the
    places to label, if not every point's."""
    scale: Callable[[float], float] = math.log if log_x else float
    series = {
        name: sorted(p for p in points if all(map(math.isfinite, p)) and (p[0] > 0 or not log_x))
        for name, points in series.items()
    }
    xs = sorted({x for points in series.values() for x, _ in points}) or [1]
    ys = [0, *(y for points in series.values() for _, y in points)]
    ticks = _round_numbers(min(ys), max(ys))
    left = max(_length(y_format(y)) for y in ticks) + 10
    right = _WIDTH - max(_length(x_format(xs[-1])) / 2, 8)
    legend = _legend(list(series), 0) if len(series) > 1 else []
    top = legend[-1]["y"] + 20 if legend else 10
    bottom = top + _HEIGHT - 50

    def across(x: float) -> float:
        span = scale(xs[-1]) - scale(xs[0])
        return round(left + (right - left) * ((scale(x) - scale(xs[0])) / span if span else 0.5), 1)

    def up(y: float) -> float:
        return round(bottom - (bottom - top) * (y - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    marks, free = [], math.inf
    for x in sorted(
        x_marks or xs, reverse=True
    ):  # so that the latest, or the largest, always has its label
        half = _length(text := x_format(x)) / 2
        if across(x) + half <= free:
            marks.append((across(x), text))
            free = across(x) - half - 10
    lines = [
        {
            "colour": PALETTE[index % len(PALETTE)],
            "path": " ".join(f"{across(x)},{up(y)}" for x, y in points),
            "dots": [
                (across(x), up(y), f"{name}: {y_format(y)} at {x_format(x)}")
                for x, y in (points if len(points) <= _MOST_DOTS else ())
            ],
        }
        for index, (name, points) in enumerate(series.items())
    ]
    return render(
        "lines.svg",
        lines=lines,
        legend=legend,
        marks=marks,
        levels=[(up(y), y_format(y)) for y in ticks],
        left=round(left),
        right=round(right),
        bottom=bottom,
        width=_WIDTH,
        share=lambda x: f"{100 * x / _WIDTH:.2f}%",
        height=bottom + (42 if x_label else 24),
        label=label,
        x_label=x_label,
    )


def _legend(names: list[str], left: float) -> list[dict[str, Any]]:
    keys, x, y = [], left, 8
    for index, name in enumerate(map(_cut, names)):
        if x + _length(name) + 14 > _WIDTH:
            x, y = left, y + 18
        keys.append({"name": name, "x": round(x), "y": y, "colour": PALETTE[index % len(PALETTE)]})
        x += _length(name) + 28
    return keys


def _round_numbers(low: float, high: float) -> list[float]:
    """About five evenly spaced round numbers that enclose the range."""
    high = high if high > low else low + 1
    rough = (high - low) / 5
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * n for n in (1, 2, 5, 10) if unit * n >= rough * 0.999)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [float(f"{n * step:.12g}") for n in range(first, last + 1)]


def _length(text: str) -> float:
    """A generous guess at the width, since the reader's font is not known."""
    return _CHARACTER * sum(
        2 if east_asian_width(c) in "WF" else 1.8 if c in "mwMW%@" else 1.3 if c.isupper() else 1
        for c in text
    )


def _cut(text: str) -> str:
    short = text[:_LONGEST_LABEL]
    while _length(short) > _LONGEST_LABEL * _CHARACTER:
        short = short[:-1]
    return text if short == text else f"{short[:-1]}…"
