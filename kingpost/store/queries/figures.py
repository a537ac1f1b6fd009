"""Counting and searching a team's real runs, quickly however many are stored."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, get_args

from sqlalchemy import Connection, bindparam, func, or_, select

from kingpost.core.errors import KingpostError
from kingpost.core.events import Event
from kingpost.core.jsonish import dumps
from kingpost.core.run import Status
from kingpost.store.database import Database
from kingpost.store.runs import RunRecord, read_events, read_record
from kingpost.store.tables.runs import HANDED_OVER, UNPRICED, runs

STATUSES: tuple[Status, ...] = get_args(Status)
SEARCH_SECONDS = 0.2
_STRETCH = 5_000
_NEWEST_FIRST = (runs.c.created.desc(), runs.c.id.desc())

Mark = tuple[float, str]
"""A place among the runs: a time, and an id to settle ties."""


@dataclass(frozen=True, slots=True)
class Totals:
    """The runs that began in some stretch of time."""

    statuses: Mapping[str, int]
    handed_over: int
    tokens: int
    cost: float
    unpriced: bool

    @property
    def runs(self) -> int:
        return sum(self.statuses.values())


@dataclass(frozen=True, slots=True)
class Page:
    """`next` continues the list, even from a page with no runs, until it is None."""

    runs: Sequence[RunRecord]
    next: str | None


class Figures:
    def __init__(self, database: Database, team: str) -> None:
        self._database, self._team = database, team
        self._ours = (runs.c.team == team) & (runs.c.mode == "live")

    async def totals(self, *edges: float) -> list[Totals]:
        """The totals between each time and the next."""
        within = self._ours, runs.c.created >= bindparam("low"), runs.c.created < bindparam("high")
        counts = [func.count().filter(runs.c.status == status) for status in STATUSES]
        spent = func.sum(runs.c.input_tokens + runs.c.output_tokens), func.sum(runs.c.cost)
        handed = select(func.count()).where(*within, HANDED_OVER).correlate(None).scalar_subquery()
        unpriced = select(runs.c.id).where(*within, UNPRICED).correlate(None).exists()
        query = select(handed, unpriced, *spent, *counts).where(*within)

        def one(conn: Connection, low: float, high: float) -> Totals:
            over, no_price, tokens, cost, *found = conn.execute(
                query, {"low": low, "high": high}
            ).one()
            statuses: dict[str, int] = dict(zip(STATUSES, found, strict=True))
            return Totals(statuses, over, int(tokens or 0), cost or 0.0, bool(no_price))

        spans = list(pairwise(edges))
        return await self._database.read(lambda conn: [one(conn, *span) for span in spans])

    async def latest(
        self, since: float, most: int, characters: int
    ) -> list[tuple[RunRecord, list[Event]]]:
        """The newest runs with their journals, until there are enough or they get too long."""
        query = select(runs).where(self._ours, runs.c.created >= since)
        query = query.order_by(runs.c.created.desc()).limit(most)

        def job(conn: Connection) -> list[tuple[RunRecord, list[Event]]]:
            found, room = [], characters
            for row in conn.execute(query).all():
                found.append((RunRecord.from_row(row), events := read_events(conn, row.id)))
                if (room := room - sum(event.size for event in events)) < 0:
                    break
            return found

        return await self._database.read(job)

    async def search(
        self,
        text: str = "",
        status: str | None = None,
        cursor: str | None = None,
        limit: int = 50,
        **equal: str | None,
    ) -> Page:
        """The newest runs whose id, user or input holds `text`. `status` may be "handed_over",
        and `equal` gives the values of other columns.

        Text has no index, so after `SEARCH_SECONDS` the page ends where the search has got to.
        """
        mark, scope = _mark(cursor), list[Any]([self._ours])
        scope += [runs.c[name] == value for name, value in equal.items() if value is not None]
        if status:
            scope.append(HANDED_OVER if status == "handed_over" else runs.c.status == status)

        def job(conn: Connection) -> Page:
            if not text:
                return _page(_newest(conn, [*scope, _older(mark)], limit + 1), limit)
            named = None if len(scope) > 1 else read_record(conn, text)
            if named and (named.team, named.mode) != (self._team, "live"):
                named = None
            found = [named] if named and not cursor and limit > 1 else []
            wanted = [
                *scope,
                _holding(conn, text),
                *([runs.c.id != text] * (limit > 1 and len(scope) == 1)),
            ]
            at, stop = mark, time.monotonic() + SEARCH_SECONDS
            while True:
                stretch = select(runs.c.created).where(*scope, runs.c.created < at[0])
                edge = conn.scalar(
                    stretch.order_by(runs.c.created.desc()).offset(_STRETCH).limit(1)
                )
                within = [_older(at), *([] if edge is None else [runs.c.created >= edge])]
                found += _newest(conn, [*wanted, *within], limit + 1 - len(found))
                if len(found) > limit or edge is None:
                    return _page(found, limit)
                at = edge, ""
                if time.monotonic() > stop:
                    return Page(found, f"{edge!r}:")

        return await self._database.read(job)


def _mark(cursor: str | None) -> Mark:
    moment, _, id = (cursor or "1e18").partition(":")
    try:
        if math.isfinite(created := float(moment)):
            return created, id
    except ValueError:
        pass
    raise KingpostError(f'"{moment[:80]}" is not a cursor. Pass the "next" of an earlier page.')


def _older(mark: Mark) -> Any:
    created, id = mark
    return (runs.c.created <= created) & ((runs.c.created < created) | (runs.c.id < id))


def _holding(conn: Connection, text: str) -> Any:
    # SQLite's LIKE ignores case already, and several times faster than through lower().
    method = "contains" if conn.dialect.name == "sqlite" else "icontains"
    places = (runs.c.id, text), (runs.c.user_id, text), (runs.c.input, dumps(text)[1:-1])
    return or_(*(getattr(column, method)(form, autoescape=True) for column, form in places))


def _newest(conn: Connection, conditions: Sequence[Any], limit: int) -> list[RunRecord]:
    query = select(runs).where(*conditions).order_by(*_NEWEST_FIRST).limit(limit)
    return [*map(RunRecord.from_row, conn.execute(query))]


def _page(found: Sequence[RunRecord], limit: int) -> Page:
    last = found[limit - 1] if len(found) > limit else None
    return Page(found[:limit], f"{last.created!r}:{last.id}" if last else None)
