import random

from kingpost import Plan, Step, Team, Worker
from kingpost.evals import Case, Suite, evaluate
from kingpost.evals.rollout import Rollout
from kingpost.server import diagrams
from kingpost.testing import ScriptedModel, call
from tests.server.serving import serving, shop, words
from tests.shop import ORDER, over_500, until


async def test_the_dashboard_counts_what_happened(site):
    for ticket in ({"cents": 1}, {"cents": 2}, {"do": "escalate"}, {"do": "fail"}, {}):
        await site.run(**ticket)
    await site.api.post("/workers/clerk/offline")
    for period in ("hour", "day", "week", "month"):
        shown = await words(site, f"/dashboard?period={period}")
        assert "Runs 5 0 running, 1 waiting Success 50.0% 2 done of 4 ended" in shown
        assert "Escalations 20.0% 1 handed to a person" in shown
        assert "clerk orders · No stand-in offline 5 0" in shown
        assert " now " in shown.partition("Runs Escalations")[2].partition("Runs:")[0]


async def test_waiting_runs_that_ask_for_a_person_are_at_most_all_of_the_runs(db, bank):
    async def work(ctx):
        if ctx.step.interim:
            return {"needs_human": True}
        return await ctx.call("refund", order_id=ORDER, cents=ctx.input["cents"])

    cashier = Worker("cashier", run=work, tools=[bank.refund(approval=over_500)])
    plan = Plan([Step("pay"), Step("hold", interim=True)])
    async with serving(Team([cashier], plan=plan, db=db)) as site:
        for cents in (1, 600, 700, 800):
            await site.run(cents=cents)
        assert "Escalations 75.0% 3 handed" in await words(site, "/dashboard")


async def test_a_long_letter_is_approved_as_text_and_not_as_json(site):
    await site.run(do="review", text="Dear Ana,\n" + "Thank you. " * 1000)
    assert "reply Dear Ana, Thank you." in (await words(site, "/")).partition("Approve")[0]


def test_the_picture_of_any_plan_joins_each_step_to_all_that_it_waits_for():
    chance = random.Random(8)
    for _ in range(50):
        steps = [
            {"id": f"s{n}", "after": [f"s{m}" for m in range(n) if chance.random() < 0.3]}
            for n in range(10)
        ]
        chance.shuffle(steps)
        behind, previous = {}, set()
        for column in diagrams.columns(steps):
            for node in column:
                assert set(node.sources) <= previous
                seen = set().union(*(behind[source] for source in node.sources))
                assert seen >= set(node.step["after"] if node.step else ())
                behind[node.key] = seen | ({node.step["id"]} if node.step else set())
            previous = {node.key for node in column}
        assert len(set().union(*behind.values())) == 10


async def test_an_approver_sees_characters_that_would_reorder_the_call(site):
    await site.run(order="A1\u202e23")
    assert r"order_id A1\u202e23 cents" in await words(site, "/")


async def test_evaluations_and_a_canary_are_compared(db, bank):
    candidate = shop(db, bank, version="2")
    rollout = Rollout(shop(db, bank), candidate, stage="canary", share=0.5)
    async with serving(rollout) as site:
        runs = [await site.run(f"r{n}", do="escalate") for n in range(12)]
        theirs = [run["id"] for run in runs if run["version"] == candidate.version]
        retried = await site.api.post(f"/api/runs/{theirs[0]}/retry?wait=60")
        assert retried.json()["version"] == candidate.version

        async def review():
            shown = await words(site, f"/evals/rollouts/{candidate.version}")
            return "Advice" in shown and shown

        assert f"Candidate's runs {len(theirs)} As a canary" in await until(review)
        suite = Suite(cases=[Case(id="small", input={"cents": 1}, expect={"status": "done"})])
        old, new = [await evaluate(team, suite) for team in (rollout.current, candidate)]
        listed = await words(site, "/evals")
        assert "50.0% share" in listed and new.id in listed
        assert "success 100.0%" in await words(site, f"/evals/{new.id}")
        compared = await words(site, f"/evals/compare?baseline={old.id}&candidate={new.id}")
        assert "No significant difference" in compared


async def test_a_candidate_that_alone_fails_its_gates_is_worse_and_its_runs_stay_as_they_were(site):
    def suite(do):
        case = Case(id="one", input={"cents": 1}, expect={"status": "done"})
        return Suite(cases=[case, Case(id=do, input={"do": do}, expect=case.expect)])

    old, new = [await evaluate(site.team, suite(do)) for do in ("none", "fail")]
    compared = await words(site, f"/evals/compare?baseline={old.id}&candidate={new.id}")
    assert ": worse" in compared and "Only the baseline passes its gates" in compared
    [failed] = new.failures
    before = await site.team.store.runs.load(failed.run)
    refused = await site.api.post(f"/api/runs/{failed.run}/retry")
    assert refused.status_code == 409 and "the record of one eval" in refused.text
    assert await site.team.store.runs.load(failed.run) == before


async def test_an_item_of_a_fan_out_is_approved_beside_its_own_evidence(db, bank):
    async def pay(ctx):
        return await ctx.call("refund", order_id="A1", cents=ctx.item["cents"])

    cashier = Worker("cashier", run=pay, tools=[bank.refund(approval=over_500)])
    team = Team([cashier], plan=Plan([Step("pay", each="input.orders")]), db=db)
    async with serving(team) as site:
        await site.run("r", orders=[{"cents": 100}] * 60 + [{"cents": 900, "why": "cracked"}])
        shown = await words(site, "/runs/r")
        assert "Item of pay[60] cents 900 why cracked" in shown and "waiting 60 of 61" in shown
        assert "pay[55] done" in await words(site, "/runs/r?page=2")


async def test_a_model_call_is_shown_with_what_it_saw_and_said_and_so_is_its_replay(db, bank):
    model = ScriptedModel([call("lookup_order", order_id=ORDER), "It was <b>delivered</b>."])
    team = Team([Worker("clerk", "Find the order.", tools=[bank.lookup()])], model=model, db=db)
    async with serving(team) as site:
        await site.run("r", text=f"Where is {ORDER}?")
        for id in ("r", (await team.replay("r")).id):
            shown = await words(site, f"/runs/{id}")
            assert "Find the order." in shown and "Asked for lookup_order" in shown
            assert "Said It was <b>delivered</b>." in shown
        assert "with no real writes" in shown
        assert "Tokens in each 1 h" in await words(site, "/dashboard")
