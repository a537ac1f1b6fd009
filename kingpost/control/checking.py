"""Tries today's code on stored runs, from each point where they could resume. It only reads."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection, select

from kingpost.core import events as e
from kingpost.core.board import Board
from kingpost.core.errors import Conflict, Stranded
from kingpost.core.jsonish import digest
from kingpost.core.recording import Track
from kingpost.core.run import OPEN
from kingpost.core.signals import Diverged
from kingpost.runtime.attempt import Attempt
from kingpost.runtime.deploys import lost_tools, require_fit, worker_for
from kingpost.runtime.engine import Engine
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.store.tables.runs import runs
from kingpost.tools.rehearsal import Rehearsal, Unrehearsed, rehearsing

MOST_POINTS = 100
"""Of one run's past, evenly spread. Where it stands now is always tried, for every step."""


@dataclass
class Trial:
    """What came of one run. `traces` has, for each point, the worker and what it asked for: each
    thing as a description and a hash, so that two processes can be compared."""

    run: str
    status: str
    problems: list[str] = field(default_factory=list)
    traces: dict[str, tuple[str, list[tuple[str, str]]]] = field(default_factory=dict)
    unsure: bool = False
    """The rehearsal stopped at something new before it had come back to an open request."""


async def try_runs(engine: Engine, store: Store, sample: int) -> list[Trial]:
    """Every unfinished run, and the `sample` latest to have finished under the version in use."""

    def chosen(conn: Connection) -> list[str]:
        ours = (runs.c.team == engine.current.spec.name) & (runs.c.mode == "live") & ~runs.c.pruned
        ids = select(runs.c.id).where(ours)
        ended = ids.where(runs.c.ended.is_not(None)).order_by(runs.c.ended.desc())
        in_use = conn.scalar(ended.with_only_columns(runs.c.version).limit(1))
        ended = ended.where(runs.c.version == in_use).limit(sample)
        return [*conn.scalars(ids.where(runs.c.ended.is_(None))), *conn.scalars(ended)]

    trials = []
    for id in await store.database.read(chosen):
        record, events = await store.runs.load(id)
        trials.append(await _try_run(engine.version_of(record), store, record, events))
    return trials


async def _try_run(
    services: Services, store: Store, record: RunRecord, events: Sequence[e.Event]
) -> Trial:
    trial, is_open = Trial(record.id, record.status), record.status in OPEN
    since = max((ev.seq for ev in events if isinstance(ev, e.Deployed | e.Retried)), default=0)
    points = list(_points(events))
    points = points[:: len(points) // MOST_POINTS + 1] + [(len(events), None)] * is_open
    for end, step in points:
        journal = rehearsing(store, record, events[:end], services.spec.secrets)
        problems = await _try_point(services, journal, step, trial)
        if step is None or not (is_open or events[end - 1].seq < since):
            trial.problems += [problem for problem in problems if problem not in trial.problems]
    return trial


def _points(events: Sequence[e.Event]) -> Iterator[tuple[int, str | None]]:
    """How many events each point has behind it, and its step: at each wait, and before a result."""
    for place, event in enumerate(events):
        is_now = isinstance(event, e.Waiting) and place >= len(events) - 2
        if isinstance(event, e.Waiting | e.Result) and event.worker and not is_now:
            yield place, event.step


async def _try_point(
    services: Services, journal: Journal, only: str | None, trial: Trial
) -> list[str]:
    spec, record, recording = services.spec, journal.record, journal.recording
    try:
        if only is None:
            services.check_settings(record)
        if record.version != spec.version or recording.deploys:
            await require_fit(spec, journal.store, record, recording, "*")
        if not recording.plans:
            return []
        plan = spec.restore(recording.plans[-1].plan)
        board = Board(plan, record.input, recording, journal.note)
    except Conflict as error:
        return [error.cause if isinstance(error, Stranded) else str(error)]
    site, at, problems = await services.site(journal), recording.seq, []
    unseen = {step.id: step for step in plan.steps if not recording.tracks[step.id].settled}
    for job in board.ready:
        track = recording.tracks[job.id]
        worker = track.under_way and only in (None, job.id) and worker_for(spec, job.step, track)
        if worker:
            _end_sleeps(journal, track)
            mode = Rehearsal(reads=False)
            attempt = Attempt(services, replace(site, mode=mode), board, job, worker)
            found, is_whole = await _rehearse(attempt, mode, trial)
            problems += [f'in step "{job.id}", {problem}' for problem in found]
            if is_whole or found:
                unseen.pop(job.id, None)
            asked = [part for item in attempt.scope.asked_for or () for part in _described(*item)]
            trial.traces[f"{job.id} {at}"] = worker.name, asked
    if only is None and (record.version != spec.version or recording.deploys):
        problems += await lost_tools(spec, journal.store, record, recording, unseen.values())
    return problems


def _end_sleeps(journal: Journal, track: Track) -> None:
    """So that the step is followed past them."""
    for subject in track.waits:
        if (wait := journal.recording.waits.open.get(subject)) and not wait.name:
            journal.note(e.Woke(step=track.id, subject=subject))


async def _rehearse(attempt: Attempt, mode: Rehearsal, trial: Trial) -> tuple[list[str], bool]:
    """The problems, and whether the step was followed to its end."""
    outcome: object = Unrehearsed
    try:
        with suppress(Diverged):
            outcome = await asyncio.create_task(attempt.make())
    except Stranded as error:
        return [] if mode.pretended else [error.cause], False
    problems = [f"it would ask a person about {repeat}" for repeat in mode.repeats]
    failed = isinstance(outcome, e.Failure) and (outcome.cause == "error" or outcome.misfit)
    if failed and isinstance(outcome, e.Failure) and not mode.pretended:
        return [*problems, f'worker "{outcome.worker}" now fails ({outcome.reason[:300]})'], False
    scope = attempt.scope
    for entry in scope.reentry.left() if scope.reentry else ():
        ask = scope.recording.asks.get(entry.key)
        if ask and ask.kind == "call" and ask.status in ("pending", "approved"):
            if isinstance(outcome, e.Result) or mode.pretended:
                problems.append(f"the code no longer comes to the request: {ask.summary[:300]}")
            else:
                trial.unsure = True
    return problems, isinstance(outcome, e.Result)


def _described(kind: str, *content: Any) -> Iterator[tuple[str, str]]:
    if kind in ("tool", "invalid") and isinstance(content[1], Mapping):
        for name, value in content[1].items() or [("", None)]:
            yield f"{content[0]}({name and f'{name}=…'})", digest(value)
    else:
        named = {"model": "what it sends a model", "value": "what it asks of ctx"}
        yield named.get(kind, f"its {kind}"), digest(content)
