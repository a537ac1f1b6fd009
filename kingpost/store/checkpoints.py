"""LangGraph's own checkpointer and schema, written through the store's shared, fenced commits."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import Connection

from kingpost.store.database import Database
from kingpost.store.writer import Lease

VISIT = "__kingpost_visit"
"""The key, in a graph's config, of the token that says which invocation is writing."""


class _Serializer(JsonPlusSerializer):
    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        try:
            return super().dumps_typed(obj)
        except TypeError:
            return super().dumps_typed(_packable(obj))


def _packable(value: Any) -> Any:
    """JSON allows integers that msgpack does not, and a decimal holds them exactly."""
    if isinstance(value, dict):
        return {key: _packable(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_packable(part) for part in value]
    return Decimal(value) if isinstance(value, int) and value.bit_length() > 63 else value


# Strict: loading a checkpoint never imports or calls what its data names.
_SERDE = _Serializer(allowed_msgpack_modules=None)


class _InTransaction(SqliteSaver):
    """The stock saver on a connection whose owner commits."""

    def __init__(self, conn: Any) -> None:
        self.conn, self.serde, self.is_setup = conn, _SERDE, True

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        yield self.conn.cursor()


def stock_saver(conn: Connection) -> BaseCheckpointSaver[Any]:
    """The database's stock saver, working inside the caller's transaction."""
    if conn.dialect.name == "sqlite":
        return _InTransaction(conn.connection.driver_connection)
    from kingpost.store.postgres import Saver

    return Saver(conn, _SERDE)


class Checkpointer(BaseCheckpointSaver[str]):
    """A run's checkpoints go to disk in order with its journal, and only while its lease holds."""

    get_next_version = SqliteSaver.get_next_version

    def __init__(self, database: Database) -> None:
        super().__init__(serde=_SERDE)
        self._database = database
        self.leases: dict[str, Lease] = {}
        """By visit. Whoever adds one flushes before releasing it, so `aput` need not wait."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        lease = self._lease(config)
        if lease is not None and lease.epoch == 1:
            return None  # the run was made by this visit
        return await self._database.read(lambda conn: stock_saver(conn).get_tuple(config))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._database.read_now(lambda conn: stock_saver(conn).get_tuple(config))

    async def alist(
        self, config: RunnableConfig | None, **options: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for found in await asyncio.to_thread(self.list, config, **options):
            yield found

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        return iter(self._database.read_now(lambda c: [*stock_saver(c).list(config, **options)]))

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        await self._write(
            config, lambda saver: saver.put(config, checkpoint, metadata, new_versions)
        )
        place = {key: config["configurable"][key] for key in ("thread_id", "checkpoint_ns")}
        return {"configurable": {**place, "checkpoint_id": checkpoint["id"]}}

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        kept = tuple(writes)
        await self._write(config, lambda saver: saver.put_writes(config, kept, task_id, task_path))

    async def adelete_thread(self, thread_id: str) -> None:
        await self._database.write(lambda conn: stock_saver(conn).delete_thread(thread_id))

    async def _write(
        self, config: RunnableConfig, save: Callable[[BaseCheckpointSaver[Any]], object]
    ) -> None:
        if lease := self._lease(config):
            self._database.defer(lambda conn: save(stock_saver(conn)), lease=lease)
        else:
            await self._database.write(lambda conn: save(stock_saver(conn)))

    def _lease(self, config: RunnableConfig) -> Lease | None:
        return self.leases.get(config["configurable"].get(VISIT, ""))
