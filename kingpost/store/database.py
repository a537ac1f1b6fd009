"""The database: reads in a pool of threads, and writes committed together by one thread."""

import asyncio
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine

from kingpost.core.errors import StoreError
from kingpost.core.hosting import ForkAware, ThreadPool, require_real_threads
from kingpost.store import format
from kingpost.store.backends import Sqlite, backend_for
from kingpost.store.faults import retrying, translated
from kingpost.store.writer import Change, Lease, Row, Writer

T = TypeVar("T")
Job = Callable[[Connection], T]
_FORK_SECONDS = 5.0


def default_location() -> str:
    """The database used when none is named."""
    return os.environ.get("KINGPOST_DB") or "kingpost.db"


def _one_of(kept: list[Connection]) -> Connection | None:
    try:
        return kept.pop()
    except IndexError:
        return None


def _dispose(engine: Engine, kept: list[Connection]) -> None:
    while conn := _one_of(kept):
        conn.close()
    engine.dispose()


class Database(ForkAware):
    """A SQLite file or a Postgres database. It opens on first use, from any loop or thread."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.location = os.fspath(location)
        self.backend = backend_for(location)
        self._engine: Engine | None = None
        self._in_use: set[object] = set()
        self._kept: list[Connection] = []
        self.checkpoints_ready = False
        self._readers = ThreadPool(4, "kingpost-read")
        self._locked_for_fork = self._forked_in_use = False
        self._start()
        self.watch_forks()

    def _start(self) -> None:
        self._opening, self._updating = threading.Lock(), threading.Lock()
        self._writer = Writer(self.transaction)

    def before_fork(self) -> None:
        """A child that inherits a connection to SQLite takes its locks for its own, and can damage
        the file. So they are all closed, and none is opened until the fork is over."""
        if self._engine is not None and isinstance(self.backend, Sqlite):
            self._locked_for_fork = self._opening.acquire(timeout=_FORK_SECONDS)
            until = time.monotonic() + _FORK_SECONDS
            while self._in_use and time.monotonic() < until:
                time.sleep(0.001)
            if not self._in_use:
                _dispose(self._engine, self._kept)

    def after_fork_in_parent(self) -> None:
        if self._locked_for_fork:
            self._locked_for_fork = False
            self._opening.release()

    def after_fork_in_child(self) -> None:
        self._forked_in_use |= bool(self._in_use) and isinstance(self.backend, Sqlite)
        self._locked_for_fork, self._in_use = False, set()
        self._start()
        self._kept.clear()
        if self._engine is not None:
            self._engine.dispose(close=False)

    @property
    def folder(self) -> Path:
        return self.backend.folder

    @property
    def was_opened(self) -> bool:
        return self._engine is not None

    async def read(self, job: Job[T]) -> T:
        """Run `job` on what is committed."""
        return await asyncio.get_running_loop().run_in_executor(self._readers, self.read_now, job)

    def read_now(self, job: Job[T]) -> T:
        """`read`, for a caller that may block."""

        def read() -> T:
            with self.connection() as conn:
                return job(conn)

        return retrying(read)

    async def write(self, job: Job[T] | None, *rows: Row, lease: Lease | None = None) -> T:
        """Run `job`, and return once it and all earlier writes are on disk.

        A job may be run again after a rollback, so it has no effect outside the database.
        """
        done: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._writer.put(Change(lease, rows, job, done))
        result: T = await done
        return result

    async def write_if(self, job: Job[bool], *rows: Row) -> bool:
        """Run `job`, and only if it gives True write `rows`, in the same commit."""

        def both(conn: Connection) -> bool:
            won = job(conn)
            for row in rows if won else ():
                conn.execute(*row)
            return won

        return await self.write(both)

    def defer(self, job: Job[Any] | None, *rows: Row, lease: Lease | None = None) -> None:
        """Write in order with everything else, within moments, and do not wait for it."""
        self._writer.put(Change(lease, rows, job, None))

    async def close(self) -> None:
        """Finish the writes and close the connections. Any later use opens them again."""
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        self._writer.drain()
        self._readers.close()
        if self._engine is not None:
            _dispose(self._engine, self._kept)

    @contextmanager
    def connection(self, writing: bool = False) -> Iterator[Connection]:
        """A connection outside the shared commits, for reading or for upkeep. It blocks."""
        use, keep = object(), False
        try:
            with translated(self.backend.name):
                engine = self._open(use)
                conn = (writing and _one_of(self._kept)) or engine.connect()
                try:
                    if writing:
                        self.backend.begin(conn)
                    yield conn
                    if writing:
                        conn.commit()
                        # For SQLite, the pool takes longer than a small commit does.
                        keep = isinstance(self.backend, Sqlite) and not self._kept
                finally:
                    self._kept.append(conn) if keep else conn.close()
        finally:
            self._in_use.discard(use)

    def transaction(self) -> AbstractContextManager[Connection]:
        """A transaction that writes. It blocks."""
        return self.connection(writing=True)

    def update_checkpoint_tables(self) -> None:
        """Let the checkpointer's library, which may be newer than they are, set its tables up."""
        with self._updating:
            if not self.checkpoints_ready:
                with self.connection() as conn:
                    self.backend.update_saver(conn)
                self.checkpoints_ready = True

    def _open(self, use: object) -> Engine:
        with self._opening:
            if self._forked_in_use:
                raise StoreError(
                    f"This process was forked while its parent was using {self.backend.name}, so "
                    "it cannot use that file safely. Fork when no run is under way, or spawn."
                )
            self._in_use.add(use)
            if self._engine is None:
                require_real_threads()
                engine = self.backend.connect()
                try:
                    with engine.connect() as conn:
                        self._set_up(conn)
                except BaseException:
                    engine.dispose()
                    raise
                weakref.finalize(self, _dispose, engine, self._kept)
                self._engine = engine
            return self._engine

    def _set_up(self, conn: Connection) -> None:
        name, migrations = self.backend.name, format.MIGRATIONS
        if format.stored_version(conn, name, migrations) <= len(migrations):
            conn.rollback()
            with self.backend.setting_up(conn):
                self.backend.begin(conn)
                format.upgrade(conn, name, migrations)
                conn.commit()
            self.checkpoints_ready = True
