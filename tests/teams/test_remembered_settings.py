import asyncio

import pytest

from kingpost.cli import main
from kingpost.core.errors import Conflict
from kingpost.runtime.decisions import Decision, decide
from kingpost.teams import load_team
from kingpost.teams.studio import studio_graph

# The samples have an order of this number too, for less.
ORDERS = "order_id,customer,item,amount,status\nA10000000005,Aisha Khan,Piano,900,lost\n"
TICKET = {"customer": "Aisha Khan", "text": "The courier lost it. Please refund A10000000005."}


@pytest.fixture
async def approved(tmp_path, db, monkeypatch):
    """A team on a shop's own orders, and its run whose refund is approved and not yet made."""
    (tmp_path / "orders.csv").write_text(ORDERS)
    monkeypatch.setenv("KINGPOST_DB", str(db))
    async with load_team("desk", {"orders": str(tmp_path / "orders.csv")}) as team:
        run = await team.run(TICKET)
        await decide(team.services, run.approvals[0].id, Decision("approve", "ops"))
        yield team, run.id


async def test_studio_cannot_go_on_with_the_sample_orders(approved):
    team, id = approved
    with pytest.raises(Conflict, match="began with --set orders="):
        await studio_graph("desk").ainvoke({"run_id": id})
    assert (await team.get(id)).status == "running"


async def test_recover_goes_on_only_with_the_runs_own_orders(approved, tmp_path):
    team, id = approved
    await asyncio.to_thread(main, ["recover", "desk"])
    assert (await team.get(id)).status == "running"
    await asyncio.to_thread(main, ["recover", "desk", "--set", f"orders={tmp_path / 'orders.csv'}"])
    run = await team.get(id)
    assert (run.status, run.output["refunded"]) == ("done", 900)
