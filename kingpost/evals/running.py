"""Runs a team on a suite, or on its past inputs. No write is ever really made."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from kingpost.checks import mask
from kingpost.control.batching import in_order
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.events import Event
from kingpost.core.jsonish import digest
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording
from kingpost.core.run import PAUSED, Run, Simulation
from kingpost.core.task import Task, new_id
from kingpost.evals.cases import Case, Suite, SuiteLike, as_suite
from kingpost.evals.gates import gates_for
from kingpost.evals.judge import POINTS, Judge
from kingpost.evals.measures import Measures, measure, one, untimed
from kingpost.evals.results import CaseResult, Evaluation, load_evaluation, save
from kingpost.evals.scoring import score
from kingpost.models.model import ModelLike
from kingpost.store.queries.watching import Selection, finished
from kingpost.store.runs import RunRecord
from kingpost.team import Team

T = TypeVar("T")
Progress = Callable[[int, int], object]
"""Called with how many are finished, and out of how many."""

PAST = "past runs"


Scored = tuple[CaseResult, Measures]


async def evaluate(
    team: Team,
    suite: SuiteLike,
    *,
    sample: int | None = None,
    seed: int = 0,
    gates: Mapping[str, Any] | None = None,
    judge: "ModelLike | None" = None,
    prompts: Mapping[str, str] | None = None,
    concurrency: int = 8,
    progress: Progress | None = None,
) -> Evaluation:
    """Run a suite, given as a file or as data, and store the result. `gates` adds to the suite's,
    `judge` grades by its rubric, and `prompts` gives workers other instructions."""
    chosen = as_suite(suite).sample(sample, seed)
    limits = gates_for({**chosen.gates, **(gates or {})}, chosen.golden)
    version, versions = _versions(team, prompts or {})
    chosen.check_against(team)
    if judge is not None and not (chosen.rubric or any(case.rubric for case in chosen.cases)):
        raise KingpostError(f'A judge needs a rubric. Add "rubric" to the suite "{chosen.name}".')

    async def run(case: Case) -> Scored:
        ended = await team.driver.run(case.task(chosen.approvals, prompts))
        result, measures = await score_run(team, chosen, case, ended.id)
        if judge is not None and (rubric := case.rubric or chosen.rubric):
            result = await _judged(team, Judge(rubric, judge), ended, result)
        return result, measures

    await warm_up(team)
    cases = _with_leaks(await _each(chosen.cases, run, concurrency, progress))
    about = team.name, version, chosen.name, time.time()
    evaluation = Evaluation(
        new_id()[:12], *about, cases, limits, versions, chosen.counters, chosen.labelled
    )
    await save(team.store, evaluation)
    return evaluation


async def rerun(
    team: Team,
    *,
    last: int = 100,
    judge: Judge | None = None,
    concurrency: int = 8,
    progress: Progress | None = None,
) -> tuple[Evaluation, Evaluation]:
    """The team's `last` finished real runs as they went, and as they go with today's version.
    Reads and people's decisions come from the recordings wherever the same thing is asked."""
    if last < 1:
        raise KingpostError(f"Take the last 1 or more runs, not {last}.")
    database, real = team.store.database, Selection(team.name, cancelled=False)
    if not (past := (await database.read(lambda conn: finished(conn, real, last)))[::-1]):
        where = database.backend.name
        raise KingpostError(f'The team "{team.name}" has no finished real run in {where}.')

    async def scored(id: str, record: RunRecord, events: list[Event]) -> Scored:
        measures = measure(record, events)
        values = untimed(measures.values)
        result = CaseResult(id, record.id, record.status, values, answer=measures.answer)
        return await _judged(team, judge, record, result) if judge else result, measures

    async def run(id: str) -> tuple[Scored, Scored]:
        then, events = await team.store.runs.load(id)
        task = simulated_task(team, then, Simulation("eval", source=id))
        now = await _collect(team, (await team.driver.run(task)).id)
        return await scored(id, then, events), await scored(id, *now)

    async def stored(version: str, side: Sequence[Scored], prompts: dict[str, str]) -> Evaluation:
        about = new_id()[:12], team.name, version, PAST, time.time()
        await save(team.store, Evaluation(*about, _with_leaks(side), prompts=prompts))
        return await load_evaluation(team.store, about[0])

    await warm_up(team)
    old, new = zip(*await _each([row.id for row in past], run, concurrency, progress), strict=True)
    version, *others = {row.version for row in past}
    baseline = await stored("several" if others else version, old, {})
    return baseline, await stored(team.version, new, _versions(team, {})[1])


