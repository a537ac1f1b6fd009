"""How the eval commands show their results: in the terminal, as JSON, or as a report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.options import print_json
from kingpost.cli.terminal import print_section, say

if TYPE_CHECKING:
    from kingpost.evals import Comparison, Evaluation, Sweep
    from kingpost.evals.load import Level


def _writable(report: Path | None) -> Path | None:
    from kingpost.reports import check_report

    return report and check_report(report)


ReportPath = Annotated[
    Path | None, typer.Option(metavar="FILE.html", callback=_writable, help="Write a report.")
]
Seed = Annotated[int, typer.Option(help="The same seed chooses the same cases.")]
Concurrency = Annotated[int, typer.Option(help="Cases at once.")]
JudgeName = Annotated[
    str | None, typer.Option(metavar="MODEL", help="A model that also grades, by the rubric.")
]

_MOST_ROWS = 20


def evaluation(found: "Evaluation", report: Path | None, json: bool) -> None:
    from kingpost.evals import reporting

    if report is not None:
        reporting.evaluation_report(found).write(report)
    if json:
        return print_json(found.to_json())
    say((f"{found.team} on {found.suite}. ", "bold"), f"{reporting.describe(found)}.\n")
    print_section(*reporting.metrics_table(found))
    print_section(*reporting.cases_table(found), _MOST_ROWS)
    say((reporting.verdict_of(found), "green" if found.passed else "red"))


def comparison(
    baseline: "Evaluation",
    candidate: "Evaluation",
    found: "Comparison",
    report: Path | None,
    json: bool,
) -> bool:
    """Show a comparison, and give False if the candidate is worse in some way."""
    from kingpost.core.jsonish import plain
    from kingpost.evals import reporting

    if report is not None:
        reporting.comparison_report(baseline, candidate, found).write(report)
    sound = found.verdict in ("better", "same")
    if json:
        sides = {"baseline": baseline.to_json(), "candidate": candidate.to_json()}
        print_json({"verdict": found.verdict, "reason": found.reason, **plain(found), **sides})
        return sound
    say(("Baseline:  ", "bold"), f"{reporting.describe(baseline)}.")
    say(("Candidate: ", "bold"), f"{reporting.describe(candidate)}.\n")
    print_section(*reporting.differences_table(found))
    print_section(*reporting.changes_table(baseline, candidate, found), _MOST_ROWS)
    colour = "red" if not sound else "yellow" if found.broken else "green"
    say((f"Verdict: {found.verdict}. {found.reason}", colour))
    return sound


def level(found: "Level") -> None:
    say((f"At {found.setting:g}: {found.throughput:,.1f} runs a second", "dim"), stderr=True)


def sweep(found: "Sweep", report: Path | None, json: bool) -> None:
    from kingpost.core.jsonish import plain
    from kingpost.evals import reporting

    if report is not None:
        reporting.load_report(found).write(report)
    if json:
        best = found.best and found.best.setting
        return print_json({**plain(found), "best": best, "bottleneck": found.bottleneck})
    print_section(*reporting.levels_table(found))
    say(found.conclusion)
