"""The control rules, against providers simulated on a clock that skips every wait."""

import asyncio
import random
import selectors
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from kingpost.core.errors import ProviderRefused
from kingpost.models.endpoint import Endpoint
from kingpost.models.limits.rates import MinuteLimiter


class SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task is waiting and nothing will wake one"
        self.now += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__(SkippingSelector())

    def time(self):
        return self._selector.now if self._selector else 0.0


def simulate(coroutine):
    random.seed(1)
    with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
        return runner.run(coroutine)


def now():
    return asyncio.get_running_loop().time()


class Status(Exception):
    def __init__(self, status, retry_after=None):
        headers = {"Retry-After": str(retry_after)} if retry_after else {}
        self.response = SimpleNamespace(status_code=status, headers=headers)


class Service:
    """Serves in about `latency` seconds whatever `refuse(service)` returns no error for."""

    def __init__(self, refuse, latency=0.2, trip=0.001):
        self.refuse, self.latency, self.trip = refuse, latency, trip
        self.open = self.accepted = 0
        self.arrivals, self.refusals = [], []

    async def __call__(self):
        await asyncio.sleep(self.trip / 2)
        self.arrivals.append(now())
        if error := self.refuse(self):
            self.refusals.append(now())
            await asyncio.sleep(self.trip / 2)
            raise error
        self.open += 1
        self.accepted += 1
        await asyncio.sleep(self.latency * random.uniform(0.98, 1.02))
        self.open -= 1
        await asyncio.sleep(self.trip / 2)

    @property
    def refused_share(self):
        return len(self.refusals) / len(self.arrivals)


def slots(capacity):
    return lambda service: service.open >= capacity(service) and Status(429, 1)


def bucket(rate, burst):
    state = SimpleNamespace(level=burst, at=0.0)

    def refuse(_):
        state.level, state.at = min(burst, state.level + (now() - state.at) * rate), now()
        if state.level < 1:
            return Status(429, 1)
        state.level -= 1
        return None

    return refuse


def window(requests, seconds):
    counts = {}

    def refuse(_):
        index = now() // seconds
        counts[index] = counts.get(index, 0) + 1
        return counts[index] > requests and Status(429, seconds - now() % seconds)

    return refuse


def model_endpoint(**settings):
    return Endpoint("The model", **{"attempts": 10, "persist": True, "settle": 0.004, **settings})


def batch(service, tasks=300, **settings):
    """Seconds that `tasks` tasks of three calls take when all start at once."""
    endpoint = model_endpoint(**settings)

    async def task():
        for _ in range(3):
            await endpoint.call(service, retry=True)

    async def run():
        await asyncio.gather(*(task() for _ in range(tasks)))
        return now()

    seconds = simulate(run())
    assert service.accepted == 3 * tasks
    return seconds


@pytest.mark.parametrize(("capacity", "tasks"), [(1, 1000), (4, 300), (20, 300), (200, 3000)])
def test_a_batch_uses_the_capacity_and_is_rarely_throttled(capacity, tasks):
    service = Service(slots(lambda _: capacity))
    assert 3 * tasks * 0.2 / capacity / batch(service, tasks) > 0.95
    assert service.refused_share < 0.02


def test_a_request_throttled_at_the_end_does_not_hold_up_the_batch():
    service = Service(lambda s: s.open >= 30 and Status(429, 20))
    endpoint = model_endpoint()

    async def run():
        await asyncio.gather(*(endpoint.call(service, retry=True) for _ in range(31)))
        return now()

    assert simulate(run()) < 1 and service.refusals


def test_a_request_that_is_unlucky_again_and_again_does_not_hold_up_the_batch():
    endpoint, healthy = model_endpoint(), Service(slots(lambda _: 10))
    unlucky = Service(lambda s: len(s.arrivals) <= 3 and Status(429, 20))

    async def run():
        services = [*[healthy] * 5, unlucky, *[healthy] * 100]
        await asyncio.gather(*(endpoint.call(service, retry=True) for service in services))
        return now()

    assert simulate(run()) < 10


