"""A provider's limits for a minute, kept across all processes."""

import asyncio
import math

from sqlalchemy import Connection, select

from kingpost.core.jsonish import digest, dumps, loads
from kingpost.store.cluster.locks import exclusively
from kingpost.store.database import Database
from kingpost.store.tables.base import put
from kingpost.store.tables.cluster import NOW, rates

MINUTE = 60.0
_CATCH_UP = 0.1
"""Seconds by which a request may be late and not delay the next, since asking takes time."""


class SharedLimiter:
    """Requests are evenly spaced, since providers also enforce their limits by the second;
    tokens are counted over a sliding minute."""

    def __init__(
        self,
        database: Database,
        name: str,
        requests_per_minute: float | None,
        tokens_per_minute: float | None,
    ) -> None:
        self._database, self._name = database, digest(name)
        self._gap = MINUTE / requests_per_minute if requests_per_minute else 0.0
        self._allowance = tokens_per_minute

    async def take(self, tokens: int) -> float:
        """Take one request and `tokens` and return 0, or take nothing and return the wait."""
        return await self._count(tokens, request=True)

    async def charge(self, tokens: int) -> None:
        """Count tokens that a request used beyond those it took."""
        if self._allowance and tokens > 0:
            await self._count(tokens, request=False)

    async def _count(self, tokens: int, request: bool) -> float:
        def job(conn: Connection) -> float:
            now = conn.execute(select(NOW)).scalar_one()
            row = conn.execute(select(rates).where(rates.c.name == self._name)).first()
            due: float = row.next if row else 0.0
            spent = {until: n for until, n in (loads(row.spent) if row else ()) if until > now}
            if request:
                if now < due:
                    return due - now
                # A request larger than the whole allowance goes alone, or it would wait for ever.
                if self._allowance and spent and sum(spent.values()) + tokens > self._allowance:
                    return float(min(spent) - now)
                due = (due if now - due < _CATCH_UP else now) + self._gap
            if self._allowance and tokens > 0:
                until = math.ceil(now + MINUTE)
                spent[until] = spent.get(until, 0) + tokens
            put(conn, rates, name=self._name, next=due, spent=dumps(list(spent.items())))
            return 0.0

        return await asyncio.to_thread(exclusively, self._database, self._name, job)
