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

_FOLLOW_UP = "to follow up"
_MOST_BARS = 15
_MOST_REASONS = 12
_HEADERS = {
    "id": "Row",
    "status": "Status",
    "severity": "Severity",
    "order": "Order",
    "amount": "Amount",
    "text": "Ticket",
    "reason": "Why",
    "run": "Run",
}
_SEVERITIES = {"critical": BAD, "urgent": BAD, "high": PALETTE[1], "medium": WARNING, "low": QUIET}


def write_batch_report(path: Path, summary: dict[str, Any], team: "Team", file: Path) -> None:
    rows, needing = summary["rows"], summary["needs_person"]
    statuses = Counter(summary["status"])
    # A row that a person has to follow up is not done, though its run is.
    statuses.update({"done": -summary["to_follow_up"], _FOLLOW_UP: summary["to_follow_up"]})
    done = statuses["done"]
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
    colours = {**STATUS_COLOURS, _FOLLOW_UP: STATUS_COLOURS["escalated"]}
    report.chart("Status", bar_chart(+statuses, label="Status", colours=colours))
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
        listed = [_with_need(row) for row in summary["first_for_a_person"]]
        names = [name for name in _HEADERS if any(row.get(name) for row in listed)]
        report.table(
            "Rows for a person",
            [_HEADERS[name] for name in names],
            [[row.get(name) for name in names] for row in listed],
            f"The first {len(listed)} of {needing:,}." if len(listed) < needing else "",
        )
    report.write(path)


def _with_need(row: dict[str, Any]) -> dict[str, Any]:
    return {**row, "status": _FOLLOW_UP} if row["status"] == "done" else row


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
