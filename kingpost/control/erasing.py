"""Pruning old runs, and forgetting a user. Neither needs a team's code."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from kingpost.control.stopping import cancel
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.run import OPEN
from kingpost.runtime import directory
from kingpost.runtime.services import Services
from kingpost.store import family, outbox, records, retention, tenants, vacuum
from kingpost.store.database import Database
from kingpost.store.memory import sessions
from kingpost.store.store import Store
from kingpost.store.tables.base import batches

if TYPE_CHECKING:
    from kingpost.memory import Memory

DAYS = 30


@dataclass(frozen=True, slots=True)
class Pruned:
    """`in_doubt` names the old runs that were kept for a write in doubt. The sizes are those of
    a SQLite file, in bytes."""

    runs: int
    memories: int
    in_doubt: Sequence[str]
    size_before: int | None
    size_after: int | None


@dataclass(frozen=True, slots=True)
class Forgotten:
    """How many runs and memories were erased, and which real runs had to be cancelled."""

    runs: int
    memories: int
    cancelled: Sequence[str]


async def prune(
    store: Store, memory: "Memory", team: str | None, days: float = DAYS, dry_run: bool = False
) -> Pruned:
    """Erase the runs of a team, or of all, that ended more than `days` ago, and shrink the file."""
    if isinstance(days, bool) or not isinstance(days, int | float) or not 0 <= days < 1e6:
        raise KingpostError(f"Runs are kept for 0 days or more, not {days!r}.")
    database, before = store.database, time.time() - days * 86_400
    was = await asyncio.to_thread(vacuum.size, database)
    if not dry_run:
        await _cancel(store, await database.read(lambda c: retention.abandoned(c, team, before)))
    in_use = await database.read(retention.sources_in_use)
    count, doubts = 0, list[str]()
    for batch in await database.read(lambda conn: retention.due(conn, team, before)):
        unsettled = await database.read(partial(retention.in_doubt, ids=batch))
        doubts += sorted(unsettled)
        ids = [id for id in batch if id not in unsettled and id not in in_use]
        erase = partial(retention.prune, ids=ids, before=before)
        count += len(ids) if dry_run else await _taking_turns(database, erase)
    if dry_run:
        return Pruned(count, 0, doubts, was, was)
    for id, runs, _ in await database.read(retention.other_threads):
        if runs:
            await database.write(partial(retention.drop_thread, thread=id, unless_kept=[*runs]))
    await database.write(lambda conn: sessions.forget_spoken(conn, team, before))
    await database.write(lambda conn: outbox.prune(conn, team, before))
    summaries = await database.read(lambda conn: retention.summaries_left(conn, team))
    for some in batches(summaries, retention.RUNS_AT_ONCE):
        await _taking_turns(database, partial(retention.forget_summaries, found=some))
    memories = await memory.prune()
    await asyncio.to_thread(vacuum.shrink, database)
    return Pruned(count, memories, doubts, was, await asyncio.to_thread(vacuum.size, database))


async def memories_of(services: Services, user: str) -> list["Memory"]:
    """A team's memory, and those of the teams to which it has delegated a user's runs."""
    from kingpost.memory import Memory

    database, name = services.store.database, services.spec.name
    stored = await tenants.meant(database, "user", user) if isinstance(user, str) else ""
    found = [services.memory]
    for other in await database.read(lambda conn: family.teams_below(conn, name, stored)):
        if other != name:
            team = directory.find(services, other, "")
            found.append(
                team.driver.engine.current.memory if team else Memory(database, team=other)
            )
    return found


async def forget_user(
    store: Store, memories: Sequence["Memory"], user: str, force: bool = False, scrub: bool = True
) -> Forgotten:
    """Erase a user's runs and memories in the teams that the `memories` belong to."""
    from kingpost.memory.records import checked_name

    if user in (None, ""):
        raise KingpostError("Name the user to forget.")
    user = await tenants.meant(store.database, "user", checked_name("user", user) or "")
    database, teams = store.database, [memory.team for memory in memories]

    def theirs(conn: Connection) -> list[Any]:
        return list({r.id: r for t in teams for r in retention.runs_of(conn, t, user)}.values())

    count, cancelled = 0, list[str]()
    # Again until none is left, since a shadow or a retry may have begun meanwhile.
    while found := await database.read(theirs):
        ids, unfinished = [row.id for row in found], [row for row in found if row.status in OPEN]
        real = [row.id for row in unfinished if row.mode == "live"]
        if not force:
            _refuse(user, real, "unfinished runs", "Finish or cancel them")
            doubts = await database.read(partial(retention.in_doubt, ids=ids))
            _refuse(user, sorted(doubts), "runs with a write in doubt", "Retry them to settle it")
        await _cancel(store, [row.id for row in unfinished])
        cancelled += real
        await _drop_threads(database, user, ids)
        # Children first, so that after a crash their parents still lead to those that are left.
        for some in batches(ids[::-1], retention.RUNS_AT_ONCE):
            count += await _taking_turns(database, partial(retention.forget, ids=some))
    if not count:
        await _drop_threads(database, user, [])
    await database.write(lambda conn: retention.close_accounts(conn, teams, user))
    await database.write(lambda conn: records.forget(conn, teams, user))
    forgotten = sum([await memory.forget_user(user) for memory in memories])
    if scrub:
        await asyncio.to_thread(vacuum.scrub, database)
    return Forgotten(count, forgotten, cancelled)


def _refuse(user: str, ids: Sequence[str], what: str, fix: str) -> None:
    if ids:
        some = ", ".join(ids[:5]) + (f" and {len(ids) - 5:,} more" if len(ids) > 5 else "")
        raise Conflict(
            f'User "{user[:100]}" has {what}: {some}. {fix}, or pass force=True (--force) to '
            "cancel and erase them as they are."
        )


async def _drop_threads(database: Database, user: str, ids: Sequence[str]) -> None:
    """Delete the threads that hold these runs, or an input of the user's that made no run."""
    theirs = set(ids)
    for id, runs, users in await database.read(retention.other_threads):
        if runs & theirs:
            await database.write(partial(retention.drop_thread, thread=id))
        elif user in users:
            await database.write(partial(retention.drop_thread, thread=id, unless_kept=[*runs]))


async def _cancel(store: Store, ids: Sequence[str]) -> None:
    for id in ids:
        with suppress(Conflict):  # it has just ended
            await cancel(store, id)


async def _taking_turns(database: Database, job: Callable[[Connection], int]) -> int:
    """Write, and then leave the database to other processes for as long."""
    began = time.monotonic()
    count = await database.write(job)
    await asyncio.sleep(min(time.monotonic() - began, 0.1))
    return count
