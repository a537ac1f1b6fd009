"""Postgres as the database, for processes on many machines."""

import selectors
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from platformdirs import user_data_path
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Engine, create_engine, event, func, inspect, select
from sqlalchemy.exc import DisconnectionError

from kingpost.core.errors import KingpostError, StoreError
from kingpost.core.jsonish import digest
from kingpost.store.faults import translated
from kingpost.store.postgres import connection
from kingpost.store.tables import metadata
from kingpost.store.tables.base import format_version

# Given to `Index` itself, this would load the dialect for those who use SQLite.
for _index in (index for table in metadata.tables.values() for index in table.indexes):
    _index.dialect_kwargs["postgresql_where"] = _index.dialect_kwargs["sqlite_where"]

IDLE_SECONDS = 5
"""How long a process that froze inside a transaction keeps its locks. A lease lasts longer."""
RESTART_SECONDS = 30.0
"""How long a server that has answered before is waited for."""
LOCK_SECONDS = 60

_SESSION = (
    f"SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s';"
    f"SET lock_timeout = '{LOCK_SECONDS}s';"
    # For a client that stops reading halfway through a large result.
    f"SET tcp_user_timeout = '{IDLE_SECONDS}s';"
    # Or a crash of the server could lose the intent of a write that was then made.
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'"
)
_DEFAULTS = {
    "application_name": "kingpost",
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "tcp_user_timeout": 20_000,
}
_SET_UP_LOCK = int.from_bytes(b"kingpost")


class Postgres:
    """A database on a server. Its URL is libpq's, and PGPASSWORD and the like apply."""

    def __init__(self, url: str) -> None:
        given = _parsed(url)
        self._settings = {**_DEFAULTS, **given, "client_encoding": "utf8"}
        port = f":{given['port']}" if "port" in given else ""
        self.name = f"postgresql://{given.get('host', '')}{port}/{given.get('dbname', '')}"
        self.folder = user_data_path("kingpost") / digest(self.name)[:12]
        self._reached = False

    def exists(self) -> bool:
        engine = self._engine()
        try:
            with translated(self.name), engine.connect() as conn:
                return inspect(conn).has_table(format_version.name)
        finally:
            engine.dispose()

    def connect(self) -> Engine:
        with suppress(OSError):  # a container may have no home, and most teams need no files
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        return self._engine()

    def _engine(self) -> Engine:
        engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connection,
            isolation_level="AUTOCOMMIT",
            use_native_hstore=False,
            hide_parameters=True,
            pool_size=6,
            max_overflow=-1,
        )
        event.listen(engine, "checkout", _still_open)
        return engine

    def _connection(self) -> connection.Connection:
        patience = time.monotonic() + (RESTART_SECONDS if self._reached else 0)
        while True:
            try:
                conn = connection.Connection.to(**self._settings)
                conn.execute(_SESSION)
            except psycopg.OperationalError:
                if time.monotonic() >= patience:
                    raise
                time.sleep(0.25)
            else:
                self._reached = True
                return conn

    @contextmanager
    def setting_up(self, conn: Connection) -> Iterator[None]:
        from kingpost.store.postgres.saver import Saver

        if (encoding := conn.scalar(select(func.current_setting("server_encoding")))) != "UTF8":
            raise StoreError(
                f"{self.name} has the encoding {encoding}, which cannot hold all text. Use one "
                "made by `CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0 LOCALE 'C'`."
            )
        # Asked again and again: the saver builds its indexes concurrently, which would deadlock
        # with a statement that waited for the lock.
        patience = time.monotonic() + LOCK_SECONDS
        while not conn.scalar(select(func.pg_try_advisory_lock(_SET_UP_LOCK))):
            if time.monotonic() > patience:
                raise StoreError(f"Another process has been setting up {self.name} for a minute.")
            time.sleep(0.05)
        try:
            # A migration works through many rows between two of its statements.
            conn.exec_driver_sql("SET idle_in_transaction_session_timeout = '10min'")
            Saver(conn, None).setup()
            yield
        finally:
            conn.invalidate()  # which gives the lock up, whatever state the session is in

    def update_saver(self, conn: Connection) -> None:
        from kingpost.store.postgres.saver import Saver

        made = conn.exec_driver_sql("SELECT count(*) FROM checkpoint_migrations").scalar_one()
        conn.rollback()
        if made < len(Saver.MIGRATIONS):
            with self.setting_up(conn):
                pass

    def begin(self, conn: Connection) -> None:
        # Whatever the server's default: a row that was locked must be read as it is now.
        conn.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")


def _parsed(url: str) -> dict[str, Any]:
    rest = url.partition("://")[2]
    credentials = rest.rpartition("@")[0]
    # libpq would take part of such a password for the host, and its errors quote what they find.
    if "@" not in credentials and "/" not in credentials:
        with suppress(psycopg.Error, UnicodeError):
            given = conninfo_to_dict(f"postgresql://{rest}")
            if not str(given.get("port", "")).strip("0123456789,"):
                return given
    raise KingpostError(
        "The database's URL should look like postgresql://user:password@host:5432/name. In a "
        'password, write "@" as %40, "/" as %2F and "%" as %25, or set PGPASSWORD instead.'
    )


def _still_open(conn: connection.Connection, *_: object) -> None:
    """Drop a closed connection, with no round trip: an idle one is readable only if closed."""
    with getattr(selectors, "PollSelector", selectors.SelectSelector)() as selector:
        selector.register(conn.fileno(), selectors.EVENT_READ)
        if selector.select(0):
            raise DisconnectionError
