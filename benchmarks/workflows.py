"""Recorded workflows against their critical path, and long plans against short ones.

python -m benchmarks.workflows [FOLDER of WfCommons instances]
"""

import asyncio
import json
import sys
import tempfile
import time
from graphlib import TopologicalSorter
from pathlib import Path
from statistics import median

from benchmarks.crashes import start
from kingpost import Plan, Step, Team, Worker

CRITICAL_PATH = 5.0


async def workflow(file, folder):
    recorded = json.loads(file.read_text())["workflow"]
    parents = {task["id"]: task["parents"] for task in recorded["specification"]["tasks"]}
    seconds = {task["id"]: task["runtimeInSeconds"] for task in recorded["execution"]["tasks"]}
    ends = {}
    for id in TopologicalSorter(parents).static_order():
        ends[id] = seconds[id] + max((ends[parent] for parent in parents[id]), default=0)
    scale = CRITICAL_PATH / max(ends.values())

    async def sleep(ctx):
        await asyncio.sleep(seconds.get(ctx.step.id, 0) * scale)

    plan = Plan([Step(id, after=earlier) for id, earlier in parents.items()])
    async with Team([Worker("sleeper", run=sleep)], plan=plan, db=f"{folder}/flows.db") as team:
        await team.run("imports", needs=[])
        took = []
        for _ in range(3):
            started = time.perf_counter()
            assert (await team.run("go")).status == "done"
            took.append(time.perf_counter() - started)
    print(f"{file.stem}: {len(parents)} steps, {median(took) / CRITICAL_PATH:.3f} times its path")


def long_plan(shape, size, db, reached=None):
    """A chain, or a two-stage fan-out, that adds 1 at each step. Halfway it touches `reached`."""

    async def add(ctx):
        number = 1 + (ctx.item if shape == "fan-out" else sum(ctx.results.values()))
        if reached and number == size // 2 and ctx.step.id != "first":
            Path(reached).touch()
            await asyncio.Future()
        return number

    if shape == "chain":
        steps = [Step(f"s{n}", after=[f"s{n - 1}"] if n else []) for n in range(size)]
    else:
        steps = [Step("first", each="input"), Step("second", after=["first"], each="first")]

    async def main():
        async with Team([Worker("adder", run=add)], plan=Plan(steps), db=db) as team:
            run = await team.run(list(range(size)) if shape == "fan-out" else "go", id="long")
        assert run.output == (size if shape == "chain" else list(range(2, size + 2))), run.reason

    started = time.process_time()
    asyncio.run(main())
    return time.process_time() - started, sum(
        f.stat().st_size for f in Path(db).parent.glob(f"{Path(db).name}*")
    )


def survives_a_kill(shape, size, folder):
    db, reached = f"{folder}/{shape}-killed.db", Path(folder, f"{shape}-reached")
    victim = start(long_plan, shape, size, db, reached)
    while victim.is_alive() and not reached.exists():
        time.sleep(0.01)
    victim.kill()
    victim.join()
    long_plan(shape, size, db)
    return reached.exists()


def main():
    with tempfile.TemporaryDirectory() as folder:
        for file in sorted(Path(sys.argv[1]).glob("*.json")) if sys.argv[1:] else ():
            asyncio.run(workflow(file, folder))
        long_plan("chain", 2, f"{folder}/imports.db")
        for shape, size in (("chain", 1000), ("fan-out", 10_000)):
            small, large = (
                [
                    median(column)
                    for column in zip(
                        *(long_plan(shape, n, f"{folder}/{shape}{n}-{i}.db") for i in range(3)),
                        strict=True,
                    )
                ]
                for n in (size // 10, size)
            )
            print(
                f"{shape} of {size}: {large[0]:.2f} s of CPU, {large[0] / small[0]:.1f} times a "
                f"tenth's; {large[1] / 1e6:.1f} MB, {large[1] / small[1]:.1f} times; "
                f"survives a kill: {survives_a_kill(shape, size, folder)}"
            )


if __name__ == "__main__":
    main()