def test_a_distant_provider_is_found_as_well():
    service = Service(slots(lambda _: 50), latency=3, trip=0.1)
    assert 3000 * 3.1 / 50 / batch(service, 1000, settle=0.05) > 0.95
    assert service.refused_share < 0.02


@pytest.mark.parametrize(("before", "after", "share"), [(20, 10, 0.95), (10, 40, 0.8)])
def test_the_limit_follows_a_capacity_that_changes(before, after, share):
    service = Service(slots(lambda s: before if s.accepted < 900 else after))
    assert 900 * 0.2 * (1 / before + 1 / after) / batch(service, 600) > share
    assert service.refused_share < 0.02


@pytest.mark.parametrize(
    ("rate", "burst", "latency", "share"),
    [
        (50, 50, 0.2, 0.85),
        (50, 50, 0.002, 0.85),
        (10, 100, 2, 0.85),
        (2, 2, 0.2, 0.85),
        (50, 5, 0.2, 0.7),  # With so small a burst, what a pause leaves unused is lost.
    ],
)
def test_a_provider_that_limits_rate_is_kept_busy(rate, burst, latency, share):
    service = Service(bucket(rate, burst), latency)
    assert (1800 - burst) / rate / batch(service, 600) > share
    assert service.refused_share < 0.12


@pytest.mark.parametrize(("requests", "seconds"), [(30, 1), (200, 10), (300, 60)])
def test_a_provider_that_counts_in_windows_is_kept_busy(requests, seconds):
    service = Service(window(requests, seconds))
    assert 1800 / requests * seconds / batch(service, 600) > 0.8
    # Nothing shows the limit until the first window is spent, with many requests under way.
    assert len([at for at in service.refusals if at > seconds]) < 0.05 * 1800


@pytest.mark.parametrize("share", [0.03, 0.2])
def test_random_throttling_does_not_grind_the_batch_to_a_halt(share):
    service = Service(lambda _: random.random() < share and Status(429, 1))
    assert batch(service) < 900 * 0.2 / 10


def test_random_server_errors_lose_nothing_and_barely_slow_the_batch():
    service = Service(lambda s: Status(500) if random.random() < 0.2 else slots(lambda _: 20)(s))
    assert batch(service) < 1.3 * 900 * 0.2 / 20


@pytest.mark.parametrize("error", [Status(503), ConnectionRefusedError()])
def test_an_outage_gets_a_probe_every_few_seconds_and_loses_nothing(error):
    service = Service(lambda s: error if 4 < now() < 64 else slots(lambda _: 20)(s))
    assert batch(service) < 60 + 9 + 5
    assert len([at for at in service.arrivals if 4 < at < 6]) < 40
    assert len([at for at in service.arrivals if 6 < at < 64]) <= 58 / 2.8


@pytest.mark.parametrize("error", [Status(503), Status(429), TimeoutError()])
def test_trouble_that_outlasts_patience_stops_everyone_at_once(error):
    endpoint, service = model_endpoint(patience=100), Service(lambda _: error)

    async def stopped_at():
        with pytest.raises(ProviderRefused, match="has served nothing for"):
            await endpoint.call(service, retry=True)
        return now()

    async def run():
        return await asyncio.gather(*(stopped_at() for _ in range(50)))

    times = simulate(run())
    assert 100 <= min(times) <= max(times) < 115


def test_a_server_that_queues_silently_is_sent_no_more_than_it_can_finish():
    endpoint, timeouts = model_endpoint(), []

    async def run():
        worker = asyncio.Lock()

        async def serve():
            try:
                async with asyncio.timeout(120), worker:
                    await asyncio.sleep(5)
            except TimeoutError:
                timeouts.append(now())
                raise

        await asyncio.gather(*(endpoint.call(serve, retry=True) for _ in range(200)))
        return now()

    assert simulate(run()) < 1.1 * 200 * 5
    assert max(timeouts) < 130


