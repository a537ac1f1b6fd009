"""Reading many runs at once, and what alerts and blind samples keep."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, false, or_, select

from kingpost.core.events import Event, Intent, Outcome, Undo, decode
from kingpost.core.jsonish import loads
from kingpost.core.recording import Recording
from kingpost.store.database import Database
from kingpost.store.runs import RunRecord
from kingpost.store.tables.base import batches, insert_new, upsert
from kingpost.store.tables.evals import outcomes
from kingpost.store.tables.runs import events, runs
from kingpost.store.tables.watching import alerts, samples
from kingpost.store.writer import Row

Loaded = tuple[RunRecord, list[Event]]

WRITE_KINDS = Intent.kind, Outcome.kind, Undo.kind
_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Selection:
    """Runs by team, version and mode that began within one of the `periods`, if it is given.
    `cancelled` says whether those that were cancelled are among them."""

    team: str | None = None
    version: str | None = None
    mode: str = "live"
    periods: Sequence[tuple[float, float]] | None = None
    cancelled: bool = True

    def conditions(self) -> list[ColumnElement[bool]]:
        equal = {"team": self.team, "version": self.version, "mode": self.mode}
        found = [runs.c[name] == value for name, value in equal.items() if value]
        if self.periods is not None:
            found.append(or_(false(), *(runs.c.created.between(*span) for span in self.periods)))
        return found if self.cancelled else [*found, runs.c.status != "cancelled"]


def event_of(row: Any) -> Event:
    run, seq, kind, step, at, data = row
    return decode(run, seq, kind, step, at, loads(data), len(data))


def recordings_of(
    conn: Connection, which: ColumnElement[bool], kinds: Collection[str] = WRITE_KINDS
) -> dict[str, Recording]:
    """By run, what the events of these kinds say, for a reader that needs no whole journal."""
    query = select(events).where(which, events.c.kind.in_(kinds))
    rows = conn.execute(query.order_by(events.c.run, events.c.seq))
    return {run: Recording(map(event_of, own)) for run, own in groupby(rows, lambda row: row[0])}


def finished(conn: Connection, which: Selection, limit: int | None = None) -> Sequence[Any]:
    """Rows of `id`, `parent` and `version` for the runs that have ended and still have their
    journal, the last begun first."""
    query = select(runs.c.id, runs.c.parent, runs.c.version)
    query = query.where(*which.conditions(), runs.c.ended.is_not(None), ~runs.c.pruned)
    return conn.execute(query.order_by(runs.c.created.desc()).limit(limit)).all()


def last_ended(conn: Connection, team: str, count: int) -> list[tuple[str, float]]:
    """The ids and ends of a team's real runs that ended last, the latest first."""
    query = select(runs.c.id, runs.c.ended).where(*Selection(team).conditions(), ~runs.c.pruned)
    query = query.where(runs.c.ended.is_not(None)).order_by(runs.c.ended.desc()).limit(count)
    return [(id, ended) for id, ended in conn.execute(query)]


def load_many(conn: Connection, ids: Sequence[str]) -> Iterator[Loaded]:
    """The rows and journals of these runs, less any that were pruned, a few at a time."""
    for some in batches(ids, _AT_ONCE):
        query = select(events).where(events.c.run.in_(some)).order_by(events.c.run, events.c.seq)
        journals = {
            run: [*map(event_of, rows)]
            for run, rows in groupby(conn.execute(query), lambda row: row[0])
        }
        for row in conn.execute(select(runs).where(runs.c.id.in_(some), ~runs.c.pruned)).all():
            yield RunRecord.from_row(row), journals.get(row.id, [])


def run_rows(conn: Connection, which: Selection) -> Iterator[Any]:
    """A run's id, version, status, start, end, tokens, cost, `unpriced`, `pruned`, `escalation`."""
    about = [runs.c[name] for name in ("id", "version", "status", "created", "ended")]
    spent = runs.c.input_tokens + runs.c.output_tokens, runs.c.cost, runs.c.unpriced
    query = select(*about, *spent, runs.c.pruned, runs.c.escalation).where(*which.conditions())
    return iter(conn.execute(query.execution_options(yield_per=2000)))


def event_rows(conn: Connection, which: Selection, kinds: Collection[str]) -> Iterator[Any]:
    """The run, kind and unparsed data of each event of these kinds."""
    query = select(events.c.run, events.c.kind, events.c.data).join(runs, runs.c.id == events.c.run)
    query = query.where(*which.conditions(), events.c.kind.in_(kinds))
    return iter(conn.execute(query.execution_options(yield_per=2000)))


def outcome_rows(conn: Connection, which: Selection) -> Iterator[Any]:
    """The name, the run's version and the value of each business outcome."""
    query = select(outcomes.c.name, runs.c.version, outcomes.c.value)
    query = query.join(runs, runs.c.id == outcomes.c.run).where(*which.conditions())
    return iter(conn.execute(query))


def waits(conn: Connection, which: Selection, kinds: Collection[str]) -> Iterator[Any]:
    """The run of each event of these kinds, and the seconds since the one before it."""
    before = events.alias()
    previous = (before.c.run == events.c.run) & (before.c.seq == events.c.seq - 1)
    query = select(events.c.run, events.c.at - before.c.at)
    query = query.join_from(events, before, previous)
    # A decision signals its run, and whatever else ends a pause takes its lease again.
    touched = (runs.c.signal > 0) | (runs.c.epoch > 1)
    chosen = select(runs.c.id).where(*which.conditions(), touched, ~runs.c.pruned)
    query = query.where(events.c.run.in_(chosen), events.c.kind.in_(kinds))
    return iter(conn.execute(query))


class Alerts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def firing(self, team: str) -> dict[str, str]:
        """The message of each rule that has tripped, and has not yet recovered."""
        query = select(alerts).where(alerts.c.team == team)
        return await self._database.read(lambda c: {r.rule: r.message for r in c.execute(query)})

    async def trip(self, team: str, rule: str, message: str, *notices: Row) -> bool:
        """Say whether this caller is the first, of all processes, to see the rule trip. Only
        then are the `notices` stored."""
        row = {"team": team, "rule": rule, "since": time.time(), "message": message}
        return await self._database.write_if(lambda conn: insert_new(conn, alerts, **row), *notices)

    async def clear(self, team: str, rule: str) -> None:
        gone = alerts.delete().where(alerts.c.team == team, alerts.c.rule == rule)
        await self._database.write(lambda conn: conn.execute(gone).rowcount)


class Samples:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, team: str, version: str) -> dict[str, str | None]:
        """The runs that were drawn, each with a judge's grade if it has one."""
        query = select(samples).where(samples.c.team == team, samples.c.version == version)
        return await self._database.read(lambda c: {r.run: r.judged for r in c.execute(query)})

    async def add(self, team: str, version: str, drawn: Mapping[str, str | None]) -> None:
        rows = [{"run": r, "team": team, "version": version, "judged": g} for r, g in drawn.items()]

        def job(conn: Connection) -> None:
            conn.execute(upsert(conn, samples).on_conflict_do_nothing(), rows)

        await self._database.write(job)
