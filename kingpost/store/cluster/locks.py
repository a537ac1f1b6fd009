"""Short transactions on something that every process wants."""

from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Connection, func, select

from kingpost.store.database import Database
from kingpost.store.faults import retrying

T = TypeVar("T")


def exclusively(database: Database, name: str, job: Callable[[Connection], T]) -> T:
    """Run `job` while no other process runs one of that name. It blocks.

    It stays out of the shared commits, which would hold the lock for longer, and beside others.
    """

    def commit() -> T:
        with database.transaction() as conn:
            if conn.dialect.name != "sqlite":  # which has one writer at a time anyway
                conn.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))
            return job(conn)

    return retrying(commit)
