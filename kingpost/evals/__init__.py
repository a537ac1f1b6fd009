"""Suites, metrics, gates, comparisons and load tests. No eval ever makes a real write."""

from kingpost.evals.capturing import add_case, case_from_run
from kingpost.evals.cases import Case, Suite, load_suite
from kingpost.evals.comparison import Comparison
from kingpost.evals.grading import export_runs, import_grades, report_outcome, to_grade
from kingpost.evals.judge import Judge
from kingpost.evals.load import Sweep, sweep
from kingpost.evals.results import (
    Evaluation,
    compare_evaluations,
    load_evaluation,
    record_comparison,
)
from kingpost.evals.running import evaluate, rerun

__all__ = [
    "Case",
    "Comparison",
    "Evaluation",
    "Judge",
    "Suite",
    "Sweep",
    "add_case",
    "case_from_run",
    "compare_evaluations",
    "evaluate",
    "export_runs",
    "import_grades",
    "load_evaluation",
    "load_suite",
    "record_comparison",
    "report_outcome",
    "rerun",
    "sweep",
    "to_grade",
]
