"""The runs of a file's rows. A row's first run has the row's key as its id, and the runs that
were made afresh have KEY.2, KEY.3 and so on."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, text

from kingpost.store.database import Database
from kingpost.store.runs import RunRecord
from kingpost.store.tables.batches import batch_runs, fresh_passes
from kingpost.store.tables.runs import runs

_BEGUN = text("INSERT INTO batch_runs (run, setup) VALUES (:run, :setup) ON CONFLICT DO NOTHING")
_PASS = text("INSERT INTO fresh_passes (id, started) VALUES (:id, :now) ON CONFLICT DO NOTHING")
_WITH_SETUP = select(runs, batch_runs.c.setup).outerjoin_from(
    runs, batch_runs, batch_runs.c.run == runs.c.id
)


@dataclass(frozen=True, slots=True)
class Earlier:
    """A row's latest run, what began it, and the id of the run that would follow it."""

    record: RunRecord
    setup: str | None
    next_id: str


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def latest(self, keys: Collection[str]) -> dict[str, Earlier]:
        """The latest run of each row that has one."""

        def job(conn: Connection) -> dict[str, Earlier]:
            found, wanted, number = dict[str, Earlier](), {key: key for key in keys}, 1
            while wanted:
                rows = conn.execute(_WITH_SETUP.where(runs.c.id.in_(wanted))).all()
                number += 1
                for row in rows:
                    key = wanted[row.id]
                    found[key] = Earlier(RunRecord.from_row(row), row.setup, f"{key}.{number}")
                wanted = {found[wanted[row.id]].next_id: wanted[row.id] for row in rows}
            return found

        return await self._database.read(job)

    def beginning(self, ids: Sequence[str], setup: str) -> None:
        """Note what begins these runs. It is on disk no later than they are."""
        self._database.defer(None, *((_BEGUN, {"run": id, "setup": setup}) for id in ids))

    async def open_pass(self, id: str) -> float:
        """When this pass afresh began: now, unless it was interrupted before."""

        def job(conn: Connection) -> float:
            conn.execute(_PASS, {"id": id, "now": time.time()})
            query = select(fresh_passes.c.started).where(fresh_passes.c.id == id)
            return float(conn.execute(query).scalar_one())

        return await self._database.write(job)

    async def close_pass(self, id: str) -> None:
        done = fresh_passes.delete().where(fresh_passes.c.id == id)
        await self._database.write(lambda conn: conn.execute(done).rowcount)
