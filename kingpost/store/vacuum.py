"""Gives a SQLite file's free space back. Postgres reuses its own, by autovacuum."""

import time
from typing import Any

from sqlalchemy import Connection

from kingpost.core.errors import StoreError
from kingpost.store.database import Database

_QUICK_TO_REWRITE = 64 * 2**20
_PAGES_AT_ONCE = 1000
_READER_PATIENCE = 10.0
_INCREMENTAL = 2


def size(database: Database) -> int | None:
    """The bytes of a SQLite database. It blocks."""
    with database.connection() as conn:
        if conn.dialect.name != "sqlite":
            return None
        return int(_pragma(conn, "page_count") * _pragma(conn, "page_size"))


def shrink(database: Database) -> None:
    """Rewrite a small file, and trim a large one in steps between which others write. It blocks."""
    with database.connection() as conn:
        if conn.dialect.name != "sqlite":
            return
        free = _pragma(conn, "freelist_count")
        used = (_pragma(conn, "page_count") - free) * _pragma(conn, "page_size")
        if used < _QUICK_TO_REWRITE or _pragma(conn, "auto_vacuum") != _INCREMENTAL:
            _rewrite(conn)
        else:
            driver: Any = conn.connection.driver_connection
            for _ in range(0, free, _PAGES_AT_ONCE):
                began = time.monotonic()
                # Only a script is run to its end; a statement would free a single page.
                driver.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")
                time.sleep(min(time.monotonic() - began, 0.1))
        _empty_log(conn, patience=1.0)


def scrub(database: Database) -> None:
    """Leave no deleted text in the file or its log. Overwriting what is deleted would not do:
    SQLite leaves copies behind whenever it moves rows between pages. It blocks."""
    with database.connection() as conn:
        if conn.dialect.name != "sqlite":
            return
        _rewrite(conn)
        if not _empty_log(conn, _READER_PATIENCE):
            raise StoreError(
                f"The rows are deleted, but another program is reading {database.backend.name}, "
                "so old copies are still in it. Close that program, and forget the user again."
            )


def _rewrite(conn: Connection) -> None:
    conn.exec_driver_sql("PRAGMA auto_vacuum=INCREMENTAL")
    conn.exec_driver_sql("VACUUM")


def _empty_log(conn: Connection, patience: float) -> bool:
    # Writers wait for as long as this waits for readers, so it tries often and briefly.
    usual, deadline = _pragma(conn, "busy_timeout"), time.monotonic() + patience
    _pragma(conn, "busy_timeout=100")
    try:
        while _pragma(conn, "wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True
    finally:
        _pragma(conn, f"busy_timeout={usual}")


def _pragma(conn: Connection, name: str) -> Any:
    return conn.exec_driver_sql(f"PRAGMA {name}").scalar()
