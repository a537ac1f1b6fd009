"""A random sample of real runs, scored blind, beside the same version's score on its suite."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kingpost.control.batching import in_order
from kingpost.core.errors import KingpostError, NotFound
from kingpost.evals.grading import export_runs
from kingpost.evals.judge import Judge
from kingpost.evals.results import load_evaluation
from kingpost.evals.running import PAST
from kingpost.evals.statistics import ALPHA, Estimate, rate, unpaired_p
from kingpost.files.text import Where
from kingpost.models.gateway import ModelGateway
from kingpost.store.evals import Evals
from kingpost.store.queries.watching import Samples, Selection, finished
from kingpost.store.store import Store

_LEAST = 20


@dataclass(frozen=True, slots=True)
class Audit:
    """`live` is the share of the sample that was graded right, and `on_suite` the share of the
    suite's cases that passed. `by_people` counts the grades that are not a judge's."""

    team: str
    version: str
    drawn: int
    by_people: int
    live: Estimate | None
    suite: str | None
    on_suite: Estimate | None
    p: float | None
    verdict: Literal["overfitted", "consistent", "unknown"]
    reason: str


async def export_sample(
    store: Store, path: Where, size: int = 50, team: str | None = None, version: str | None = None
) -> int:
    """Draw runs for a person to grade, as a sheet that `import_grades` reads, and count them."""
    team, version, ids = await _draw(store, size, team, version)
    count = await export_runs(store, ids, path)
    await Samples(store.database).add(team, version, dict.fromkeys(ids))
    return count


async def judge_sample(
    store: Store, judge: Judge, size: int = 50, team: str | None = None, version: str | None = None
) -> int:
    """Draw runs for a model to grade, and count those that it graded."""
    team, version, ids = await _draw(store, size, team, version)
    gateway = ModelGateway()

    async def grade(id: str) -> bool:
        record = await store.runs.record(id)
        answer = record.reason if record.output is None else record.output
        if judgement := await judge.grade(gateway, record.input, answer):
            await Samples(store.database).add(team, version, {id: judgement.grade})
        return judgement is not None

    try:
        graded = sum([done async for done in in_order(ids, grade, 8)])
    finally:
        await gateway.aclose()
    if not graded:
        raise KingpostError("The judge graded none of the runs. Check its model and its server.")
    return graded


async def audit(
    store: Store, team: str | None = None, version: str | None = None, suite: str | None = None
) -> Audit:
    """Set all that was drawn of a version beside its latest evaluation. A person's grade takes
    the place of a judge's, and the grades of runs that were not drawn are left out."""
    team, version = await _in_use(store, team, version)
    evals, drawn = Evals(store.database), await Samples(store.database).of(team, version)
    people = await evals.grades(drawn)
    live = [float(grade == "right") for grade in (drawn | people).values() if grade]
    rows = await evals.list(team=team, suite=suite, version=version, limit=1000)
    row = next((row for row in rows if row.suite != PAST), None)
    cases = (await load_evaluation(store, row.id)).cases if row else ()
    passes = [float(case.passed) for case in cases]
    ours, theirs = _share(live), _share(passes)
    about = team, version, len(drawn), len(people), ours, row.suite if row else None, theirs
    if theirs is None:
        return Audit(*about, None, "unknown", "This version has no evaluation in this database.")
    if ours is None or len(live) < _LEAST:
        short = f"At least {_LEAST} drawn runs have to be graded, and {len(live)} are."
        return Audit(*about, None, "unknown", short)
    p = unpaired_p(live, passes)
    scores = f"{ours.value:.0%} of live runs are right, and {theirs.value:.0%} of the suite's cases"
    if p < ALPHA and ours.value < theirs.value:
        fix = "The suite flatters this version: add the runs that were wrong to it, as cases."
        return Audit(*about, p, "overfitted", f"{scores}. {fix}")
    return Audit(*about, p, "consistent", f"{scores}. Live runs are not shown to be worse.")


def _share(marks: Sequence[float]) -> Estimate | None:
    return rate([(mark, 1.0) for mark in marks]) if marks else None


async def _draw(
    store: Store, size: int, team: str | None, version: str | None
) -> tuple[str, str, list[str]]:
    """Runs that were not drawn before, each as likely as any other, whatever its outcome."""
    if size < 1:
        raise KingpostError(f"A sample has 1 run or more, not {size}.")
    team, version = await _in_use(store, team, version)
    which = Selection(team, version, cancelled=False)
    drawn = await Samples(store.database).of(team, version)
    rows = await store.database.read(lambda conn: finished(conn, which))
    if not (left := [row.id for row in rows if row.id not in drawn]):
        raise KingpostError(f'Version "{version}" has no finished run that was not drawn before.')
    return team, version, random.SystemRandom().sample(left, min(size, len(left)))


async def _in_use(store: Store, team: str | None, version: str | None) -> tuple[str, str]:
    """The team and version, taken from the newest real run where they are not given."""
    newest = await store.database.read(lambda conn: finished(conn, Selection(team, version), 1))
    if not newest:
        of = "".join(f' of "{name[:100]}"' for name in (version, team) if name)
        raise NotFound(f"There is no finished real run{of} in {store.database.backend.name}.")
    record = await store.runs.record(newest[0].id)
    return record.team, record.version
