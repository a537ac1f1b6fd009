"""A batch's summary as a page."""

import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kingpost.checks import mask
from kingpost.cli.batch.summary import GROUPS, notes_of
from kingpost.cli.terminal import when
from kingpost.reports import Report, bar_chart
from kingpost.reports.charts import BAD, PALETTE, QUIET, STATUS_COLOURS, WARNING
from kingpost.reports.wording import count, duration, price

if TYPE_CHECKING:
    from kingpost.team import Team

_MOST_BARS = 15
_MOST_REASONS = 12
_SEVERITIES = {"critical": BAD, "urgent": BAD, "high": PALETTE[1], "medium": WARNING, "low": QUIET}


def write_batch_report(path: Path, summary: dict[str, Any], team: "Team", file: Path) -> None:
    rows, needing = summary["rows"], summary["needs_person"]
    done = summary["status"].get("done", 0)
    report = Report(file.name, f"Team {team.name}, version {team.version}, {when(time.time())}")
    report.figures(
        {
            "Rows": f"{rows:,}",
            "Done": (f"{done:,}", f"{done / rows:.1%} of the rows"),
            "For a person": (f"{needing:,}", f"{needing / rows:.1%} of the rows"),
            "Time": duration(summary["seconds"]),
            "Tokens": (
                f"{summary['tokens']:,}",
                price(summary["cost"], summary["unpriced"]) if summary["tokens"] else "",
            ),
        }
    )
    for note in notes_of(summary):
        report.note(note, "warning")
    report.chart("Status", bar_chart(summary["status"], label="Status", colours=STATUS_COLOURS))
    for name in reversed(GROUPS):
        if counts := summary[name]:
            _chart(report, name, counts)
    if needing:
        reasons = list(summary["reasons"].items())
        rest = sum(n for _, n in reasons[_MOST_REASONS:])
        report.table(
            "Why a person is needed",
            ["Rows", "Reason"],
            [(n, reason) for reason, n in reasons[:_MOST_REASONS]],
            f"Other reasons: {count(rest, 'row')}." if rest else "",
            narrow=True,
        )
        listed = summary["first_for_a_person"]
        report.table(
            "Rows for a person",
            ["Row", "Status", "Reason", "Run"],
            [(row["id"], row["status"], row["reason"], row["run"]) for row in listed],
            f"The first {len(listed)} of {needing:,}." if len(listed) < needing else "",
        )
    report.write(path)


def _chart(report: Report, name: str, counts: dict[str, int]) -> None:
    values, bars = list(counts), Counter[str]()
    if name == "severity" and counts.keys() <= _SEVERITIES.keys():
        values = [value for value in _SEVERITIES if value in counts]
    for value in values[:_MOST_BARS]:
        bars[mask(value)] += counts[value]
    rest = values[_MOST_BARS:]
    caption = f"And {len(rest):,} more, with {count(sum(map(counts.__getitem__, rest)), 'row')}."
    colours = _SEVERITIES if name == "severity" else None
    chart = bar_chart(bars, label=name.capitalize(), colours=colours)
    report.chart(name.capitalize(), chart, caption if rest else "")
