"""`Records`: JSON values by key, which a team's tools keep in its database."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from sqlalchemy import ColumnElement, Connection, func, select

from kingpost.core.errors import KingpostError, ToolError
from kingpost.core.jsonish import digest, dumps, loads, plain
from kingpost.store.database import Database, Job
from kingpost.store.tables.base import insert_new, put, upsert
from kingpost.store.tables.records import imports, records
from kingpost.store.writer import Lease

P = ParamSpec("P")
T = TypeVar("T")

MAX_NAME = 200
MAX_VALUE = 100_000_000
"""Characters of JSON."""

log = logging.getLogger("kingpost")


def _blocking(method: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            raise KingpostError(f"In an `async def`, write `await records.{method.__name__}(...)`.")
        return asyncio.run(method(*args, **kwargs))

    call.__doc__ = method.__doc__
    return call


@dataclass(frozen=True, slots=True)
class Records:
    """One named collection. Each change is atomic, and on disk when its call returns.

    A sync tool calls `get`, `add` and so on, and an async one awaits `aget` and `aadd`.
    """

    database: Database
    team: str
    name: str
    user: str = ""
    lease: Lease | None = None
    """The run's, so that a process that has lost the run changes nothing."""
    simulated: bool = False
    """Changes are dropped, and each call answers as if it had made its own."""

    def __post_init__(self) -> None:
        _checked("A collection's name", self.name)

    async def aget(self, key: str) -> Any:
        """The value under `key`, or None."""
        query = select(records.c.value).where(*self._one(key))
        return loads(await self.database.read(lambda conn: conn.scalar(query)) or "null")

    async def akeys(self, start: str = "", stop: str | None = None) -> list[str]:
        """The keys from `start` up to, but not including, `stop`, in order."""
        query = select(records.c.key).where(*self._span(start, stop)).order_by(records.c.key)
        return await self.database.read(lambda conn: list(conn.scalars(query)))

    async def alist(self, start: str = "", stop: str | None = None) -> dict[str, Any]:
        """The same keys, each with its value."""
        query = select(records.c.key, records.c.value).where(*self._span(start, stop))
        query = query.order_by(records.c.key)
        return await self.database.read(lambda conn: {k: loads(v) for k, v in conn.execute(query)})

    async def aadd(self, key: str, value: Any) -> Any:
        """Store `value` unless the key has one, and give the value that the key then has."""
        row = self._row(key, value)
        if self.simulated:
            return loads(row["value"]) if (held := await self.aget(key)) is None else held
        return loads(await self._write(lambda conn: _add(conn, row)))

    async def aput(self, key: str, value: Any) -> None:
        """Store `value`, in the place of any other under its key."""
        row = self._row(key, value)
        if not self.simulated:
            await self._write(lambda conn: put(conn, records, **row))

    async def adelete(self, key: str, only: Any = None) -> bool:
        """Delete a record, and say if there was one. With `only`, it must have that value."""
        this, wanted = self._one(key), plain(only)

        def delete(conn: Connection) -> bool:
            query = select(records.c.value).where(*this)
            held = conn.scalar(query if self.simulated else query.with_for_update())
            due = held is not None and wanted in (None, loads(held))
            if due and not self.simulated:
                conn.execute(records.delete().where(*this))
            return due

        return await (self.database.read if self.simulated else self._write)(delete)

    async def aimport_once(
        self, source: str, read: Callable[[], Iterable[tuple[str, Any]]]
    ) -> None:
        """Add the keys and values that `read` gives, all or none, unless this `source` has been
        imported before. A key that has a value keeps it."""
        id = digest(self.team, self.user, self.name, source)
        done = select(imports.c.id).where(imports.c.id == id)
        if self.simulated or await self.database.read(lambda conn: conn.scalar(done)):
            return
        rows = await asyncio.to_thread(lambda: [self._row(*pair) for pair in read()])

        def take_in(conn: Connection) -> int:
            if not insert_new(conn, imports, id=id):
                return 0
            return sum(_add(conn, row) != row["value"] for row in rows)

        if left := await self._write(take_in):
            log.warning('%d records of %s were left out: "%s" has others under their keys.',
                        left, source, self.name)  # fmt: skip

    get = _blocking(aget)
    keys = _blocking(akeys)
    add = _blocking(aadd)
    put = _blocking(aput)
    delete = _blocking(adelete)
    import_once = _blocking(aimport_once)
    list = _blocking(alist)

    async def _write(self, job: Job[T]) -> T:
        return await self.database.write(job, lease=self.lease)

    def _row(self, key: str, value: Any) -> dict[str, str]:
        text = dumps(plain(value))
        if text == "null" or len(text) > MAX_VALUE:
            raise ToolError(f"A record is JSON of at most {MAX_VALUE:,} characters, and not None.")
        place = {"team": self.team, "user": self.user, "collection": self.name}
        return {**place, "key": _checked("A record's key", key), "value": text}

    def _span(self, start: str = "", stop: str | None = None) -> Sequence[ColumnElement[bool]]:
        c = records.c
        ours = c.team == self.team, c.user == self.user, c.collection == self.name, c.key >= start
        return ours if stop is None else (*ours, c.key < stop)

    def _one(self, key: str) -> Sequence[ColumnElement[bool]]:
        return *self._span(), records.c.key == _checked("A record's key", key)


def _checked(what: str, name: str) -> str:
    if not (isinstance(name, str) and 0 < len(name) <= MAX_NAME):
        raise ToolError(f"{what} is text of 1 to {MAX_NAME} characters, not {name!r:.80}.")
    return name


def _add(conn: Connection, row: dict[str, str]) -> str:
    # An update that changes nothing, so that one statement also gives the value that was there.
    insert = upsert(conn, records).values(row)
    same = insert.on_conflict_do_update(records.primary_key, set_={"value": records.c.value})
    return str(conn.scalar(same.returning(records.c.value)))


def collections(conn: Connection, user: str = "") -> list[tuple[str, str, int]]:
    """Each collection's team, its name and its count of records."""
    names = records.c.team, records.c.collection
    query = select(*names, func.count()).where(records.c.user == user).group_by(*names)
    return sorted((team, name, count) for team, name, count in conn.execute(query))


def forget(conn: Connection, teams: Collection[str], user: str) -> None:
    """Delete a user's personal records."""
    conn.execute(records.delete().where(records.c.team.in_(teams), records.c.user == user))
