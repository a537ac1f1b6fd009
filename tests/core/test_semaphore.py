import asyncio
import random

import pytest

from kingpost.core.semaphore import PrioritySemaphore


async def test_the_highest_priority_goes_first_and_equals_go_in_order():
    semaphore, entered = PrioritySemaphore(1), []

    async def enter(name, priority):
        async with semaphore.slot(priority):
            entered.append(name)

    async with semaphore.slot():
        tasks = [*map(asyncio.create_task, map(enter, "abcd", [0, 5, 0, 5]))]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    assert entered == ["b", "d", "a", "c"]


@pytest.mark.parametrize("seed", range(20))
async def test_cancelling_at_any_moment_neither_loses_a_slot_nor_adds_one(seed):
    chance, semaphore, inside, most = random.Random(seed), PrioritySemaphore(3), set(), []

    async def work(name):
        async with semaphore.slot(chance.randrange(3)):
            inside.add(name)
            most.append(len(inside))
            try:
                await asyncio.sleep(0)
            finally:
                inside.remove(name)

    tasks = [asyncio.create_task(work(name)) for name in range(60)]
    for task in chance.sample(tasks, 30):
        await asyncio.sleep(0)
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert max(most) == 3
    async with asyncio.timeout(30), semaphore.slot(), semaphore.slot(), semaphore.slot():
        assert not inside