def test_a_lone_call_waits_out_retry_after_and_that_counts_as_waiting():
    service, waited = Service(lambda s: len(s.arrivals) == 1 and Status(429, 30)), []

    @contextmanager
    def waiting():
        started = now()
        yield
        waited.append(now() - started)

    simulate(model_endpoint().call(service, retry=True, waiting=waiting))
    assert 30 <= service.arrivals[1] - service.arrivals[0] < 32
    assert sum(waited) >= 30


def test_a_wait_longer_than_patience_stops_at_once():
    with pytest.raises(ProviderRefused, match="asks for a wait of 86400 s"):
        simulate(model_endpoint().call(Service(lambda _: Status(429, 86400)), retry=True))


def test_one_request_that_crashes_the_server_fails_alone():
    endpoint, healthy, crash = model_endpoint(), Service(lambda _: None), Status(500)

    async def steady():
        for _ in range(300):
            await endpoint.call(healthy, retry=True)

    async def run():
        bad = endpoint.call(Service(lambda _: crash), retry=True)
        return await asyncio.gather(bad, steady(), return_exceptions=True)

    assert simulate(run()) == [crash, None]


@pytest.mark.parametrize(
    ("error", "retry", "tries"),
    [
        (Status(500), True, 3),
        (TimeoutError(), True, 3),
        (Status(401), True, 1),
        (KeyError("order"), True, 1),
        (Status(500), False, 1),
        (Status(429), False, 1),
    ],
)
def test_a_tool_is_retried_only_when_that_is_allowed_and_may_help(error, retry, tries):
    service = Service(lambda _: error)
    with pytest.raises(type(error)):
        simulate(Endpoint("bank").call(service, retry=retry))
    assert len(service.arrivals) == tries


def test_bad_requests_do_not_open_the_breaker():
    endpoint, service = model_endpoint(), Service(lambda _: Status(400))

    async def run():
        for _ in range(30):
            with pytest.raises(Status):
                await endpoint.call(service, retry=True)

    simulate(run())
    assert not endpoint.breaker.open


def test_stated_requests_a_minute_are_kept_and_higher_priority_goes_first():
    endpoint, order = Endpoint("bank", limiter=MinuteLimiter(120, clock=now)), []

    async def run():
        async def note(number):
            order.append((number, now()))

        calls = [endpoint.call(lambda n=n: note(n), retry=False, priority=n) for n in range(10)]
        await asyncio.gather(*calls)

    simulate(run())
    assert order == [(9 - n, pytest.approx(n / 2)) for n in range(10)]


def test_stated_tokens_a_minute_are_kept_and_a_huge_request_still_goes():
    endpoint = Endpoint("model", limiter=MinuteLimiter(None, 1000, clock=now))
    service = Service(lambda _: None)

    async def run():
        sizes = [400, 400, 400, 5000, 10]
        await asyncio.gather(*(endpoint.call(service, retry=True, tokens=n) for n in sizes))

    simulate(run())
    assert [round(at) for at in service.arrivals] == [0, 0, 60, 120, 180]


@pytest.mark.parametrize("seed", range(10))
def test_cancelling_at_any_moment_leaks_no_slot(seed):
    chance = random.Random(seed)
    endpoint = model_endpoint(limiter=MinuteLimiter(6000, clock=now) if seed % 2 else None)
    service = Service(lambda _: chance.choice([None, None, None, Status(429), Status(500)]))

    async def run():
        async def call():
            await endpoint.call(service, retry=True)
            chance.choice(tasks).cancel()

        tasks = [asyncio.create_task(call()) for _ in range(100)]
        for task in tasks[::3]:
            asyncio.get_running_loop().call_later(chance.uniform(0, 2), task.cancel)
        await asyncio.wait(tasks)
        await endpoint.call(service, retry=True)

    simulate(run())
    assert [queue.open for queue in endpoint._queues.values()] == [0]
