"""Load tests: a suite's cases at each of several concurrencies, or rates of arrival."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, Literal

from kingpost.control.batching import in_order
from kingpost.core.errors import KingpostError, QueueFull
from kingpost.evals import statistics
from kingpost.evals.cases import Case, Suite, SuiteLike, as_suite
from kingpost.evals.measures import one
from kingpost.evals.running import score_run, warm_up
from kingpost.evals.statistics import Estimate
from kingpost.team import Team

MAX_RUNS = 100_000
MAX_LEVELS = 50
CONCURRENCIES = (1, 4, 16, 64, 256)


@dataclass(frozen=True, slots=True)
class Level:
    """The results at one setting. `throughput` is runs a second, and `refused` counts the runs
    that a full queue turned away. `working` and `queued` are each worker's seconds for one run."""

    setting: float
    throughput: float
    success: Estimate
    p50: float
    p95: float
    refused: int
    working: dict[str, float]
    queued: dict[str, float]


@dataclass(frozen=True, slots=True)
class Sweep:
    """`target` is the 95th percentile of latency, in seconds, that a setting has to keep."""

    team: str
    version: str
    suite: str
    varied: Literal["concurrency", "rate"]
    runs: int
    levels: Sequence[Level]
    target: float | None = None

    @property
    def best(self) -> Level | None:
        """Of the settings that cost no success and keep the target: the least concurrency within
        5% of the top throughput, or the highest rate that the team keeps up with."""
        top = max(level.success.value for level in self.levels)
        sound = [
            level
            for level in self.levels
            if level.success.value >= top - 0.01
            and level.success.value
            and not level.refused
            and level.p95 <= (self.target or level.p95)
        ]
        if self.varied == "rate":
            return next((lv for lv in reversed(sound) if lv.throughput >= 0.9 * lv.setting), None)
        most = max((level.throughput for level in sound), default=0)
        return next((level for level in sound if level.throughput >= 0.95 * most), None)

    @property
    def bottleneck(self) -> str | None:
        """The worker at which runs spend the most time, under the heaviest load."""
        last = self.levels[-1]
        return max(last.working, key=lambda w: last.working[w] + last.queued[w], default=None)

    @property
    def conclusion(self) -> str:
        best, last, worker = self.best, self.levels[-1], self.bottleneck
        if best is None:
            text = "No setting both succeeds and keeps up. Try lower ones."
        else:
            text = (
                f"The best {self.varied} is {best.setting:g}: {best.throughput:.3g} runs a second, "
                f"95% of them within {best.p95:.3g} s."
            )
        if worker is None:
            return text
        return (
            f"{text} The bottleneck is {worker}: at {last.setting:g}, a run spends "
            f"{last.working[worker]:.3g} s in it and {last.queued[worker]:.3g} s waiting for it."
        )


@dataclass(frozen=True, slots=True)
class _Served:
    case: Case
    run: str | None
    arrived: float
    ended: float


async def sweep(
    team: Team,
    suite: SuiteLike,
    *,
    concurrency: Sequence[int] = (),
    rates: Sequence[float] = (),
    runs: int = 1000,
    target: float | None = None,
    seed: int = 0,
    on_level: Callable[[Level], object] | None = None,
) -> Sweep:
    """Make `runs` runs of the suite's cases at each concurrency, or at each rate a second."""
    usual = [clients for clients in CONCURRENCIES if clients <= runs]
    cases, settings = as_suite(suite), sorted({*rates} or {*concurrency} or usual)
    if concurrency and rates:
        raise KingpostError("Sweep the concurrency or the rate, not both.")
    least = 1e-3 if rates else 1
    if len(settings) > MAX_LEVELS or not all(least <= value <= 1e6 for value in settings):
        raise KingpostError(f"Sweep up to {MAX_LEVELS} settings, each from {least:g} to a million.")
    if not 2 <= runs <= MAX_RUNS:
        raise KingpostError(
            f"A load test makes 2 to {MAX_RUNS:,} runs at each setting, not {runs}."
        )
    if (most := max(concurrency, default=0)) > runs:
        raise KingpostError(f"{runs:,} runs cannot show a concurrency of {most:,}. Make more runs.")
    if target is not None and not target > 0:
        raise KingpostError(f"The latency to keep is in seconds, above 0, not {target:g}.")
    cases.check_against(team)
    shuffled = random.Random(seed).sample(cases.cases, len(cases.cases))
    batch = list(islice(cycle(shuffled), runs))

    async def serve(case: Case, arrived: float | None = None) -> _Served:
        arrived = arrived or time.monotonic()
        try:
            id: str | None = (await team.driver.run(case.task(cases.approvals))).id
        except QueueFull:
            id = None
        return _Served(case, id, arrived, time.monotonic())

    await warm_up(team)
    await _level(team, cases, 1, [await serve(batch[0])], 1.0)
    levels = []
    for setting in settings:
        if rates:
            served = await _arriving(batch, serve, setting, seed)
            ends = sorted(each.ended for each in served)
            # The first run's latency is not time in which the team fell behind.
            seconds = (ends[-1] - ends[0]) * runs / (runs - 1)
        else:
            served = await _at_once(batch, serve, int(setting))
            seconds = max(each.ended for each in served) - min(each.arrived for each in served)
        levels.append(await _level(team, cases, setting, served, seconds))
        if on_level:
            on_level(levels[-1])
    varied: Any = "rate" if rates else "concurrency"
    return Sweep(team.name, team.version, cases.name, varied, runs, levels, target)


async def _at_once(batch: Sequence[Case], serve: Any, clients: int) -> list[_Served]:
    left = iter(batch)

    async def client(_: int) -> list[_Served]:
        return [await serve(case) for case in left]

    return [each async for served in in_order(range(clients), client, clients) for each in served]


async def _arriving(batch: Sequence[Case], serve: Any, rate: float, seed: int) -> list[_Served]:
    """Random arrivals that do not wait for earlier runs. Latency counts from when each was due,
    so a stalled process cannot hide its backlog."""
    chance, span, start = random.Random(seed), (len(batch) - 1) / rate, time.monotonic()
    offsets = sorted([0, span, *(chance.uniform(0, span) for _ in batch[2:])])

    async def due() -> Any:
        for case, offset in zip(batch, offsets, strict=True):
            await asyncio.sleep(start + offset - time.monotonic())
            yield case, start + offset

    return [each async for each in in_order(due(), lambda pair: serve(*pair), len(batch))]


async def _level(
    team: Team, suite: Suite, setting: float, served: Sequence[_Served], seconds: float
) -> Level:
    """Score a level's runs. This comes after them, so that scoring is no part of the load."""
    passed = []
    working, queued = defaultdict[str, float](float), defaultdict[str, float](float)
    latencies = [each.ended - each.arrived for each in served if each.run]
    for each in served:
        if each.run is None:
            passed.append(one(False))
            continue
        result, measures = await score_run(team, suite, each.case, each.run, facts=False)
        passed.append(result.values["success"])
        for attempt in measures.attempts:
            working[attempt.worker] += attempt.seconds / len(latencies)
            queued[attempt.worker] += attempt.queued / len(latencies)
    p50, p95 = (statistics.percentile(latencies or [0], share).value for share in (0.5, 0.95))
    return Level(
        setting,
        len(latencies) / max(seconds, 1e-6),
        statistics.rate(passed),
        p50,
        p95,
        len(served) - len(latencies),
        dict(working),
        dict(queued),
    )
