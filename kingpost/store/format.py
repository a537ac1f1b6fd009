"""The format of stored data: its version, and how an older database is brought up to it."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, Index, Table, inspect, select, text
from sqlalchemy.schema import CreateColumn, CreateIndex, CreateTable

from kingpost.core.errors import StoreError
from kingpost.core.jsonish import loads
from kingpost.core.run import escalation_of
from kingpost.core.severity import severity_of
from kingpost.store import format_1_sessions
from kingpost.store.faults import DAMAGED
from kingpost.store.tables import metadata
from kingpost.store.tables.base import format_version
from kingpost.store.tables.runs import approvals, runs

Migration = Callable[[Connection], None]


def _create_missing_tables(conn: Connection) -> None:
    present = set(inspect(conn).get_table_names())
    for table in metadata.sorted_tables:
        if table.name not in present:
            conn.execute(CreateTable(table))
            for index in _indexes(table):
                index.create(conn)


def _indexes(table: Table) -> list[Index]:
    """In a fixed order, since of two indexes that look alike SQLite uses the later."""
    return sorted(table.indexes, key=lambda index: str(index.name))


def _add_columns(conn: Connection, table: str, *names: str) -> None:
    for name in names:
        column = CreateColumn(metadata.tables[table].c[name]).compile(conn)
        conn.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN {column}")


def _create_missing_indexes(conn: Connection, *tables: str) -> None:
    for table in tables:
        for index in _indexes(metadata.tables[table]):
            conn.execute(CreateIndex(index, if_not_exists=True))


def _to_format_2(conn: Connection) -> None:
    _create_missing_tables(conn)
    conn.exec_driver_sql("ALTER TABLE business_keys DROP COLUMN unsure")
    conn.exec_driver_sql("DROP INDEX runs_handed_over")
    _add_columns(conn, "business_keys", "rule", "inputs", "args")
    _add_columns(conn, "runs", "escalation", "cancelled_by", "unpriced", "wake", "severity")
    _add_columns(conn, "approvals", "kind")
    _add_columns(conn, "tokens", "member_of")
    conn.exec_driver_sql(
        "UPDATE runs SET status = 'running' WHERE status = 'waiting' AND id NOT IN "
        "(SELECT run FROM approvals WHERE status = 'pending')"
    )
    conn.exec_driver_sql("UPDATE runs SET unpriced = true WHERE input_tokens > 0 AND cost = 0")
    _fill_escalation(conn)
    _fill_queue_order(conn)
    _create_missing_indexes(conn, "business_keys", "runs", "events")
    format_1_sessions.migrate(conn)


def _fill_escalation(conn: Connection) -> None:
    flagged = (runs.c.status == "escalated") | runs.c.output.contains('"needs_human":true')
    found = conn.execute(select(runs.c.id, runs.c.status, runs.c.output).where(flagged))
    if rows := [{"run": id, "now": escalation_of(status, loads(out))} for id, status, out in found]:
        conn.execute(text("UPDATE runs SET escalation = :now WHERE id = :run"), rows)
    resolved = runs.c.reason.startswith("Resolved by ")  # as format 1 marked it
    conn.execute(runs.update().where(resolved).values(escalation="resolved"))


def _fill_queue_order(conn: Connection) -> None:
    waits = (runs.c.status == "waiting") | (runs.c.escalation == "open")
    for id, *told in conn.execute(
        select(runs.c.id, runs.c.output, runs.c.input).where(waits)
    ).all():
        if severity := severity_of(map(loads, told)):
            conn.execute(runs.update().where(runs.c.id == id).values(severity=severity))
    for id, request in conn.execute(select(approvals.c.id, approvals.c.request)).all():
        if (kind := loads(request)["kind"]) != "call":
            conn.execute(approvals.update().where(approvals.c.id == id).values(kind=kind))


MIGRATIONS: Sequence[Migration] = (_to_format_2,)
"""The first takes format 1 to format 2, and so on."""


def stored_version(conn: Connection, name: str, migrations: Sequence[Migration]) -> int:
    """The database's format, or 0 if it is new. One that is too new, or not ours, is refused."""
    tables = set(inspect(conn).get_table_names())
    if format_version.name not in tables:
        if clash := sorted(tables & metadata.tables.keys()):
            raise StoreError(
                f'{name} belongs to another program: it already has a table "{clash[0]}". '
                "Give Kingpost a database of its own."
            )
        return 0
    version, *others = conn.scalars(select(format_version.c.version)).all() or [None]
    if others or not isinstance(version, int) or version < 1:
        raise StoreError(f"{name} does not say what format it has. {DAMAGED}")
    if version > len(migrations) + 1:
        raise StoreError(
            f"{name} has format {version}, from a newer Kingpost; this one reads up to "
            f"{len(migrations) + 1}. It was not changed. Upgrade Kingpost."
        )
    return version


def upgrade(conn: Connection, name: str, migrations: Sequence[Migration]) -> None:
    """Create or migrate the tables. The caller's transaction makes it all or nothing."""
    version = stored_version(conn, name, migrations)
    if version == 0:
        _create_missing_tables(conn)
    else:
        for migrate in migrations[version - 1 :]:
            migrate(conn)
    conn.execute(format_version.delete())
    conn.execute(format_version.insert().values(version=len(migrations) + 1))
