import asyncio
import random
from contextlib import aclosing

import pytest

from kingpost.control.batching import LOOKAHEAD, in_order


async def inverse(number):
    return 1 / number


async def idle_after(*items):
    for item in items:
        yield item
    await asyncio.Event().wait()


async def test_a_stream_that_is_idle_holds_back_no_result_and_no_error():
    async with asyncio.timeout(30):
        async with aclosing(in_order(idle_after(2), inverse, 4)) as results:
            assert await anext(results) == 0.5
        with pytest.raises(ZeroDivisionError):
            await anext(in_order(idle_after(0), inverse, 4))


async def test_an_error_in_the_stream_is_raised():
    with pytest.raises(ZeroDivisionError):
        [each async for each in in_order((1 / n for n in (1, 0)), inverse, 4)]


async def test_one_at_a_time_begins_nothing_until_the_caller_asks_for_it():
    begun = []

    async def work(number):
        begun.append(number)

    async with aclosing(in_order(range(5), work, 1)) as results:
        await anext(results)
        await asyncio.sleep(0.01)
    assert begun == [0]


@pytest.mark.parametrize("concurrency", [1, 3, 50])
async def test_results_keep_their_order_within_the_limits(concurrency):
    dice, busy, given = random.Random(concurrency), set(), []

    async def work(number):
        busy.add(number)
        assert len(busy) <= concurrency and number - len(given) < LOOKAHEAD * concurrency
        for _ in range(dice.choice([0, 1, 5, 200])):
            await asyncio.sleep(0)
        busy.remove(number)
        return number

    async for number in in_order(range(200), work, concurrency):
        given.append(number)
    assert given == list(range(200))
