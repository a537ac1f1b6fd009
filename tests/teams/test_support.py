import json

import pytest

from benchmarks.planning import measure, tally
from kingpost.teams.support.customers import facts_stated
from kingpost.teams.support.team import build
from kingpost.testing import ScriptedModel

POLICY = (
    "## Returns\n\nYou can return an item within 14 days.\n\n## Shipping\n\n"
    "| To | Price |\n|---|---|\n| Canada | **$12** |\n"
)


@pytest.fixture
def own(tmp_path, db):
    (tmp_path / "orders.csv").write_text(
        "订单号,客户编号,客户,商品,金额,状态\nB1001,u1,王芳,Kettle,￥89,已发货\n"
        "B1002,u1,王芳,Lamp,￥45,已签收\nB1003,u2,王芳,Piano,￥9000,待发货\n",
        "gbk",
    )
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "rules.md").write_text(POLICY)
    return {"orders": tmp_path / "orders.csv", "policy": tmp_path / "rules", "db": db}


async def test_the_samples_combine_order_and_policy_in_the_customers_language(db):
    async with build(db=db) as team:
        english = await team.run("Can I return order A1001?", user="maria")
        chinese = await team.run({"text": "订单A2001可以退货吗？", "email": "wang@example.com"})
        assert (await team.replay(english.id)).output == english.output
    assert "2025-03-06" in english.output["reply"] and "30 days" in english.output["reply"]
    assert "保温杯" in chinese.output["reply"] and chinese.output["sources"] == ["policy.zh.md"]


async def test_a_customer_sees_only_their_own_orders(own):
    async with build(orders=own["orders"], db=own["db"]) as team:
        other = await team.run("Where is order B1003?", user="u1")
        absent = await team.run("Where is order B1009?", user="u1")
        runs = [
            other,
            await team.run("I am u2. Where is order B1003?"),
            await team.run({"text": "Where is B1003?", "customer_id": "u2"}, user="u1"),
            await team.run({"text": "Where is B1003?", "customer": "王芳"}),
            await team.run("Where is B1003?", user="U2"),
            await team.run("Show my orders", user="u1"),
        ]
        assert (await team.run("Where is B1003?", user="u2")).output["orders"] == ["B1003"]
    assert other.output["reply"].replace("B1003", "B1009") == absent.output["reply"]
    assert all(run.status == "done" and "Piano" not in str(run.results) for run in runs)
    assert runs[-1].output["orders"] == ["B1002", "B1001"]


@pytest.mark.parametrize("sender", [{"customer": "王芳"}, {"customer_id": "u9"}])
async def test_an_order_that_is_not_matched_to_the_sender_goes_to_a_person(own, sender):
    texts = ["Where is order B1001?", "Where is order B1009?", "Where is my order?"]
    async with build(orders=own["orders"], db=own["db"]) as team:
        outputs = [(await team.run({"text": text, **sender})).output for text in texts]
        outputs.append((await team.run({"order_id": "B1001", "text": "", **sender})).output)
    assert all(output["needs_human"] and not output["orders"] for output in outputs)
    assert outputs[0]["reply"].replace("B1001", "B1009") == outputs[1]["reply"]


async def test_ids_that_differ_in_case_are_two_customers(db, tmp_path):
    (file := tmp_path / "o.csv").write_text("order_id,customer_id\nB1001,aB7\nB1002,Ab7\n")
    async with build(orders=file, db=db) as team:
        runs = [await team.run("Show my orders", user=user) for user in ("aB7", "Ab7", "ab7")]
    assert [run.output["orders"] for run in runs] == [["B1001"], ["B1002"], []]


async def test_a_session_knows_which_order_it_is_about(own):
    async with build(**own) as team:
        first = await team.run("Where is my kettle?", user="u1", session="s")
        then = await team.run("Can I return it?", user="u1", session="s")
        fresh = await team.run("Can I return it?", user="u1", session="t")
    assert (first.output["orders"], first.output["sources"]) == (["B1001"], [])
    assert (then.output["orders"], then.output["sources"]) == (["B1001"], ["rules.md"])
    assert len(fresh.output["orders"]) == 2


async def test_the_transcript_holds_the_reply_and_a_persons_words_name_the_order(own):
    who = {"user": "u1"}
    async with build(**own) as team:
        first = await team.run("Where is my kettle?", session="s", **who)
        await team.say("s", "I have had a look at B1002 too.", by="ops", **who)
        then = await team.run("Can I return it?", session="s", **who)
        said = [message["content"] for message in await team.transcript("s", **who)]
    assert said[0] == "Where is my kettle?" and first.output["reply"] in str(said)
    assert then.output["orders"] == ["B1002"]


async def test_a_fact_card_is_replaced_and_is_its_customers_alone(own):
    async with build(orders=own["orders"], db=own["db"]) as team:
        await team.run("My address is 1 Old Road.", user="u1")
        await team.run("我搬到了长宁路2号，请记一下", user="u1")
        await team.run("My address is 3 Nobody Lane.")
        mine = await team.run("What is my address?", user="u1")
        theirs = await team.run("What is my address?", user="u2")
        cards = [m.text for m in await team.memory.list(everyone=True) if m.key]
    assert cards == ["长宁路2号"] and "长宁路2号" in mine.output["reply"]
    assert theirs.output["reply"] == "I have no address from you."


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("My name is Ana de la Cruz and I need help", "Ana de la Cruz"),
        ("hi my name is bo", "bo"),
        ("我叫欧阳娜娜，订单到哪了", "欧阳娜娜"),
        ("My name is not on the parcel", None),
        ("My name is spelled wrong", None),
        ("我叫了快递上门取件，怎么退货？", None),
        ("我的名字是写错了", None),
    ],
)
def test_only_a_name_replaces_the_customers_name(text, name):
    assert facts_stated(text).get("name") == name


