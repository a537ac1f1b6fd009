"""Runs a stream of tasks, many at once, and gives the runs back in the tasks' order."""

import asyncio
from collections import deque
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Awaitable,
    Callable,
    Iterable,
)
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

LOOKAHEAD = 8
"""How many times `concurrency` results may wait behind a slow one."""


async def in_order(
    items: Iterable[T] | AsyncIterable[T], work: Callable[[T], Awaitable[R]], concurrency: int
) -> AsyncGenerator[R, None]:
    """`work` for each item. Memory stays bounded, and the first exception stops it all at once."""
    tasks: deque[asyncio.Future[R]] = deque()
    failures: list[BaseException] = []
    changed, wanted, running = asyncio.Event(), asyncio.Event(), 0

    def has_room() -> bool:
        return running < concurrency and len(tasks) < LOOKAHEAD * concurrency

    def ended(task: asyncio.Future[Any]) -> None:
        nonlocal running
        running -= task is not feeder
        if not task.cancelled() and (error := task.exception()):
            failures.append(error)
        changed.set()

    async def feed() -> None:
        nonlocal running
        async for item in _each(items):
            if failures:
                return
            running += 1
            tasks.append(asyncio.ensure_future(work(item)))
            tasks[-1].add_done_callback(ended)
            if not has_room():
                wanted.clear()
                await wanted.wait()

    # A task of its own, so that a stream with nothing to give holds back no result and no error.
    feeder = asyncio.create_task(feed())
    feeder.add_done_callback(ended)
    try:
        while not failures:
            if tasks and tasks[0].done():
                yield tasks.popleft().result()
            elif feeder.done() and not tasks:
                feeder.result()
                return
            else:
                if has_room():
                    wanted.set()
                changed.clear()
                await changed.wait()
        raise failures[0]
    finally:
        feeder.cancel()
        for task in tasks:
            task.cancel()
        await asyncio.gather(feeder, *tasks, return_exceptions=True)


async def _each(items: Iterable[T] | AsyncIterable[T]) -> AsyncIterator[T]:
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield item
    else:
        for item in items:
            yield item
