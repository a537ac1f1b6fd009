"""Rollouts' reviews as reports. One takes seconds, so it is made beside the requests, and kept."""

import asyncio
import time

from kingpost.evals.reporting import differences_table
from kingpost.evals.watching.review import Review, review
from kingpost.reports import Report
from kingpost.reports.page import Tone
from kingpost.reports.translation import N_, _
from kingpost.store.rollouts import RolloutState
from kingpost.store.store import Store

_FRESH_SECONDS = 60
_PATIENCE = 0.15
_MOST_ROWS = 50
_TONES: dict[str, Tone] = {
    "promote": "good",
    "canary": "good",
    "inspect": "warning",
    "roll_back": "bad",
}


class Reviews:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._made: dict[str, tuple[RolloutState, float, asyncio.Task[Review]]] = {}

    async def report(self, state: RolloutState) -> Report | None:
        """None until the review is ready."""
        was, began, task = self._made.get(state.candidate, (None, 0.0, None))
        if task is None or was != state or (task.done() and time.time() > began + _FRESH_SECONDS):
            task = asyncio.create_task(review(self._store, state))
            task.add_done_callback(lambda _task: self._stamp(state))
            self._made[state.candidate] = state, time.time(), task
        await asyncio.wait([task], timeout=_PATIENCE)
        return _report(task.result()) if task.done() else None

    def _stamp(self, state: RolloutState) -> None:
        """A review's minute starts when it is ready, however long it took."""
        was, _began, task = self._made[state.candidate]
        self._made[state.candidate] = was, time.time(), task


def heading(state: RolloutState) -> Report:
    about = _("Candidate %s against %s") % (state.candidate, state.baseline)
    return Report(f"{state.team}: {state.stage.replace('_', ' ')}", about)


def _report(found: Review) -> Report:
    state, report = found.state, heading(found.state)
    advice = found.advice.replace("_", " ")
    report.note(f"Advice: {advice}. {found.reason}", _TONES.get(found.advice, "plain"))
    report.figures(
        {
            N_("Share"): f"{state.share * 100:g}%",
            N_("Current runs"): f"{found.runs[0]:,}",
            N_("Candidate's runs"): (f"{found.runs[1]:,}", f"As a {found.basis}"),
            N_("Verdict"): found.comparison.verdict if found.comparison else "–",
        }
    )
    if found.comparison:
        report.table(N_("Metrics"), *differences_table(found.comparison))
    if found.other_writes:
        report.table(
            N_("Other writes"), [N_("Real run"), N_("Shadow run")], found.other_writes[:_MOST_ROWS]
        )
    stages = [[c.stage, f"{c.share * 100:g}%", c.by, c.note] for c in reversed(state.changes)]
    return report.table(
        N_("Stages"), [N_("Stage"), N_("Share"), N_("By"), N_("Note")], stages, _("Newest first")
    )
