"""Runs a team on a suite, or on its past inputs. No write is ever really made."""

import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from kingpost.checks import mask
from kingpost.control.batching import in_order
from kingpost.core.errors import Conflict, KingpostError, did_you_mean
from kingpost.core.jsonish import digest
from kingpost.core.plan import Plan
from kingpost.core.recording import Event, Recording
from kingpost.core.run import OPEN, Simulation
from kingpost.core.task import Task, new_id
from kingpost.evals.cases import Case, Suite, load_suite
from kingpost.evals.gates import gates_for
from kingpost.evals.judge import POINTS, Judge
from kingpost.evals.measures import Measures, measure, one, with_leaks
from kingpost.evals.results import CaseResult, Evaluation, load_evaluation, save
from kingpost.evals.scoring import score
from kingpost.files.text import Where
from kingpost.models.model import ModelLike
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
    suite: Suite | Where | list[Any] | dict[str, Any],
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
        record, events = await played(team, case.task(chosen.approvals, prompts))
        recording, measures = Recording(events), measure(record, events, known=chosen.facts)
        values, problems = score(chosen, case, writes, record, recording, measures)
        result = CaseResult(case.id, record.id, record.status, values, problems)
        result = replace(result, fingerprint=case.fingerprint, answer=_answer(record, recording))
        if judge is not None and (rubric := case.rubric or chosen.rubric):
            result = await _judged(team, Judge(rubric, judge), record, result)
        return _Scored(result, measures)

    await warm_up(team)
    cases = _finished(await _each(chosen.cases, run, concurrency, progress))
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
        # Recorded reads take no time, so the two latencies would not be alike.
        values = {name: tally for name, tally in measures.values.items() if name != "latency"}
        answer = _answer(record, Recording(events))
        result = CaseResult(id, record.id, record.status, values, answer=answer)
        return _Scored(await _judged(team, judge, record, result) if judge else result, measures)

    async def run(then: RunRecord) -> tuple[_Scored, _Scored]:
        plan = Plan.from_json(then.options["plan"]) if "plan" in then.options else None
        simulation = Simulation("eval", source=then.id)
        task = Task(
            then.input, plan=plan, user=then.user, session=then.session, simulation=simulation
        )
        old = await scored(then.id, *await team.store.runs.load(then.id))
        return old, await scored(then.id, *await played(team, task))

    await warm_up(team)
    pairs = await _each(past, run, concurrency, progress)
    versions = sorted({record.version for record in past})
    found = []
    for side, version in enumerate(
        [versions[0] if len(versions) == 1 else "several", team.version]
    ):
        cases = _finished([pair[side] for pair in pairs])
        prompts = _versions(team, {})[1] if side else {}
        id = new_id()[:12]
        await save(
            team.store, Evaluation(id, team.name, version, PAST, time.time(), cases, (), prompts)
        )
        found.append(await load_evaluation(team.store, id))
    return found[0], found[1]


def as_suite(suite: Suite | Where | list[Any] | dict[str, Any]) -> Suite:
    if isinstance(suite, Suite):
        return suite
    return Suite.of(suite) if isinstance(suite, list | dict) else load_suite(suite)


def write_tools(team: Team) -> set[str]:
    return {tool.name for worker in team.spec.workers for tool in worker.tools if tool.writes}


async def warm_up(team: Team) -> None:
    """Do what a process does once, so that it is not counted in the first runs' latency."""
    await team.engine.ready()
    _ = team.graph


async def played(team: Team, task: Task) -> tuple[RunRecord, list[Event]]:
    return await collected(team, (await team.driver.run(task)).id)


async def collected(team: Team, id: str) -> tuple[RunRecord, list[Event]]:
    """A simulated run as it came to rest. One that waits is then cancelled, as nobody will come."""
    record, events = await team.store.runs.load(id)
    if record.status == "waiting":
        with suppress(Conflict):  # its deadline has ended it meanwhile
            await team.cancel(id)
    return record, events


async def _finished_runs(team: Team, last: int) -> list[RunRecord]:
    found, before = list[RunRecord](), None
    while len(found) < last:
        page = await team.store.runs.list(team=team.name, mode="live", before=before, limit=500)
        if not page:
            break
        found += [r for r in page if not r.pruned and r.status not in (*OPEN, "cancelled")]
        before = page[-1].created
    if not found:
        where = team.store.database.backend.name
        raise KingpostError(f'The team "{team.name}" has no finished real run in {where}.')
    return found[:last][::-1]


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
    workers = team.spec.by_name
    for name in prompts.keys() - workers.keys():
        raise KingpostError(f'The team has no worker "{name}".{did_you_mean(name, workers)}')
    versions = {name: worker.prompt_id for name, worker in workers.items() if worker.instructions}
    versions |= {name: digest(text)[:8] for name, text in prompts.items()}
    return team.version + (f"+{digest(dict(prompts))[:6]}" if prompts else ""), versions


def _answer(record: RunRecord, recording: Recording) -> str:
    writes = sorted(digest(w.tool, w.args) for w in recording.writes.values() if w.status == "ok")
    return digest(record.status, record.output, writes)[:12]


async def _judged(team: Team, judge: Judge, record: RunRecord, result: CaseResult) -> CaseResult:
    if record.output is None:
        return result
    judgement = await judge.grade(team.engine.gateway, record.input, record.output)
    if judgement is None:
        return replace(result, notes=["The judge gave no grade."])
    points = POINTS[judgement.grade]
    note = f"The judge says {judgement.grade}: {mask(judgement.reason)[:300]}"
    notes = [] if points == result.passed else [note]
    return replace(result, values={**result.values, "judge": one(points)}, notes=notes)


def _finished(batch: Iterable[_Scored]) -> list[CaseResult]:
    """The results, with what can only be seen across the whole batch."""
    scored, results = list(batch), []
    for each, measures in zip(scored, with_leaks([s.measures for s in scored]), strict=True):
        notes = [*each.result.notes, *measures.unsupported[:3]]
        notes += [f"It gave out {name}, from another task." for name in measures.leaked[:3]]
        values = {**each.result.values, "leaks": measures.values["leaks"]}
        results.append(replace(each.result, values=values, notes=mask(notes)))
    return results
