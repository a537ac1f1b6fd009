from tests.cluster.test_temporal import cluster as cluster
from tests.runtime.notifying.test_courier import flaky, share_the_outbox
from tests.runtime.test_decisions import race_to_sign
from tests.shop import ORDER, paying, until


async def test_in_a_race_only_what_two_people_saw_is_paid(url, bank):
    await race_to_sign(url, bank, seed=2)


async def test_processes_that_share_the_outbox_send_each_request_once(url, bank):
    await share_the_outbox(url, bank)


async def test_workers_notify_and_wait_for_two_approvers(cluster, bank):
    heard, refund = [], bank.refund(approvers=2, group="finance")
    team = await cluster.staffed(paying(), refund, on_approval=flaky(1, heard))
    (ask,) = (await team.run("x")).approvals
    await until(lambda: heard == [ask])
    run = await team.approve(ask.id, "ann", {"cents": 7}, groups=["finance"])
    assert (run.status, run.approvals[0].signed) == ("waiting", ("ann",))
    assert (await team.approve(ask.id, "bob", groups=["finance"])).status == "done"
    assert bank.refunds == [(ORDER, 7)]
    assert (await team.cancel((await team.run("x")).id, "ann")).reason == "Cancelled by ann."
