"""What all tables share."""

from typing import Any

from sqlalchemy import Column, Connection, Integer, MetaData, Table
from sqlalchemy.dialects import sqlite

metadata = MetaData()

format_version = Table("kingpost_format", metadata, Column("version", Integer, nullable=False))


def upsert(conn: Connection, table: Table) -> sqlite.Insert:
    """An INSERT with `on_conflict_do_nothing` and `on_conflict_do_update`, on either database."""
    if conn.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    statement: Any = postgresql.insert(table)
    return statement  # type: ignore[no-any-return]


def put(conn: Connection, table: Table, /, **values: Any) -> None:
    """Insert a row, or set these columns of the one that has its primary key."""
    rest = {name: value for name, value in values.items() if not table.c[name].primary_key}
    insert = upsert(conn, table).values(values)
    conn.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=rest))
