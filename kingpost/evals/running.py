"""Runs a team on a suite, or on its past inputs. No write is ever really made."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kingpost.checks import mask
from kingpost.control.batching import in_order
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.events import Event
from kingpost.core.jsonish import digest
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording
from kingpost.core.run import PAUSED, Simulation
from kingpost.core.task import Task, new_id
from kingpost.evals.cases import Case, SuiteLike, as_suite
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


@dataclass(frozen=True, slots=True)
class _Scored:
    result: CaseResult
    measures: Measures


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
    writes = write_tools(team)

    async def run(case: Case) -> _Scored:
        record, events = await _play(team, case.task(chosen.approvals, prompts))
        recording = Recording(events)
        below = await team.store.runs.events_below(record.id) if recording.children else []
        measures = measure(record, events, known=chosen.facts, below=below)
        made = {effect.tool for effect in recording.children.effects}
        values, problems = score(chosen, case, writes | made, record, recording, measures)
        result = CaseResult(case.id, record.id, record.status, values, problems)
        result = replace(result, fingerprint=case.fingerprint, answer=measures.answer)
        if judge is not None and (rubric := case.rubric or chosen.rubric):
            result = await _judged(team, Judge(rubric, judge), record, result)
        return _Scored(result, measures)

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
    past = await _finished_runs(team, last)

    async def scored(id: str, record: RunRecord, events: list[Event]) -> _Scored:
        measures = measure(record, events)
        values = untimed(measures.values)
        result = CaseResult(id, record.id, record.status, values, answer=measures.answer)
        return _Scored(await _judged(team, judge, record, result) if judge else result, measures)

    async def run(id: str) -> tuple[_Scored, _Scored]:
        then, events = await team.store.runs.load(id)
        task = simulated_task(team, then, Simulation("eval", source=id))
        return await scored(id, then, events), await scored(id, *await _play(team, task))

    async def stored(version: str, side: Sequence[_Scored], prompts: dict[str, str]) -> Evaluation:
        about = new_id()[:12], team.name, version, PAST, time.time()
        await save(team.store, Evaluation(*about, _with_leaks(side), prompts=prompts))
        return await load_evaluation(team.store, about[0])

    await warm_up(team)
    old, new = zip(*await _each(list(past), run, concurrency, progress), strict=True)
    version, *others = set(past.values())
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


def write_tools(team: Team) -> set[str]:
    return {tool.name for worker in team.spec.workers for tool in worker.tools if tool.writes}


async def warm_up(team: Team) -> None:
    """Do what a process does once, so that it is not counted in the first runs' latency."""
    await team.services.ready()
    await team.store.database.write(None)
    _ = team.graph


async def _play(team: Team, task: Task) -> tuple[RunRecord, list[Event]]:
    return await collect(team, (await team.driver.run(task)).id)


async def collect(team: Team, id: str) -> tuple[RunRecord, list[Event]]:
    """A simulated run as it came to rest. One that waits is then cancelled, as nobody will come."""
    record, events = await team.store.runs.load(id)
    if record.status in PAUSED:
        with suppress(Conflict):  # its deadline has ended it meanwhile
            await team.cancel(id)
    return record, events


async def _finished_runs(team: Team, last: int) -> dict[str, str]:
    """The version of each, by its id, oldest first."""
    database, real = team.store.database, Selection(team.name, cancelled=False)
    if not (rows := await database.read(lambda conn: finished(conn, real, last))):
        where = database.backend.name
        raise KingpostError(f'The team "{team.name}" has no finished real run in {where}.')
    return {row.id: row.version for row in reversed(rows)}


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


async def _judged(team: Team, judge: Judge, record: RunRecord, result: CaseResult) -> CaseResult:
    if record.output is None:
        return result
    judgement = await judge.grade(team.services.gateway, record.input, record.output)
    if judgement is None:
        return replace(result, notes=["The judge gave no grade."])
    points = POINTS[judgement.grade]
    note = f"The judge says {judgement.grade}: {mask(judgement.reason)[:300]}"
    notes = [] if points == result.passed else [note]
    return replace(result, values={**result.values, "judge": one(points)}, notes=notes)


def _with_leaks(batch: Sequence[_Scored]) -> list[CaseResult]:
    """The results, each marked if it gave out an id or address that only others were given."""
    given, results = frozenset[str]().union(*(each.measures.given for each in batch)), []
    for each in batch:
        leaked = sorted(each.measures.not_given & given)
        notes = [*each.result.notes, *each.measures.unsupported[:3]]
        notes += [f"It gave out {name}, from another task." for name in leaked[:3]]
        values = {**each.result.values, "leaks": one(bool(leaked))}
        results.append(replace(each.result, values=values, notes=mask(notes)))
    return results
