"""Evaluations, comparisons and load tests as tables, and as HTML reports."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kingpost.evals.comparison import Comparison, Difference
from kingpost.evals.load import Sweep
from kingpost.evals.metrics import OUTCOME, metric
from kingpost.evals.results import Evaluation
from kingpost.evals.statistics import Estimate
from kingpost.reports import Report, bar_chart, line_chart
from kingpost.reports.charts import BAD, GOOD, QUIET, Format, number
from kingpost.reports.page import Tone
from kingpost.reports.translation import N_, _
from kingpost.reports.wording import count, duration

_MOST_ROWS = 500
_HEADLINE = ("success", "escalation", "latency_p95", "tokens")
_QUALITY = ("success", "completion", "intent_accuracy", "tool_accuracy", "answer_accuracy")
_TONES: dict[str, Tone] = {"better": "good", "worse": "bad", "mixed": "warning", "same": "plain"}
_percent = "{:.0%}".format


class Table(NamedTuple):
    """What the terminal and the page both show."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


def interval(name: str, estimate: Estimate) -> str:
    show = metric(name).show
    if estimate.low is None:
        return _("too few") if estimate.high is None else _("up to %s") % show(estimate.high)
    if estimate.high is None:
        return _("from %s") % show(estimate.low)
    return _("%s to %s") % (show(estimate.low), show(estimate.high))


def metrics_table(evaluation: Evaluation) -> Table:
    rows = []
    for name, found in evaluation.metrics.items():
        gates = [gate for gate in evaluation.gates if gate.metric == name]
        tally = f"{found.n:,}" if found.hits is None else f"{found.hits:,g} of {found.n:,}"
        verdict = ("passed" if all(gate.passed for gate in gates) else "failed") if gates else ""
        limits = " and ".join(gate.wording for gate in gates)
        value = metric(name).show(found.value)
        rows.append([name, value, tally, interval(name, found), limits, verdict])
    return Table(
        [N_("Metric"), N_("Value"), N_("Count"), N_("95% interval"), N_("Gate"), N_("Result")], rows
    )


def cases_table(evaluation: Evaluation) -> Table:
    """The cases that failed, and then those of which something was noted."""
    noted = [case for case in evaluation.cases if case.passed and case.notes]
    rows = [
        [
            case.id,
            case.run,
            "passed" if case.passed else "failed",
            " ".join([*case.problems, *case.notes]),
        ]
        for case in (*evaluation.failures, *noted)
    ]
    return Table([N_("Case"), N_("Run"), N_("Result"), N_("Why")], rows)


def verdict_of(evaluation: Evaluation) -> str:
    missed = [str(gate) for gate in evaluation.gates if not gate.passed]
    passed = _("It passes its gates.") if evaluation.gates else _("It has no gates.")
    text = " ".join([_("It fails its gates:"), *missed]) if missed else passed
    falling = " Format compliance fell over the course of the batch."
    return text + (falling if evaluation.compliance.worsening else "")


def describe(evaluation: Evaluation) -> str:
    cases = count(len(evaluation.cases), f"{evaluation.labelled} case".strip())
    return _("Evaluation %s of version %s, %s") % (evaluation.id, evaluation.version, cases)


def differences_table(comparison: Comparison) -> Table:
    rows = [
        [
            found.metric,
            *(metric(found.metric).show(side.value) for side in (found.before, found.after)),
            f"{found.after.n:,}",
            "" if found.p == 1 else "<0.001" if found.p < 0.001 else f"{found.p:.3f}",
            _judgement(found),
        ]
        for found in comparison.differences
    ]
    return Table(
        [N_("Metric"), N_("Baseline"), N_("Candidate"), N_("Count"), "p", N_("Verdict")], rows
    )


def _judgement(found: Difference) -> str:
    if found.verdict == "same" and found.before.value != found.after.value:
        return "not significant"
    return f"offset by {found.against}" if found.against else found.verdict


def changes_table(baseline: Evaluation, candidate: Evaluation, comparison: Comparison) -> Table:
    old, new = ({case.id: case for case in side.cases} for side in (baseline, candidate))
    verdicts = dict.fromkeys(comparison.broken, "worse") | dict.fromkeys(comparison.fixed, "better")
    verdicts |= {id: "changed" for id in comparison.changed if id not in verdicts}
    rows = []
    for id, verdict in verdicts.items():
        statuses = f"It was {old[id].status}, and is {new[id].status}."
        other = _("Its output or writes differ.") if old[id].status == new[id].status else statuses
        was = " ".join([_("Before:"), *old[id].problems]) if old[id].problems else ""
        rows.append(
            [id, verdict, old[id].run, new[id].run, " ".join(new[id].problems) or was or other]
        )
    return Table(
        [N_("Case"), N_("Verdict"), N_("Baseline's run"), N_("Candidate's run"), N_("Why")], rows
    )


def outcomes_table(outcomes: Mapping[str, Mapping[str, Estimate]]) -> Table:
    rows = [
        [name, version, metric(OUTCOME).show(found.value), f"{found.n:,}", interval(OUTCOME, found)]
        for name, versions in outcomes.items()
        for version, found in versions.items()
    ]
    return Table(["Outcome", N_("Version"), "Mean", N_("Count"), N_("95% interval")], rows)


