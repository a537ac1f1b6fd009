"""Runs a stream of tasks, many at once, and gives the runs back in the tasks' order."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

LOOKAHEAD = 8
"""How many times `concurrency` results may wait behind a slow one."""


async def in_order(
    items: Iterable[T] | AsyncIterable[T], work: Callable[[T], Awaitable[R]], concurrency: int
) -> AsyncIterator[R]:
    """`work` for each item. Memory stays bounded, and the first exception stops it all at once."""
    tasks: deque[asyncio.Future[R]] = deque()
    failures: list[BaseException] = []
    changed, running = asyncio.Event(), 0

    def finished(task: asyncio.Future[R]) -> None:
        nonlocal running
        running -= 1
        if not task.cancelled() and (error := task.exception()):
            failures.append(error)
        changed.set()

    source, more = _each(items), True
    try:
        while more or tasks:
            if failures:
                raise failures[0]
            if tasks and tasks[0].done():
                yield tasks.popleft().result()
            elif more and running < concurrency and len(tasks) < LOOKAHEAD * concurrency:
                try:
                    tasks.append(asyncio.ensure_future(work(await anext(source))))
                except StopAsyncIteration:
                    more = False
                else:
                    running += 1
                    tasks[-1].add_done_callback(finished)
            else:
                changed.clear()
                await changed.wait()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _each(items: Iterable[T] | AsyncIterable[T]) -> AsyncIterator[T]:
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield item
    else:
        for item in items:
            yield item