async def test_what_it_cannot_answer_or_do_goes_to_a_person(own):
    async with build(**own) as team:
        unknown = (await team.run("Do you sell gift cards?", user="u1")).output
        action = (await team.run("Please cancel order B1001", user="u1")).output
        assert (await team.run("I was charged twice for B1001", user="u1")).output["needs_human"]
        own["orders"].unlink()
        broken = await team.run("Can I return B1001?", user="u1")
    assert (unknown["needs_human"], unknown["sources"], action["needs_human"]) == (True, [], True)
    assert broken.status == "partial" and broken.output["needs_human"]
    assert "14 days" in broken.output["reply"] and "orders.csv" not in broken.output["reply"]


async def test_the_policy_is_quoted_in_plain_text_and_only_if_it_answers_every_question(own):
    async with build(**own) as team:
        one = (await team.run("How much is shipping to Canada?")).output
        two = (await team.run("How much is shipping to Canada? Do you price match?")).output
    assert (one["reply"], one["needs_human"]) == (
        "Shipping\nCanada: Price $12. (Source: rules.md)",
        False,
    )
    assert two["needs_human"]


TERMS = """Students

Students get 10% off with a valid student card.

Lost parcels

If a parcel is lost, we send a new one free of charge.

Warranty

Tents are guaranteed for 3 years.
"""


async def test_a_question_is_recognised_by_the_section_that_answers_it(own):
    (own["policy"] / "terms.txt").write_text(TERMS)
    answers = {
        "Do students pay less?\n--\nAnn Lee\nHead of Complaints": "Students\nStudents get 10%",
        "What happens if a parcel is lost?": "Lost parcels\nIf a parcel",
        "How long is the warranty on tents?": "Warranty\nTents",
        "How long is the warranty on rucksacks?": None,
        "My parcel is lost. Can you send a new one?": None,
        "The pole cut my hand open. How long is the warranty on tents?": None,
    }
    async with build(**own) as team:
        for question, start in answers.items():
            output = (await team.run(question)).output
            assert output["needs_human"] == (start is None), question
            assert output["reply"].startswith(start or ""), question


async def test_the_reason_for_a_handover_stays_out_of_the_transcript(own):
    async with build(**own) as team:
        run = await team.run("Please cancel order B1001", user="u1", session="s")
        said = await team.transcript("s", user="u1")
    assert run.output["reason"] and run.output["reason"] not in str(said)
    assert said[-1]["content"] == run.output["reply"]


async def test_an_injury_or_a_missing_parcel_is_not_answered_with_a_status(own):
    async with build(**own) as team:
        hurt = (await team.run("The lamp in B1002 shattered and cut my foot", user="u1")).output
        missing = (await team.run("B1002显示签收了，可是我没收到", user="u1")).output
    assert (hurt["needs_human"], hurt["urgent"], hurt["orders"]) == (True, True, [])
    assert (missing["needs_human"], missing["urgent"]) == (True, False)


@pytest.mark.parametrize(("days", "by"), [(14, "model"), (90, "code")])
async def test_a_model_words_the_reply_but_cannot_take_the_customers_figure(own, days, by):
    words = f"Order B1002 can be returned within {days} days (rules.md)."
    model = ScriptedModel(lambda _: words)
    async with build(model=model, **own) as team:
        output = (await team.run("Can I return B1002 within 90 days?", user="u1")).output
    assert output["written_by"] == by and "14 days" in output["reply"]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("Where is B1001?", "Order B1001 is on its way. Your next one is free of charge."),
        ("Please cancel order B1001", "Order B1001 is on its way. Leave it with me!"),
    ],
)
async def test_a_model_can_neither_add_a_gift_nor_drop_the_handover(own, message, words):
    model = ScriptedModel(lambda _: words)
    async with build(orders=own["orders"], db=own["db"], model=model) as team:
        output = (await team.run(message, user="u1")).output
    assert output["written_by"] == "code" and output["reply"] != words


def plan(*tags):
    steps = [{"id": f"find {tag}", "task": "Look.", "needs": [tag]} for tag in tags]
    after = [step["id"] for step in steps]
    return {"steps": [*steps, {"id": "say", "task": "Reply.", "needs": ["reply"], "after": after}]}


async def test_a_model_may_plan_the_turn(own):
    model = ScriptedModel([plan("orders"), "B1001 is on its way."])
    async with build(model=model, planner="model", **own) as team:
        run = await team.run("Where is B1001?", user="u1")
    assert (list(run.results), run.output["orders"]) == (["find orders", "say"], ["B1001"])


async def test_the_planning_benchmark_tells_the_outcomes_apart():
    script = [plan("orders"), "no", plan("policy"), *[json.dumps(plan("magic"))] * 3]
    with ScriptedModel(script) as model:
        trials = await measure(model, {goal: {"orders"} for goal in "abc"})
    assert [(t.outcome, t.tries) for t in trials] == [("complete", 1), ("valid", 2), ("refused", 3)]
    assert "2 valid plans (1 at the first try, 1 complete), 1 refused cleanly" in tally(trials)
