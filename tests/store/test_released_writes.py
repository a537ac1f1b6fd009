import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from tests.store import released_writes


@pytest.fixture
def go_on(db):
    shutil.copy(Path(released_writes.__file__).with_name("format-1-writes.sqlite"), db)

    async def approve(name, **edit):
        team = released_writes.team(db, paid := [], name)
        (ask,) = await team.approvals()
        return team, await team.approve(ask.id, by="ops", **edit), paid

    return approve


async def test_a_run_that_waits_after_a_first_write_makes_only_the_second(go_on):
    team, run, paid = await go_on("second")
    assert (run.status, paid) == ("done", [("B2", 900, 200)])
    assert (await team.replay(run.id)).status == "done"
    await team.undo(run.id, by="ops")
    assert paid[1:] == [("undone", "B2", 200), ("undone", "second", 150)]


async def test_an_old_request_can_be_edited(go_on):
    _, run, paid = await go_on("edited", args={"money": {"amount": "600.10", "memo": None}})
    assert (run.status, paid) == ("done", [("B2", Decimal("600.10"), 200)])


async def test_a_write_that_broke_off_is_now_a_doubt(go_on):
    team, run, paid = await go_on("broken")
    assert ([ask.kind for ask in run.approvals], paid) == (["doubt"], [])
    run = await team.answer(run.approvals[0].id, True, by="ops")
    assert (run.status, paid) == ("done", [("B2", 900, 200)])


async def test_a_models_approved_call_is_made(go_on):
    _, run, paid = await go_on("model")
    assert (run.status, paid) == ("done", [("A1002", 666, 0)])


async def test_a_list_that_has_moved_pays_nobody_twice_and_says_who_was_not_paid(go_on):
    _, run, paid = await go_on("moved")
    assert (run.status, paid) == ("partial", []) and 'order_id="A"' in run.reason


@pytest.mark.parametrize("name", ["second", "edited", "model"])
async def test_a_run_makes_the_same_payments_under_changed_code(tmp_path, name):
    async def payments(changed):
        db = shutil.copy(
            Path(__file__).with_name("format-1-writes.sqlite"), tmp_path / f"{changed}"
        )
        team = released_writes.team(db, paid := [], name, changed=changed)
        (ask,) = await team.approvals()
        run = await team.approve(ask.id, by="ops")
        return run.status, paid

    assert await payments(True) == await payments(False)
