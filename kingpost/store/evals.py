"""Stored evaluations and comparisons, and what people say of a run afterwards."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Table, select

from kingpost.core.errors import NotFound
from kingpost.core.jsonish import Json, dumps, loads
from kingpost.store.database import Database
from kingpost.store.tables.base import batches, put
from kingpost.store.tables.evals import comparisons, evaluation_cases, evaluations, grades, outcomes
from kingpost.store.tables.runs import runs


@dataclass(frozen=True, slots=True)
class EvaluationRow:
    """`summary` has "passed", "cases", "metrics", "gates" and the versions of the "prompts"."""

    id: str
    team: str
    version: str
    suite: str
    created: float
    summary: Json


@dataclass(frozen=True, slots=True)
class ComparisonRow:
    """`baseline` and `candidate` are the ids of two evaluations."""

    baseline: str
    candidate: str
    team: str
    created: float
    verdict: str
    reason: str


class Evals:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, row: EvaluationRow, cases: Sequence[Json]) -> None:
        head = {name: getattr(row, name) for name in ("id", "team", "version", "suite", "created")}
        rows = [
            {"evaluation": row.id, "position": n, "run": case["run"], "result": dumps(case)}
            for n, case in enumerate(cases)
        ]

        def job(conn: Connection) -> None:
            conn.execute(evaluations.insert().values(**head, summary=dumps(row.summary)))
            conn.execute(evaluation_cases.insert(), rows)

        await self._database.write(job)

    async def list(
        self, *, team: str | None = None, suite: str | None = None, limit: int = 50, **same: str
    ) -> Sequence[EvaluationRow]:
        """The newest evaluations that match. `same` may hold an `id` or a `version`."""
        equal = {"team": team, "suite": suite, **same}
        query = select(evaluations).order_by(evaluations.c.created.desc()).limit(limit)
        query = query.where(*(evaluations.c[name] == v for name, v in equal.items() if v))
        rows = await self._database.read(lambda conn: conn.execute(query).all())
        return [
            EvaluationRow(r.id, r.team, r.version, r.suite, r.created, loads(r.summary))
            for r in rows
        ]

    async def get(self, name: str, suite: str | None = None) -> EvaluationRow:
        """The evaluation with this id, or else the latest of this version."""
        for same in ({"id": name}, {"version": name, "suite": suite}) if name else ():
            if found := await self.list(limit=1, **same):
                return found[0]
        raise NotFound(
            f'There is no evaluation "{name[:100]}" in {self._database.backend.name}, by id or by '
            "version. `kingpost evals list` shows them."
        )

    async def cases(self, id: str) -> Sequence[Json]:
        table = evaluation_cases
        query = select(table.c.result).where(table.c.evaluation == id).order_by(table.c.position)
        return await self._database.read(lambda c: [*map(loads, c.execute(query).scalars())])

    async def add_comparison(self, row: ComparisonRow) -> None:
        await self._database.write(lambda conn: put(conn, comparisons, **asdict(row)))

    async def comparisons(
        self, *, team: str | None = None, limit: int = 50
    ) -> Sequence[ComparisonRow]:
        """The newest comparisons."""
        query = select(comparisons).order_by(comparisons.c.created.desc()).limit(limit)
        query = query.where(comparisons.c.team == team) if team else query
        return await self._database.read(lambda c: [ComparisonRow(*r) for r in c.execute(query)])

    async def add_grades(self, given: Mapping[str, tuple[str, str]], by: str) -> None:
        """A grade and a note for each run, in place of any earlier ones. All or nothing."""
        rows = [
            {"run": run, "grade": grade, "note": note, "grader": by, "created": time.time()}
            for run, (grade, note) in given.items()
        ]
        await self._about_runs(grades, rows)

    async def add_outcome(self, run: str, name: str, value: float) -> None:
        row = {"run": run, "name": name, "value": value, "created": time.time()}
        await self._about_runs(outcomes, [row])

    async def grades(self, ids: Collection[str]) -> dict[str, str]:
        """The grade of each of these runs that has one."""
        return await self._database.read(
            lambda conn: {row.run: row.grade for row in _among(conn, grades.c.run, ids)}
        )

    async def outcomes(self, ids: Collection[str]) -> dict[str, dict[str, float]]:
        """The outcomes of each of these runs that has some, by name."""
        found: dict[str, dict[str, float]] = {}
        for row in await self._database.read(lambda conn: [*_among(conn, outcomes.c.run, ids)]):
            found.setdefault(row.run, {})[row.name] = row.value
        return found

    async def _about_runs(self, table: Table, rows: Sequence[Json]) -> None:
        ids = [row["run"] for row in rows]
        known = await self._database.read(lambda c: {r.id for r in _among(c, runs.c.id, ids)})
        if missing := [id for id in ids if id not in known]:
            name = self._database.backend.name
            raise NotFound(f'There is no run "{missing[0][:300]}" in {name}. Nothing was stored.')

        def job(conn: Connection) -> None:
            for row in rows:
                put(conn, table, **row)

        await self._database.write(job)


def _among(conn: Connection, column: Any, ids: Collection[str]) -> Iterator[Any]:
    for some in batches(list(ids)):
        yield from conn.execute(select(column.table).where(column.in_(some)))
