"""A team's sessions, as the console lists them."""

from typing import Any

from sqlalchemy import Connection, select

from kingpost.store.memory import sessions as store
from kingpost.store.memory.sessions import Session, Turn
from kingpost.store.tables.sessions import sessions


def session_of(row: Any) -> Session:
    return Session(row.team, row.user_id, row.name)


def named(conn: Connection, team: str, id: str) -> Any:
    """A session's row, or None."""
    return conn.execute(
        select(sessions).where(sessions.c.team == team, sessions.c.id == id)
    ).first()


def recent(
    conn: Connection, team: str, before: float, held: bool, limit: int
) -> list[tuple[Any, list[Turn]]]:
    """The sessions that were last used `before` a time, the latest first, each with its last
    turn. With `held`, only those that a person has taken over."""
    query = select(sessions).where(sessions.c.team == team, sessions.c.updated < before)
    query = query.where(sessions.c.person.is_not(None)) if held else query
    rows = conn.execute(query.order_by(sessions.c.updated.desc()).limit(limit)).all()
    return [(row, store.latest(conn, session_of(row), row.last, 1)) for row in rows]
