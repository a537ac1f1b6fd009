"""Claims on a write across all runs: a business key, or the same write for one row of a file."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from kingpost.store.tables.base import upsert
from kingpost.store.tables.runs import business_keys as keys
from kingpost.store.writer import Row

_RELEASE = keys.delete().where(keys.c.call == bindparam("write"))


class Claims(NamedTuple):
    """A `business` key is taken once. A `row` may be taken again by its own run, or by another
    with a person's approval."""

    business: str | None = None
    row: str | None = None
    everyones: str | None = None
    """A tenant's business key as a run with no tenant takes it, which then binds every tenant."""


def holder(conn: Connection, claims: Claims, run: str, write: str = "") -> str | None:
    """The run whose claim stands in the way of this write."""
    if claims.everyones and (earlier := holder(conn, Claims(claims.everyones), run)):
        return earlier
    held = conn.execute(select(keys).where(keys.c.key == (claims.business or claims.row))).first()
    free = held is None or (held.call == write if claims.business else held.run == run)
    return None if free or held is None else str(held.run)


def claim(conn: Connection, claims: Claims, run: str, write: str, overrule: bool) -> str | None:
    """Take the claim for this write, or name the run that has it."""
    if claims.everyones and (earlier := holder(conn, claims, run, write)):
        return earlier
    insert = upsert(conn, keys).values(key=claims.business or claims.row, run=run, call=write)
    conn.execute(insert.on_conflict_do_nothing())
    return None if overrule and claims.row else holder(conn, claims, run, write)


def release(write: str) -> Row:
    return _RELEASE, {"write": write}
