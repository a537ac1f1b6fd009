"""What all tables share."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import BindParameter, Column, Connection, Integer, MetaData, Table, bindparam
from sqlalchemy.dialects import sqlite

T = TypeVar("T")

metadata = MetaData()

IDS: BindParameter[Any] = bindparam("ids", expanding=True)
"""A list, in a statement that is built once: building one costs several times more than a run."""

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


def insert_new(conn: Connection, table: Table, /, **values: Any) -> bool:
    """Insert a row unless its key is taken, and say whether it was inserted."""
    insert = upsert(conn, table).values(values).on_conflict_do_nothing()
    return conn.execute(insert.returning(*table.primary_key)).first() is not None


def batches(items: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Slices that are short enough for the parameters of one statement."""
    return (items[start : start + size] for start in range(0, len(items), size))
