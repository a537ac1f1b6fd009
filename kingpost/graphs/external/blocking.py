"""Lets a caller that cannot await, such as a parent graph's `invoke`, run the async graph."""

import asyncio
import contextvars
import queue
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from kingpost.graphs.external.internals import CHECKPOINTER, call_of
from kingpost.runtime.engine import Engine


class InThreads(BaseCheckpointSaver[Any]):
    """Gives async methods to a parent's checkpointer, which may have only blocking ones."""

    def __init__(self, saver: BaseCheckpointSaver[Any]) -> None:
        super().__init__(serde=saver.serde)
        self._saver = saver

    def get_next_version(self, current: Any, channel: None) -> Any:
        return self._saver.get_next_version(current, channel)

    async def aget_tuple(self, *args: Any, **options: Any) -> CheckpointTuple | None:
        return await asyncio.to_thread(self._saver.get_tuple, *args, **options)

    async def alist(self, *args: Any, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for saved in await asyncio.to_thread(lambda: list(self._saver.list(*args, **options))):
            yield saved

    async def aput(self, *args: Any, **options: Any) -> Any:
        return await asyncio.to_thread(self._saver.put, *args, **options)

    async def aput_writes(self, *args: Any, **options: Any) -> None:
        await asyncio.to_thread(self._saver.put_writes, *args, **options)


def with_async_saver(config: RunnableConfig | None) -> RunnableConfig:
    config = config or {}
    if not (saver := call_of(config).configurable.get(CHECKPOINTER)):
        return config
    known = {**config.get("configurable", {}), CHECKPOINTER: InThreads(saver)}
    return {**config, "configurable": known}


def iterate(engine: Engine, stream: Callable[[], AsyncIterator[Any]]) -> Iterator[Any]:
    """The stream's chunks, from an event loop in another thread. Leaving early cancels it."""
    chunks: queue.SimpleQueue[Any] = queue.SimpleQueue()
    started: Future[asyncio.Task[None]] = Future()

    async def pump() -> None:
        async for chunk in stream():
            chunks.put(chunk)

    async def main() -> None:
        started.set_result(task := asyncio.create_task(pump()))
        try:
            await asyncio.wait([task])
            await engine.settle_down()
        finally:
            chunks.put(task)

    context = contextvars.copy_context()
    thread = threading.Thread(
        target=lambda: context.run(asyncio.run, main()), name="kingpost-graph"
    )
    thread.start()
    task = started.result()
    try:
        while (chunk := chunks.get()) is not task:
            yield chunk
        task.result()
    finally:
        with suppress(RuntimeError):  # the loop has closed
            task.get_loop().call_soon_threadsafe(task.cancel)
        thread.join()
