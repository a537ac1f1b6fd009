"""One team's gateway, as event loops and threads share it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from kingpost import Team, Worker
from kingpost.models.endpoint import Endpoint
from kingpost.models.model import Model
from tests.provider import Provider, error

pytestmark = pytest.mark.usefixtures("quick_backoff")


def team_of(model, db):
    return Team([Worker("clerk", "Answer.")], model=model, db=db)


def test_threads_share_a_team_and_no_request_is_cut_off_or_repeated(db):
    with Provider(lambda _: "Hello.", latency=0.05) as provider, ThreadPoolExecutor(4) as threads:
        team = team_of(Model("m", provider.url), db)
        runs = list(threads.map(team.run_sync, ["Greet me."] * 24))
    assert [(run.status, run.output) for run in runs] == [("done", "Hello.")] * 24
    assert len(provider.requests) == 24


def test_a_model_that_is_back_serves_again_though_each_run_has_its_own_loop():
    endpoint, up = Endpoint("The bank"), False

    async def ask():
        if not up:
            raise ConnectionError
        return 1

    async def outage():
        await asyncio.gather(
            *(endpoint.call(ask, retry=False) for _ in range(5)), return_exceptions=True
        )

    asyncio.run(outage())
    assert endpoint.breaker.open
    up = True
    assert asyncio.run(endpoint.call(ask, retry=False)) == 1
    assert not endpoint.breaker.open


def test_an_outage_is_noticed_across_runs_that_each_have_their_own_loop(db):
    with Provider(error(503)) as down, Provider(lambda _: "Hello.") as spare:
        team = team_of(Model("m", down.url, fallback=Model("spare", spare.url)), db)
        assert [team.run_sync("Greet me.").output for _ in range(2)] == ["Hello."] * 2
    assert len(down.requests) == 5


async def test_a_price_may_be_a_list(serve, db):
    _, model = await serve(["Hello."], price=[2, 8])
    async with team_of(model, db) as team:
        assert (await team.run("Greet me.")).usage.cost > 0
