"""What differs between SQLite and Postgres: how to connect, set up and begin to write."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, Engine, QueuePool, create_engine

from kingpost.core.errors import KingpostError
from kingpost.core.extras import needing
from kingpost.store.faults import translated
from kingpost.store.tables.base import format_version

BUSY_SECONDS = 60


class Backend(Protocol):
    """One kind of database."""

    name: str
    """How messages name the database. It never holds a password."""
    folder: Path
    """Where files that belong with the database go."""

    def exists(self) -> bool:
        """Whether Kingpost has set it up. Asking creates nothing."""

    def connect(self) -> Engine: ...

    def setting_up(self, conn: Connection) -> AbstractContextManager[None]:
        """Keep other processes out while tables are created, and create the checkpointer's."""

    def update_saver(self, conn: Connection) -> None:
        """Bring the checkpointer's tables up to date. If they are, it takes no lock: every process
        does this, and one that froze meanwhile would keep the others from taking its runs over."""

    def begin(self, conn: Connection) -> None:
        """Start a transaction that will write."""


class Sqlite:
    """A file that only its owner can read, synced to disk at every commit."""

    def __init__(self, path: str) -> None:
        self.path = Path(path).expanduser().absolute()
        self.name = str(self.path)
        self.folder = self.path.parent

    def exists(self) -> bool:
        if not self.path.exists():
            return False
        with translated(self.name), closing(self._connection()) as conn:
            return bool(conn.execute(f"PRAGMA table_info({format_version.name})").fetchall())

    def connect(self) -> Engine:
        self.folder.mkdir(parents=True, exist_ok=True)
        # Never open a file that exists: closing it would drop SQLite's locks in this process.
        if not self.path.exists():
            with _lock(self.path):
                if not self.path.exists():
                    self.path.touch(0o600)
        return create_engine("sqlite://", creator=self._connection, poolclass=QueuePool)

    def _connection(self) -> sqlite3.Connection:
        conn = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        conn.execute("PRAGMA synchronous=FULL")
        conn.execute("PRAGMA fullfsync=ON")  # macOS needs this for a sync to reach the disk
        conn.execute("PRAGMA secure_delete=ON")  # what is forgotten is overwritten
        return conn

    @contextmanager
    def setting_up(self, conn: Connection) -> Iterator[None]:
        with _lock(self.path):
            conn.exec_driver_sql("PRAGMA auto_vacuum=INCREMENTAL")  # so that pruning frees space
            self.update_saver(conn)
            yield

    def update_saver(self, conn: Connection) -> None:
        from langgraph.checkpoint.sqlite import SqliteSaver

        SqliteSaver(conn.connection.driver_connection).setup()  # type: ignore[arg-type]

    def begin(self, conn: Connection) -> None:
        if not conn.in_transaction():  # or SQLAlchemy would not commit what it never saw
            conn.begin()
        conn.connection.cursor().execute("BEGIN IMMEDIATE")


def _lock(path: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(f"{path}.lock", timeout=BUSY_SECONDS, mode=0o600)


def backend_for(location: str | os.PathLike[str]) -> Backend:
    """The back end for a SQLite path or a Postgres URL."""
    place = os.fspath(location)
    if place.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        with needing("cluster", "A Postgres database"):
            from kingpost.store.postgres.backend import Postgres
        return Postgres(place)
    if "://" not in place and "password=" in place:
        raise KingpostError("Give a Postgres database as postgresql://user:password@host/name.")
    if "://" in place or place in ("", ":memory:"):
        raise KingpostError(
            f'db="{place.partition("://")[0]}" is neither a file nor a postgresql:// URL. '
            'Runs have to survive the process, so give a path such as "runs.db".'
        )
    return Sqlite(place)
