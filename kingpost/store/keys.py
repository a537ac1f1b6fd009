"""Business keys: a write that happens once across all runs, such as one refund for an order."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from kingpost.store.tables.base import upsert
from kingpost.store.tables.runs import business_keys as keys
from kingpost.store.writer import Row

_RELEASE = keys.delete().where(keys.c.call == bindparam("write"))
_DOUBT = keys.update().where(keys.c.call == bindparam("write")).values(unsure=True)


@dataclass(frozen=True, slots=True)
class Holder:
    """The run that has a key. `unsure` says that its write ended in an unforeseen error."""

    run: str
    unsure: bool


def claim(conn: Connection, key: str, run: str, write: str, overrule: str) -> Holder | None:
    """Take the key for this write, or name its holder. The run `overrule` loses it if unsure."""
    mine = {"run": run, "call": write, "unsure": False}
    free = (keys.c.call == write) | (keys.c.unsure & (keys.c.run == overrule))
    insert = upsert(conn, keys).values(key=key, **mine)
    conn.execute(insert.on_conflict_do_update(index_elements=["key"], set_=mine, where=free))
    held = conn.execute(select(keys).where(keys.c.key == key)).one()
    return None if held.call == write else Holder(held.run, held.unsure)


def release(write: str) -> Row:
    return _RELEASE, {"write": write}


def mark_unsure(write: str) -> Row:
    return _DOUBT, {"write": write}
