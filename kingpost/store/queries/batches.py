"""The runs of a file's rows. A row's first run has the row's key as its id, and any later
ones have KEY.2, KEY.3 and so on."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, select, text

from kingpost.store.database import Database
from kingpost.store.runs import RunRecord
from kingpost.store.tables.base import insert_new
from kingpost.store.tables.batches import batch_runs, fresh_passes
from kingpost.store.tables.runs import runs

_BEGUN = text("INSERT INTO batch_runs (run, setup) VALUES (:run, :setup) ON CONFLICT DO NOTHING")
_WITH_SETUP = select(runs, batch_runs.c.setup).outerjoin_from(
    runs, batch_runs, batch_runs.c.run == runs.c.id
)


@dataclass(frozen=True, slots=True)
class Earlier:
    """A run of a row, and the settings and code that began it."""

    record: RunRecord
    setup: str | None


def run_id(key: str, earlier: int) -> str:
    """The id of a row's run that has this many before it."""
    return f"{key}.{earlier + 1}" if earlier else key


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def runs_of(self, keys: Collection[str]) -> dict[str, list[Earlier]]:
        """The runs of each row, the oldest first."""

        def job(conn: Connection) -> dict[str, list[Earlier]]:
            found: dict[str, list[Earlier]] = {key: [] for key in keys}
            more = list(keys)
            while wanted := {run_id(key, len(found[key])): key for key in more}:
                rows = conn.execute(_WITH_SETUP.where(runs.c.id.in_(wanted))).all()
                for row in rows:
                    found[wanted[row.id]].append(Earlier(RunRecord.from_row(row), row.setup))
                more = [wanted[row.id] for row in rows]
            return found

        return await self._database.read(job)

    def beginning(self, id: str, setup: str) -> None:
        """Note what begins a run. It is on disk no later than the run."""
        self._database.defer(None, (_BEGUN, {"run": id, "setup": setup}))

    async def open_pass(self, id: str) -> float:
        """When this pass afresh began: now, unless it was interrupted before."""

        def job(conn: Connection) -> float:
            insert_new(conn, fresh_passes, id=id, started=time.time())
            query = select(fresh_passes.c.started).where(fresh_passes.c.id == id)
            return float(conn.execute(query).scalar_one())

        return await self._database.write(job)

    async def close_pass(self, id: str) -> None:
        done = fresh_passes.delete().where(fresh_passes.c.id == id)
        await self._database.write(lambda conn: conn.execute(done).rowcount)
