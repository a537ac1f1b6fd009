"""Sees a batch through: shows its progress, keeps its lines, and stops it gently on Ctrl-C."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from typing import IO

from kingpost.cli.batch.particulars import particulars
from kingpost.cli.batch.running import Batch
from kingpost.cli.batch.summary import Summary
from kingpost.cli.terminal import progress, say
from kingpost.core.jsonish import dumps

GRACE_SECONDS = 5.0


async def see_through(batch: Batch, lines: IO[bytes]) -> Summary:
    """Write each row's line to `lines`. If the batch was stopped, the summary has fewer rows."""
    summary = Summary()

    async def work() -> None:
        with progress("rows") as show:
            show(0, batch.intake.count)
            async with aclosing(batch.results()) as results:
                async for result in results:
                    lines.write(dumps(result.line()).encode() + b"\n")
                    summary.add(result)
                    show(summary.rows, batch.intake.count)
        for row in (row for row in summary.listed if row["run"]):
            row |= particulars(await batch.team.store.runs.get(row["run"]))

    task = asyncio.create_task(work())
    with _stopping_gently(batch, task):
        await asyncio.wait([task])
    if not task.cancelled():
        task.result()
    return summary


@contextmanager
def _stopping_gently(batch: Batch, task: asyncio.Task[None]) -> Iterator[None]:
    """A write that is cut off is left in doubt, so the rows under way get a moment to finish."""
    loop = asyncio.get_running_loop()

    def stop() -> None:
        if not batch.stopping:
            say("Finishing the rows under way. Ctrl-C again stops at once.", stderr=True)
        loop.call_later(0 if batch.stopping else GRACE_SECONDS, task.cancel)
        batch.stopping = True

    before = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
