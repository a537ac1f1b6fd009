"""A provider's limits for a minute, kept across all processes."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Connection, select

from kingpost.core.allowance import Allowance
from kingpost.core.jsonish import digest, dumps, loads
from kingpost.store.cluster.locks import exclusively
from kingpost.store.database import Database
from kingpost.store.tables.base import put
from kingpost.store.tables.cluster import NOW, rates

T = TypeVar("T")


class SharedLimiter:
    """An `Allowance` that is kept in the database."""

    def __init__(
        self, database: Database, name: str, requests: float | None, tokens: float | None
    ) -> None:
        self._database, self._name, self._rates = database, digest(name), (requests, tokens)

    async def take(self, tokens: int) -> float:
        return await self._apply(Allowance.take, tokens)

    async def charge(self, tokens: int) -> None:
        if self._rates[1]:
            await self._apply(Allowance.charge, tokens)

    async def _apply(self, rule: Callable[[Allowance, float, int], T], tokens: int) -> T:
        def job(conn: Connection) -> T:
            row = conn.execute(select(rates).where(rates.c.name == self._name)).first()
            due, spent = (row.next, dict(loads(row.spent))) if row else (0.0, {})
            left = Allowance(*self._rates, due, spent)
            if not (wait := rule(left, conn.execute(select(NOW)).scalar_one(), tokens)):
                put(conn, rates, name=self._name, next=left.due, spent=dumps([*left.spent.items()]))
            return wait

        return await asyncio.to_thread(exclusively, self._database, self._name, job)
