"""Finding a team's writes by what they acted on, across its runs."""

from collections.abc import Collection

from sqlalchemy import Connection, or_, select

from kingpost.core.jsonish import dumps
from kingpost.core.recording import Write
from kingpost.store.queries.watching import recordings_of
from kingpost.store.tables.runs import INTENTS, events, runs

LATEST = 20_000
_MOST_IDS, _MOST_RUNS = 100, 50


def naming(conn: Connection, teams: Collection[str], ids: Collection[str]) -> list[Write]:
    """The writes of the real runs that have one of these ids in a write's arguments, among the
    `LATEST` writes. A match is only of the text, so the caller compares the targets."""
    if not ids:
        return []
    latest = select(events.c.run, events.c.at, events.c.data).where(INTENTS)
    recent = latest.order_by(events.c.at.desc()).limit(LATEST).subquery()
    # SQLite's LIKE ignores case by itself, and lowering each text first would double the time.
    holds = recent.c.data.contains if conn.dialect.name == "sqlite" else recent.c.data.icontains
    named = or_(*(holds(end, autoescape=True) for id in [*ids][:_MOST_IDS] for end in _ends(id)))
    found = dict.fromkeys(conn.scalars(select(recent.c.run).where(named)))
    about = select(runs.c.id, runs.c.team, runs.c.mode).where(runs.c.id.in_([*found][:_MOST_RUNS]))
    ours = [row.id for row in conn.execute(about) if row.team in teams and row.mode == "live"]
    recordings = recordings_of(conn, events.c.run.in_(ours))
    return [write for recording in recordings.values() for write in recording.writes.values()]


def _ends(id: str) -> list[str]:
    """How a JSON value ends if it is this id, as text or as a number."""
    return [dumps(id)[1:], *(id + mark for mark in ",}]" if id.isdigit())]
