"""Watching a team at work: stats, alert rules, blind samples and the review of a rollout."""

from kingpost.evals.watching.alerts import Watch, watch
from kingpost.evals.watching.auditing import Audit, audit, export_sample, judge_sample
from kingpost.evals.watching.rules import DEFAULT_RULES, Rule

__all__ = [
    "DEFAULT_RULES",
    "Audit",
    "Rule",
    "Watch",
    "audit",
    "export_sample",
    "judge_sample",
    "watch",
]
