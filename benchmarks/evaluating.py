"""Times `evaluate` on a small suite and a large one: python -m benchmarks.evaluating"""

import asyncio
import tempfile
import time
from pathlib import Path

from kingpost import Context, Team, Worker
from kingpost.evals import evaluate


async def echo(ctx: Context) -> str:
    return f"Hello, {ctx.input}"


async def main(db: Path) -> None:
    async with Team([Worker("echo", run=echo)], db=db) as team:
        await evaluate(team, [{"input": "so that imports are not timed"}] * 2)
        for size in (200, 2000):
            cases = [{"input": n, "expect": {"says": f"hello, {n}"}} for n in range(size)]
            began = time.process_time()
            (await evaluate(team, cases)).assert_passed()
            print(f"{size:,} cases: {time.process_time() - began:.1f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder, "runs.db")))
