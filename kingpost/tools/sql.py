"""A ready-made tool for read-only SQL. SQLite's own authorizer keeps it inside its tables."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from kingpost.core.errors import KingpostError, ToolError, did_you_mean
from kingpost.core.tool import Tool, tool

MAX_BYTES = 5_000_000
_HARMLESS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


def _open(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))


def _describe(path: Path, tables: Sequence[str]) -> tuple[str, set[str]]:
    try:
        with _open(path) as db:
            known = {name.lower() for (name,) in db.execute("SELECT name FROM sqlite_master")}
            lines = []
            for table in tables:
                columns = db.execute(
                    "SELECT name, type FROM pragma_table_info(?)", [table]
                ).fetchall()
                if not columns:
                    raise KingpostError(
                        f'{path} has no table "{table}".{did_you_mean(table, known)}'
                    )
                lines.append(f"{table}({', '.join(' '.join(c).strip() for c in columns)})")
    except sqlite3.Error as error:
        raise KingpostError(f"{path} cannot be read as a SQLite database: {error}.") from None
    return "; ".join(lines), known


def sql_tool(
    path_or_url: str | Path,
    tables: Sequence[str],
    *,
    name: str = "query_sql",
    max_rows: int = 1000,
    seconds: float = 10.0,
) -> Tool:
    """A tool that runs one SELECT over `tables` of a SQLite file or `sqlite:///` URL."""
    location = str(path_or_url).removeprefix("sqlite:///")
    if "://" in location:
        raise KingpostError(
            f"sql_tool reads SQLite only, not {location.partition('://')[0]}. For another "
            "database, write a tool that connects as a role with SELECT on those tables alone."
        )
    tables = [tables] if isinstance(tables, str) else tables
    path, allowed = Path(location).expanduser().resolve(), {table.lower() for table in tables}
    schema, _ = _describe(path, tables)

    def query(sql: str) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        stored = _describe(path, ())[1]

        def authorize(action: int, table: str | None, column: str | None, *_: str | None) -> int:
            name = (table or "").lower()
            # count(*) over a WITH clause shows up as a read of no column of an unknown table.
            own = not column and name not in stored and not name.startswith(("sqlite_", "pragma_"))
            reads = action == sqlite3.SQLITE_READ and (name in allowed or own)
            return sqlite3.SQLITE_OK if reads or action in _HARMLESS else sqlite3.SQLITE_DENY

        rows: list[dict[str, Any]] = []
        size = 0
        try:
            with _open(path) as db:
                db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)
                db.set_authorizer(authorize)
                db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
                cursor = db.execute(sql)
                names: list[str] = []
                for n, (title, *_) in enumerate(cursor.description or ()):
                    names.append(f"{title}_{n + 1}" if title in names else title)
                for row in cursor:
                    cells = [f"<{len(c)} bytes>" if isinstance(c, bytes) else c for c in row]
                    size += sum(len(str(cell)) for cell in cells)
                    if len(rows) == max_rows or size > MAX_BYTES:
                        return {"rows": rows, "truncated": True}
                    rows.append(dict(zip(names, cells, strict=True)))
        except (sqlite3.Error, ValueError) as error:
            reason = f"it took over {seconds:g} s" if time.monotonic() > deadline else error
            raise ToolError(f"The query failed: {reason}. Send one SELECT over {schema}.") from None
        return {"rows": rows, "truncated": False}

    about = f"Run one read-only SQLite SELECT and return its rows. Tables: {schema}."
    return tool(risk="read", name=name, description=about, timeout=seconds + 10)(query)
