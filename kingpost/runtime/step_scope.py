"""Puts together what an attempt at a step works with: its brief, and the writes before it."""

from kingpost.core.board import Board, Job
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording, Write
from kingpost.core.worker import Worker
from kingpost.tools.scope import Scope, Site
from kingpost.tools.step_view import Brief


def scope_for(site: Site, plan: Plan, job: Job, worker: Worker, calls: int) -> Scope:
    recording = site.journal.recording
    scope = Scope(site, job.id, len(recording.tracks[job.id].routes), worker, calls)
    scope.inherited = _inherited(recording, plan, job)
    # Format 1 did not journal a fan-out's list, so the items of a function's may have moved.
    listed = recording.tracks[job.id.name].evaluated.get("each")
    first = next(iter(recording.writes_of[job.id.name].values()), None)
    if listed and first and callable(job.step.each):
        scope.shares_writes = first.intent.seq < listed.seq
    return scope


def brief_for(board: Board, job: Job, recording: Recording) -> Brief:
    step, results = job.step, board.earlier(job)
    if step.select:
        results |= board.evaluated(job, "select")
    args = board.evaluated(job, "args") if step.args else {}
    scratchpad = recording.tracks[job.id].routes[-1].whole.scratchpad or {}
    return Brief(step, board.input_for(job), results, args, job.item, scratchpad)


def _inherited(recording: Recording, plan: Plan, job: Job) -> list[Write]:
    """The writes of its stand-ins, and those made before its list or the plan changed."""
    steps, routed = plan.stand_ins(job.step.id), recording.tracks[job.id].routes[-1].seq
    found = {key: w for step in sorted(steps) for key, w in recording.writes_of[step].items()}
    revisions = (event.seq for event in recording.plans if event.source == "revision")
    if revised := max((seq for seq in revisions if seq < routed), default=0):
        found |= {key: w for key, w in recording.writes.items() if w.intent.seq < revised}
    if relisted := recording.relisted.get(job.step.id):
        before = recording.writes_of[job.step.id].items()
        found |= {key: w for key, w in before if w.intent.seq < relisted}
    others = (write for write in found.values() if write.intent.step != job.id)
    return [write for write in others if write.status in ("ok", "open")]
