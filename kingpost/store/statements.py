"""Sends the statements that every run makes, for which SQLite takes less time than SQLAlchemy."""

from collections import namedtuple
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import starmap
from typing import Any

from sqlalchemy import Connection, Executable
from sqlalchemy.dialects import sqlite

_SQLITE = sqlite.dialect(paramstyle="named")


def send(conn: Connection, statement: Executable, *many: dict[str, Any]) -> Sequence[Any]:
    """Execute a statement that is built once, with each set of parameters, and give its rows.
    Values are not converted, so a boolean may come back as 0 or 1."""
    if conn.dialect.name != "sqlite":
        result = conn.execute(statement, many)
        return result.all() if result.returns_rows else ()
    compiled, own = _compiled(statement, *many[0])
    sql, values, cursor = compiled.string, own | many[0], conn.connection.cursor()
    if len(many) > 1:
        cursor.executemany(sql, [own | each for each in many])
        return ()
    if ids := values.get("ids"):
        sql, names = _expanded(compiled, len(ids))
        values |= zip(names, ids, strict=True)
    cursor.execute(sql, values)
    return [*starmap(_row(cursor.description), cursor.fetchall())] if cursor.description else ()


@lru_cache(maxsize=256)
def _compiled(statement: Any, *keys: str) -> tuple[Any, dict[str, Any]]:
    """Its SQL, and the values that are part of it."""
    compiled = statement.compile(dialect=_SQLITE, column_keys=keys)
    binds = compiled.bind_names.items()
    return compiled, {name: bind.value for bind, name in binds if not bind.required}


@lru_cache(maxsize=256)
def _expanded(compiled: Any, count: int) -> tuple[str, list[str]]:
    """The SQL for that many `IDS`, and their parameters' names."""
    state = compiled.construct_expanded_state({"ids": [""] * count})
    return state.statement, state.parameter_expansion["ids"]


@cache
def _row(description: Any) -> Any:
    return namedtuple("Row", [column[0] for column in description])
