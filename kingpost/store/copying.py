"""Copies a SQLite database into an empty Postgres one, all or nothing."""

from itertools import product

from sqlalchemy import Connection, Table, select

from kingpost.core.errors import Conflict, KingpostError
from kingpost.store.backends import Sqlite
from kingpost.store.checkpoints import stock_saver
from kingpost.store.database import Database
from kingpost.store.leases import live_holders
from kingpost.store.tables import metadata
from kingpost.store.tables.base import format_version
from kingpost.store.tables.runs import runs

_ROWS_AT_ONCE = 200
_WRITES = "thread_id, checkpoint_ns, checkpoint_id, task_id, task_path, idx, channel, type"


def copy(source: Database, target: Database) -> dict[str, int]:
    """Copy every table and checkpoint, and count the rows of each. It blocks."""
    if not isinstance(source.backend, Sqlite) or isinstance(target.backend, Sqlite):
        raise KingpostError("Give a SQLite file to copy from, then a postgresql:// URL to copy to.")
    if not source.backend.exists():
        raise KingpostError(f"There is no Kingpost database at {source.backend.name}.")
    tables = [table for table in metadata.sorted_tables if table is not format_version]
    # A transaction on the source too, so that nothing is written there and left behind.
    with source.transaction() as old:
        at_work = select(runs.c.id).where(runs.c.holder.in_(live_holders(old))).limit(1)
        if (run := old.scalar(at_work)) is not None:
            raise Conflict(
                f'A process is working on run "{run}" in {source.backend.name}. Stop it first, '
                "or the run would go on in both databases."
            )
        with target.transaction() as new:
            _reserve(new, [table.name for table in tables], target.backend.name)
            counts = {table.name: _copy_table(old, new, table) for table in tables}
            counts["checkpoints"] = _copy_checkpoints(old, new)
            _retire(old)
            return counts


def _retire(old: Connection) -> None:
    """A run that went on in both databases would make its writes twice. Triggers also stop a
    process that has the file open already."""
    for table, change in product(("runs", "approvals"), ("insert", "update")):
        old.exec_driver_sql(
            f"CREATE TRIGGER IF NOT EXISTS copied_{table}_{change} BEFORE {change} ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'it was copied to Postgres, where its runs go on'); END"
        )


def _reserve(conn: Connection, tables: list[str], name: str) -> None:
    conn.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")
    for table in (*tables, "checkpoints"):
        conn.exec_driver_sql(f'LOCK TABLE "{table}" IN EXCLUSIVE MODE')
        if conn.exec_driver_sql(f'SELECT 1 FROM "{table}" LIMIT 1').first():
            raise Conflict(
                f'{name} is not empty: its table "{table}" has rows. Nothing was copied. '
                "Copy into a new database, before any worker starts on it."
            )


def _copy_table(old: Connection, new: Connection, table: Table) -> int:
    count = 0
    for rows in old.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
        new.execute(table.insert(), [dict(row) for row in rows])
        count += len(rows)
    return count


def _copy_checkpoints(old: Connection, new: Connection) -> int:
    """Through the two savers, whose schemas differ in all but the pending writes."""
    saver, count = stock_saver(new), 0
    for count, saved in enumerate(stock_saver(old).list(None), 1):
        parent = (saved.parent_config or {}).get("configurable", {}).get("checkpoint_id")
        place = {**saved.config["configurable"], "checkpoint_id": parent}
        versions = saved.checkpoint["channel_versions"]
        saver.put({"configurable": place}, saved.checkpoint, saved.metadata, versions)
        if count % _ROWS_AT_ONCE == 0:
            new.exec_driver_sql("SELECT 1")  # sends what the saver has queued
    insert = f"INSERT INTO checkpoint_writes ({_WRITES}, blob) VALUES ({', '.join(['%s'] * 9)})"
    writes = old.exec_driver_sql(f"SELECT {_WRITES}, value FROM writes")
    for rows in writes.partitions(_ROWS_AT_ONCE):
        new.exec_driver_sql(insert, [tuple(row) for row in rows])
    return count
