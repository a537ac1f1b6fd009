"""Claims on a write across all runs: a business key, or the same write for one row of a file."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from kingpost.store.tables.base import upsert
from kingpost.store.tables.runs import business_keys as keys
from kingpost.store.writer import Row

_RELEASE = keys.delete().where(keys.c.call == bindparam("write"))
REKEYED = "under a business key whose tool or key= has since changed"


class Origin(NamedTuple):
    """Hashes of the function that gave a business key, of what it read, and of the whole call."""

    rule: str
    inputs: str
    args: str


class Claims(NamedTuple):
    """A `business` key is taken once. A `row` may be taken again by its own run, or by another
    with a person's approval."""

    business: str | None = None
    row: str | None = None
    everyones: str | None = None
    """A tenant's business key as a run with no tenant takes it, which then binds every tenant."""
    origin: Origin | None = None
    former: Sequence[str] = ()
    """The business key under the names that the tool may have had before."""
    former_origins: Sequence[Origin] = ()


class Holder(NamedTuple):
    """A run whose claim stands in the way. One that is `rekeyed` has another key for the same
    values, from an earlier key function or name of the tool."""

    run: str
    rekeyed: bool = False


def holder(conn: Connection, claims: Claims, run: str, write: str = "") -> Holder | None:
    """Who stands in the way of this write."""
    if claims.everyones and (earlier := holder(conn, Claims(claims.everyones), run)):
        return earlier
    key = claims.business or claims.row
    wanted = keys.c.key == key
    for origin in filter(None, (claims.origin, *claims.former_origins)):
        alike = (keys.c.inputs == origin.inputs) | (keys.c.args == origin.args)
        wanted |= alike & (keys.c.rule != origin.rule)
    if claims.former:
        wanted |= keys.c.key.in_(claims.former)
    found = conn.execute(select(keys).where(wanted)).all()
    for held in sorted(found, key=lambda row: row.key != key):
        if not (held.call == write if claims.business else held.run == run):
            return Holder(held.run, held.key != key)
    return None


def claim(
    conn: Connection, claims: Claims, run: str, write: str, shown: str | None
) -> Holder | None:
    """Take the claim for this write, or say who has it. `shown` is what an approver was told."""
    if claims.everyones and (earlier := holder(conn, Claims(claims.everyones), run)):
        return earlier
    origin = claims.origin._asdict() if claims.origin else {}
    key = claims.business or claims.row
    insert = upsert(conn, keys).values(key=key, run=run, call=write, **origin)
    conn.execute(insert.on_conflict_do_nothing())
    found = None if claims.row and shown is not None else holder(conn, claims, run, write)
    if found and found.rekeyed:
        if REKEYED in (shown or ""):
            return None
        conn.execute(*release(write))
    return found


def release(write: str) -> Row:
    return _RELEASE, {"write": write}
