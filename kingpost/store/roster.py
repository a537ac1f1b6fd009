"""What is stored about a team: the shape of each version, and which workers are out."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select, text

from kingpost.core.jsonish import Json, dumps, loads
from kingpost.store.database import Database
from kingpost.store.tables.base import put
from kingpost.store.tables.runs import versions, workers
from kingpost.store.writer import Row

_WORKERS = select(workers).where(workers.c.team == bindparam("team"))
_VERSION = text(
    "INSERT INTO versions (id, team, created, shape) VALUES (:id, :team, :created, :shape) "
    "ON CONFLICT DO NOTHING"
)


def version_row(id: str, team: str, shape: Json) -> Row:
    return _VERSION, {"id": id, "team": team, "created": time.time(), "shape": dumps(shape)}


class Roster:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._shapes: dict[str, Json] = {}

    async def shape(self, version: str) -> Json:
        if version not in self._shapes:
            query = select(versions.c.shape).where(versions.c.id == version)
            text = await self._database.read(lambda conn: conn.execute(query).scalar_one())
            self._shapes[version] = loads(text)
        return self._shapes[version]

    async def shapes(self, team: str) -> list[Json]:
        """Of every version that has had a run."""
        query = select(versions.c.shape).where(versions.c.team == team)
        return await self._database.read(lambda conn: [*map(loads, conn.scalars(query))])

    async def workers(self, team: str) -> Sequence[Any]:
        """Rows of `name`, `offline` and `failing`, for the workers that have ever been either."""
        return await self._database.read(lambda conn: conn.execute(_WORKERS, {"team": team}).all())

    async def mark(self, team: str, name: str, **flags: bool) -> None:
        """Set a worker's `offline` or `failing`."""
        await self._database.write(lambda conn: put(conn, workers, team=team, name=name, **flags))
