"""LangGraph's own checkpointer and schema, written through the store's shared, fenced commits."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from random import getrandbits
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    copy_checkpoint,
)
from langgraph.checkpoint.base.id import uuid6
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Interrupt
from sqlalchemy import Connection

from kingpost.core.functions import inspected_once
from kingpost.store.database import Database
from kingpost.store.faults import retrying
from kingpost.store.writer import Lease

T = TypeVar("T")

INVOCATION = "__kingpost_invocation"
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
    if isinstance(value, Interrupt):
        return replace(value, value=_packable(value.value))
    if isinstance(value, list | tuple):
        return [_packable(part) for part in value]
    return Decimal(value) if isinstance(value, int) and value.bit_length() > 63 else value


# Strict: loading a checkpoint never imports or calls what its data names.
_SERDE = _Serializer(allowed_msgpack_modules=None)


class _InTransaction(SqliteSaver):
    """The stock saver on a connection whose owner commits."""

    def __init__(self, conn: Any) -> None:
        self.conn, self.serde, self.is_setup = conn, _SERDE, True

    def cursor(self, transaction: bool = True) -> Any:
        return nullcontext(self.conn.cursor())


def stock_saver(conn: Connection) -> BaseCheckpointSaver[Any]:
    """The database's stock saver, working inside the caller's transaction."""
    if conn.dialect.name == "sqlite":
        return _InTransaction(conn.connection.driver_connection)
    from kingpost.store.postgres.saver import Saver

    return Saver(conn, _SERDE)


class Checkpointer(BaseCheckpointSaver[str]):
    """A run's checkpoints go to disk in order with its journal, and only while its lease holds."""

    def __init__(self, database: Database) -> None:
        super().__init__(serde=_SERDE)
        self._database = database
        self._leases: dict[str, Lease] = {}
        self._heads: dict[str, CheckpointTuple | None] = {}

    @contextmanager
    def fenced(self, invocation: str, lease: Lease, head: CheckpointTuple | None) -> Iterator[None]:
        """Write an invocation's checkpoints under its lease, without waiting for them: releasing
        the lease does. It starts from `head`, the thread's latest checkpoint, if there is one."""
        self._leases[invocation], self._heads[invocation] = lease, head
        try:
            yield
        finally:
            del self._leases[invocation]
            self._heads.pop(invocation, None)

    async def end(self, thread: str, lease: Lease, state: dict[str, Any]) -> None:
        """If a thread stands at the lease's run, add a checkpoint of `state` with nothing next."""
        place: RunnableConfig = {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
        head = await self.aget_tuple(place)
        if head is None or (before := head.checkpoint["channel_values"]).get("run") != lease.run:
            return
        last, step = copy_checkpoint(head.checkpoint), head.metadata.get("step", 0) + 1
        versions = last["channel_versions"]
        new: ChannelVersions = {k: self.get_next_version(versions.get(k), None) for k in state}
        # Whatever is not a key of the state is a trigger of some node, and is left out.
        kept = {key: value for key, value in before.items() if key.isalpha()}
        last["channel_values"], last["updated_channels"] = kept | state, list(state)
        last["channel_versions"] = {k: v for k, v in versions.items() if k in kept} | new
        last["id"], last["ts"] = str(uuid6(clock_seq=step)), datetime.now(UTC).isoformat()
        about: CheckpointMetadata = {"source": "loop", "step": step, "parents": {}}
        self._database.defer(
            lambda c: stock_saver(c).put(head.config, last, about, new), lease=lease
        )

    def get_next_version(self, current: object, channel: None) -> str:
        """A count and a random part, at half the stock width: versions are most of a checkpoint."""
        count = int(str(current or 0).partition(".")[0])
        return f"{count + 1:010}.{getrandbits(48):x}"

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        place = config["configurable"]
        if place.get(INVOCATION) in self._heads and not place.get("checkpoint_ns"):
            return self._heads[place[INVOCATION]]
        await self._ready()
        return await self._database.read(lambda conn: stock_saver(conn).get_tuple(config))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._database.read_now(lambda conn: stock_saver(conn).get_tuple(config))

    async def alist(
        self, config: RunnableConfig | None, **options: Any
    ) -> AsyncIterator[CheckpointTuple]:
        await self._ready()
        for found in await asyncio.to_thread(self.list, config, **options):
            yield found

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        return iter(self._database.read_now(lambda c: [*stock_saver(c).list(config, **options)]))

    def put(self, *args: Any, **options: Any) -> RunnableConfig:
        return self._write_now(lambda saver: saver.put(*args, **options))

    def put_writes(self, *args: Any, **options: Any) -> None:
        self._write_now(lambda saver: saver.put_writes(*args, **options))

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

    @inspected_once
    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        kept = tuple(writes)
        # Under a lease, the journal already has what a node did; only interrupts and errors count.
        if self._lease(config) and not any(channel in WRITES_IDX_MAP for channel, _ in kept):
            return
        await self._write(config, lambda saver: saver.put_writes(config, kept, task_id, task_path))

    async def adelete_thread(self, thread_id: str) -> None:
        await self._database.write(lambda conn: stock_saver(conn).delete_thread(thread_id))

    async def _write(
        self, config: RunnableConfig, save: Callable[[BaseCheckpointSaver[Any]], object]
    ) -> None:
        await self._ready()
        if lease := self._lease(config):
            self._database.defer(lambda conn: save(stock_saver(conn)), lease=lease)
        else:
            await self._database.write(lambda conn: save(stock_saver(conn)))

    def _write_now(self, save: Callable[[BaseCheckpointSaver[Any]], T]) -> T:
        def write() -> T:
            with self._database.transaction() as conn:
                return save(stock_saver(conn))

        self._database.update_checkpoint_tables()
        return retrying(write)

    async def _ready(self) -> None:
        if not self._database.checkpoints_ready:
            await asyncio.to_thread(self._database.update_checkpoint_tables)

    def _lease(self, config: RunnableConfig) -> Lease | None:
        return self._leases.get(config["configurable"].get(INVOCATION, ""))
