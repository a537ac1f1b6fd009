"""Queries about the runs above and below a run, where one team has delegated to another."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from kingpost.store.tables.base import IDS, batches
from kingpost.store.tables.delegations import delegations
from kingpost.store.tables.runs import events, runs


def above(id: Any) -> Select[Any]:
    return select(delegations.c.ancestor).where(delegations.c.child == id)


def below(ids: Any) -> Select[Any]:
    return select(delegations.c.child).where(delegations.c.ancestor.in_(ids))


def at_or_below(column: Any, ids: Any = IDS) -> ColumnElement[bool]:
    """Whether a column names one of these runs, or a run below one."""
    both = select(runs.c.id).where(runs.c.id.in_(ids)).correlate(None).union_all(below(ids))
    found: ColumnElement[bool] = column.in_(both)
    return found


def is_child(id: Any) -> ColumnElement[bool]:
    return above(id).exists()


def link(conn: Connection, child: str, ancestors: Collection[str]) -> bool:
    """Store a new run's place, and say whether a run above it is already stopping or over."""
    theirs = select(runs.c.cancelled, runs.c.ended).where(runs.c.id.in_(ancestors))
    rows = conn.execute(theirs.order_by(runs.c.id).with_for_update()).all()
    conn.execute(delegations.insert(), [{"child": child, "ancestor": id} for id in ancestors])
    return any(row.cancelled or row.ended is not None for row in rows)


def standing(conn: Connection, ids: Collection[str]) -> dict[str, tuple[str, int]]:
    """The status of each of the runs that has its journal, and where that ends."""
    end = select(func.max(events.c.seq)).where(events.c.run == runs.c.id).scalar_subquery()
    query = select(runs.c.id, runs.c.status, func.coalesce(end, 0)).where(~runs.c.pruned)
    each = (conn.execute(query.where(runs.c.id.in_(some))) for some in batches(list(ids)))
    return {id: (status, at) for rows in each for id, status, at in rows}


def has_moved_on(conn: Connection, id: str, kinds: Collection[str], since: float) -> bool:
    """Whether a run below this one has journalled an event of those kinds since then."""
    later = events.c.run.in_(below([id])), events.c.kind.in_(kinds), events.c.at > since
    return conn.scalar(select(events.c.seq).where(*later).limit(1)) is not None


def teams_below(conn: Connection, team: str, user: str) -> list[str]:
    """The teams to which a team has delegated a user's runs."""
    theirs = select(runs.c.id).where(runs.c.team == team, runs.c.user_id == user).correlate(None)
    return list(conn.scalars(select(runs.c.team).where(runs.c.id.in_(below(theirs))).distinct()))
