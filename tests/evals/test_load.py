import asyncio
from dataclasses import replace

import pytest

from kingpost import KingpostError, Plan, Worker
from kingpost.evals import Sweep, sweep
from kingpost.evals.load import Level
from kingpost.evals.statistics import Estimate


def level(setting, throughput, success=1.0, p95=1.0):
    return Level(setting, throughput, Estimate(success, 0, 1, 100), 0.5, p95, 0, {}, {})


def test_the_best_concurrency_is_the_least_that_gives_the_throughput():
    levels = [
        level(1, 10),
        level(4, 39),
        level(16, 98, p95=3),
        level(64, 100),
        level(256, 200, 0.8),
    ]
    found = Sweep("team", "v", "suite", "concurrency", 100, levels)
    assert found.best.setting == 16
    assert replace(found, levels=levels[:3], target=2).best.setting == 4


def test_the_best_rate_is_the_highest_that_is_kept_up_with():
    found = Sweep("team", "v", "suite", "rate", 100, [level(5, 5), level(10, 9.8), level(15, 11)])
    assert found.best.setting == 10
    assert "No setting" in replace(found, levels=[level(15, 11)]).conclusion


async def test_a_sweep_holds_each_concurrency_and_names_the_bottleneck(shop):
    busy, peaks = [0], []

    async def quick(ctx):
        busy[0] += 1
        peaks.append(busy[0])

    async def narrow(ctx):
        await asyncio.sleep(0.1)
        await ctx.call("refund", order="AB7312000", cents=1)
        busy[0] -= 1

    workers = [
        Worker("quick", tags={"a"}, run=quick),
        Worker("narrow", tags={"b"}, tools=shop.tools, run=narrow, concurrency=1),
    ]
    team = shop.of(workers, plan=Plan.pipeline("a", "b"))
    found = await sweep(team, [{"input": "x"}], concurrency=[4, 1], runs=8)
    assert (max(peaks[:9]), len(peaks)) == (1, 17) and 1 < max(peaks) <= 4
    assert [(each.setting, each.success.hits) for each in found.levels] == [(1, 8), (4, 8)]
    assert found.bottleneck == "narrow" and shop.paid == []


async def test_arrivals_that_a_full_queue_turns_away_are_failures(shop):
    async def slow(ctx):
        await asyncio.sleep(0.2)

    team = shop.team(slow, max_running=1, max_queued=1)
    (found,) = (await sweep(team, [{"input": "x"}], rates=[100_000], runs=6)).levels
    assert found.refused > 0 and found.success.hits == 6 - found.refused


@pytest.mark.parametrize(
    "bad",
    [
        {"concurrency": [0]},
        {"concurrency": [9], "runs": 8},
        {"target": 0},
        {"rates": [float("nan")]},
        {"runs": 10**9},
    ],
)
async def test_a_senseless_sweep_is_refused(shop, bad):
    with pytest.raises(KingpostError):
        await sweep(shop.team(), shop.cases(1), **bad)
