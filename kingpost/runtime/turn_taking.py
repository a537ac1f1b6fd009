"""Holds a session's run back until the turns that were accepted before it are over."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from sqlalchemy import Connection

from kingpost.core.turns import Floor
from kingpost.store.leases import live_holders
from kingpost.store.memory import sessions, turn_queue
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store

Proceed = Callable[[str], Awaitable[object]]

_POLL_SECONDS = 0.03
_GRACE_SECONDS = 0.5
"""How long the first turn of a queue may lie untaken before a later one's caller runs it."""


class TurnTaking:
    """A run that waits for its turn holds no lease and no place among `max_running`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rescuing: set[str] = set()

    async def wait(self, record: RunRecord, proceed: Proceed) -> Floor | None:
        """None means that the run has come to rest in other hands. If the turn at the front has
        lost its process, `proceed` runs it."""
        database, session = self._store.database, turn_queue.session_of(record)

        def look(conn: Connection) -> tuple[list[Any] | None, Any]:
            if (number := turn_queue.number_of(conn, record.id)) is None:
                return None, None
            ahead = turn_queue.ahead(conn, session, number)
            if not ahead:
                return ahead, sessions.row(conn, session)
            return ahead, ahead[0].holder and live_holders(conn, ahead[0].holder)

        first, since, grace, rejoined = None, 0.0, _GRACE_SECONDS, False
        while True:
            ahead, found = await database.read(look)
            if ahead is None:
                if rejoined or not await database.write(lambda c: turn_queue.rejoin(c, record)):
                    return None
                rejoined = True
            elif not ahead:
                return Floor(found.person, found.specialist)
            else:
                if found or first != ahead[0].run:
                    first, since = ahead[0].run, time.monotonic()
                if not found and time.monotonic() >= since + grace and first not in self._rescuing:
                    await self._rescue(ahead[0].run, proceed)
                    grace = 0  # a process that died has usually left several
                else:
                    await asyncio.sleep(min(_POLL_SECONDS * len(ahead), 1))

    async def _rescue(self, id: str, proceed: Proceed) -> None:
        self._rescuing.add(id)
        try:
            await proceed(id)
        finally:
            self._rescuing.discard(id)
        await asyncio.sleep(0.001)
