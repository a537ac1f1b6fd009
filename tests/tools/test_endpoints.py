"""A tool's `endpoint`, through a team."""

import asyncio

import pytest

from kingpost import Plan, Step, Team, Worker, tool
from kingpost.models.endpoint import Endpoint


class Busy(Exception):
    status_code = 429

    def __init__(self):
        self.headers = {"retry-after-ms": "5"}


def calling(used, db):
    async def run(ctx):
        return await ctx.call(used, number=ctx.input["number"])

    worker = Worker("teller", tags={"bank"}, tools=[used], run=run)
    return Team([worker], plan=Plan([Step("call", needs={"bank"})]), db=db)


@pytest.mark.parametrize("kind", [{"risk": "read"}, {"risk": "write", "idempotent": True}])
async def test_a_service_that_throttles_delays_tools_and_fails_none(db, kind):
    served, open_now, refusals = [], set(), iter(range(12))

    @tool(**kind, endpoint=Endpoint("The bank"))
    async def post(number: int) -> int:
        """Ask the bank."""
        if len(open_now) >= 3 or (number == 0 and next(refusals, None) is not None):
            raise Busy
        open_now.add(number)
        await asyncio.sleep(0.05)
        open_now.remove(number)
        served.append(number)
        return number

    async with calling(post, db) as team:
        runs = [run async for run in team.batch([{"number": n} for n in range(30)])]
    assert [run.output for run in runs] == sorted(served) == list(range(30))


async def test_a_write_that_its_endpoint_never_starts_is_not_in_doubt(db):
    class Broken:
        async def take(self, tokens):
            raise ConnectionError("The limiter is down.")

    made = []

    @tool(risk="write", endpoint=Endpoint("The bank", limiter=Broken()))
    def post(number: int) -> None:
        """Ask the bank."""
        made.append(number)

    async with calling(post, db) as team:
        run = await team.run({"number": 1})
    assert (made, run.approvals, run.effects) == ([], [], [])
    assert run.status in ("failed", "escalated") and "limiter is down" in run.reason


async def test_a_write_that_is_cancelled_in_the_queue_is_never_made(db):
    queued, allowed, made = asyncio.Event(), asyncio.Event(), []

    class Slow:
        async def take(self, tokens):
            queued.set()
            await allowed.wait()
            return 0

    @tool(risk="write", endpoint=Endpoint("The bank", limiter=Slow()))
    def post(number: int) -> None:
        """Ask the bank."""
        made.append(number)

    async with calling(post, db) as team:
        running = asyncio.create_task(team.run({"number": 1}, id="r"))
        await queued.wait()
        cancelling = asyncio.create_task(team.cancel("r"))
        await asyncio.wait([cancelling], timeout=2)
        allowed.set()
        await cancelling
        run = await running
    assert (run.status, made, run.approvals) == ("cancelled", [], [])


async def test_a_write_still_queued_when_its_run_stops_is_not_in_doubt(db, monkeypatch):
    monkeypatch.setattr("kingpost.runtime.attempt.GRACE", 0.01)
    queued = asyncio.Event()

    class Spent:
        async def take(self, tokens):
            queued.set()
            return 60

    @tool(risk="write", endpoint=Endpoint("The bank", limiter=Spent()))
    def post(number: int) -> None:
        """Ask the bank."""

    async with calling(post, db) as team:
        running = asyncio.create_task(team.run({"number": 1}, id="r"))
        await queued.wait()
        await team.cancel("r")
        assert (await running).reason == "Cancelled."