def levels_table(sweep: Sweep) -> Table:
    rows = [
        [
            f"{level.setting:g}",
            f"{level.throughput:,.1f}",
            duration(level.p50),
            duration(level.p95),
            f"{level.success.value:.1%} ({interval('success', level.success)})",
            f"{level.refused:,}",
        ]
        for level in sweep.levels
    ]
    return Table(
        [sweep.varied.capitalize(), "Runs a second", "p50", "p95", "Success", "Refused"], rows
    )


def evaluation_report(evaluation: Evaluation) -> Report:
    metrics = evaluation.metrics
    report = Report(f"{evaluation.team} on {evaluation.suite}", describe(evaluation))
    report.note(verdict_of(evaluation), "good" if evaluation.passed else "bad")
    report.figures(
        {
            name: (metric(name).show(metrics[name].value), interval(name, metrics[name]))
            for name in _HEADLINE
            if name in metrics
        }
    )
    shares = {name: metrics[name].value for name in _QUALITY if name in metrics}
    report.chart(N_("Quality"), bar_chart(shares, format="{:.1%}".format, maximum=1))
    course = [(n, part.value) for n, part in enumerate(evaluation.compliance.parts, 1)]
    chart = line_chart({"Compliance": course}, x_label=_("Part of the batch"), y_format=_percent)
    report.chart(N_("Format compliance over the batch"), chart)
    _add(report, N_("Metrics"), metrics_table(evaluation))
    _add(report, N_("Cases to look at"), cases_table(evaluation))
    _add(
        report,
        N_("Prompts"),
        Table([N_("Worker"), N_("Version")], list(evaluation.prompts.items())),
    )
    return report


def comparison_report(baseline: Evaluation, candidate: Evaluation, found: Comparison) -> Report:
    sides = _("Baseline: %s. Candidate: %s.") % (describe(baseline), describe(candidate))
    report = Report(f"{candidate.team} on {candidate.suite}: {_(found.verdict)}", sides)
    report.note(found.reason, _TONES[found.verdict])
    counts = {
        N_("Fixed"): found.fixed,
        N_("Broken"): found.broken,
        N_("Answers changed"): found.changed,
    }
    report.figures(
        {N_("Cases"): f"{found.cases:,}"} | {k: f"{len(v):,}" for k, v in counts.items()}
    )
    for title, names in (
        (N_("Quality"), ("success", "completion", "tool_precision", "graded")),
        (N_("Trouble"), ("escalation", "wasted_steps", "ungrounded", "rework")),
    ):
        bars, colours = dict[str, float](), dict[str, str]()
        for each in (d for d in found.differences if d.metric in names):
            was, now = _("%s, baseline") % each.metric, _("%s, candidate") % each.metric
            bars |= {was: each.before.value, now: each.after.value}
            colours[was] = QUIET
            if colour := {"better": GOOD, "worse": BAD}.get(each.verdict):
                colours[now] = colour
        report.chart(title, bar_chart(bars, format="{:.1%}".format, colours=colours, maximum=1))
    _add(report, N_("Metrics"), differences_table(found))
    _add(report, N_("Cases that differ"), changes_table(baseline, candidate, found))
    workers = sorted({*baseline.prompts, *candidate.prompts})
    prompts = [[w, baseline.prompts.get(w, ""), candidate.prompts.get(w, "")] for w in workers]
    _add(report, N_("Prompts"), Table([N_("Worker"), N_("Baseline"), N_("Candidate")], prompts))
    return report


def load_report(sweep: Sweep) -> Report:
    about = f"Version {sweep.version}, {count(sweep.runs, 'run')} of {sweep.suite} at each setting"
    report = Report(f"{sweep.team} under load", about)
    report.note(sweep.conclusion, "good" if sweep.best else "bad")
    by_rate = sweep.varied == "rate"
    x_label = "Arrivals a second" if by_rate else "Runs at once"

    def plot(title: str, show: Format, **series: list[float]) -> None:
        settings = [level.setting for level in sweep.levels]
        points = {name: list(zip(settings, ys, strict=True)) for name, ys in series.items()}
        chart = line_chart(points, label=title, x_label=x_label, y_format=show, log_x=not by_rate)
        report.chart(title, chart)

    levels = sweep.levels
    plot("Runs a second", number, finished=[level.throughput for level in levels])
    plot("Latency", duration, p50=[lv.p50 for lv in levels], p95=[lv.p95 for lv in levels])
    plot("Success", _percent, success=[level.success.value for level in levels])
    last = sweep.levels[-1]
    spent = {worker: seconds + last.queued[worker] for worker, seconds in last.working.items()}
    chart = bar_chart(spent, format=duration, colours={sweep.bottleneck or "": BAD})
    report.chart(
        "Time at each worker", chart, f"Work and waiting for one run, at {last.setting:g}."
    )
    _add(report, "Settings", levels_table(sweep))
    return report


def _add(report: Report, title: str, table: Table) -> None:
    more = f"The first {_MOST_ROWS} of {len(table.rows):,}." if table.rows[_MOST_ROWS:] else ""
    if table.rows:
        report.table(title, table.headers, table.rows[:_MOST_ROWS], more)