def simulated_task(team: Team, real: RunRecord, simulation: Simulation) -> Task:
    """A real run's task as a simulation, or an error if this team cannot take it."""
    plan = Plan.from_json(real.options["plan"]) if "plan" in real.options else None
    user, session = real.as_given("user"), real.as_given("session")
    task = Task(real.input, plan=plan, user=user, session=session, context=real.context)
    task = replace(task, simulation=simulation)
    try:
        team.spec.options_for(task)
    except KingpostError as error:
        raise KingpostError(f'{team.version} cannot take the run "{real.id}". {error}') from None
    return task


async def score_run(team: Team, suite: Suite, case: Case, id: str, facts: bool = True) -> Scored:
    """Score a case's run, with the calls of the runs that it delegated to."""
    record, events = await _collect(team, id)
    recording = Recording(events)
    below = await team.store.runs.events_below(id) if recording.children else []
    measures = measure(record, events, facts=facts, known=suite.facts, below=below)
    writes = {tool.name for worker in team.spec.workers for tool in worker.tools if tool.writes}
    writes |= {effect.tool for effect in recording.children.effects}
    values, problems = score(suite, case, writes, record, recording, measures)
    result = CaseResult(case.id, id, record.status, values, problems, answer=measures.answer)
    return replace(result, fingerprint=case.fingerprint), measures


async def warm_up(team: Team) -> None:
    """Do what a process does once, so that it is not counted in the first runs' latency."""
    await team.services.ready()
    await team.store.database.write(None)
    _ = team.graph


async def _collect(team: Team, id: str) -> tuple[RunRecord, list[Event]]:
    """A simulated run as it came to rest. One that waits is then cancelled, as nobody will come."""
    record, events = await team.store.runs.load(id)
    if record.status in PAUSED:
        with suppress(Conflict):  # its deadline has ended it meanwhile
            await team.cancel(id)
    return record, events


async def _each(
    items: Sequence[Any], work: Callable[[Any], Awaitable[T]], most: int, progress: Progress | None
) -> list[T]:
    if most < 1:
        raise KingpostError(f"The concurrency is 1 or more, not {most}.")
    done = []
    async for result in in_order(items, work, most):
        done.append(result)
        if progress:
            progress(len(done), len(items))
    return done


def _versions(team: Team, prompts: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    for name in prompts:
        team.spec.require_worker(name)
    versions = {w.name: w.prompt_id for w in team.spec.workers if w.instructions}
    versions |= {name: digest(text)[:8] for name, text in prompts.items()}
    return team.version + (f"+{digest(dict(prompts))[:6]}" if prompts else ""), versions


async def _judged(team: Team, judge: Judge, run: Run | RunRecord, result: CaseResult) -> CaseResult:
    if run.output is None:
        return result
    judgement = await judge.grade(team.services.gateway, run.input, run.output)
    if judgement is None:
        return replace(result, notes=["The judge gave no grade."])
    points = POINTS[judgement.grade]
    note = f"The judge says {judgement.grade}: {mask(judgement.reason)[:300]}"
    notes = [] if points == result.passed else [note]
    return replace(result, values={**result.values, "judge": one(points)}, notes=notes)


def _with_leaks(batch: Sequence[Scored]) -> list[CaseResult]:
    """The results, each marked if it gave out an id or address that only others were given."""
    given, results = frozenset[str]().union(*(measures.given for _, measures in batch)), []
    for result, measures in batch:
        leaked = sorted(measures.not_given & given)
        notes = [*result.notes, *measures.unsupported[:3]]
        notes += [f"It gave out {name}, from another task." for name in leaked[:3]]
        values = {**result.values, "leaks": one(bool(leaked))}
        results.append(replace(result, values=values, notes=mask(notes)))
    return results
