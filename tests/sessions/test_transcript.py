import time
from dataclasses import replace
from itertools import pairwise

import pytest

from kingpost import Plan, Step, Worker, tool
from kingpost.core.chat import Reply
from kingpost.core.jsonish import dumps
from kingpost.models.tokens import count_messages
from kingpost.testing import call
from tests.shop import ORDER

LOOK = call("lookup_order", order_id=ORDER)
PAY = call("refund", order_id=ORDER, cents=1200)
PAID = f"I have refunded $12.00 for order {ORDER}."


async def test_yes_pays_what_was_looked_up_a_turn_ago_and_a_true_confirmation_passes(chat, bank):
    team = chat([LOOK, "It cost $12.00. Refund it?", PAY, PAID, "Yes, I have refunded it."])
    for text in (f"My order {ORDER} broke.", "yes", "Did that go through?"):
        assert (run := await team.tell(text)).status == "done"
    assert bank.refunds == [(ORDER, 1200)]
    roles = [m["role"][0] for m in await team.transcript("s", user="ana")]
    assert "".join(roles) == "uata" + "uata" + "ua"
    assert await team.transcript("s", user="bo") == await team.transcript("s") == []
    assert (await team.replay(run.id)).output == run.output


async def test_an_earlier_refund_does_not_back_a_claim_about_the_next_order(chat):
    lie = "I have refunded it."
    team = chat([LOOK, PAY, PAID, "Shall I?", lie, lie])
    await team.tell(f"Refund {ORDER}")
    await team.tell("And ORD777777")
    assert (await team.tell("yes")).status == "escalated"
    assert lie not in await team.said()


async def test_a_later_turn_pays_neither_again_nor_another_amount_unasked(chat, bank):
    half = call("refund", order_id=ORDER, cents=600)
    team = chat([LOOK, PAY, PAID, PAY, PAID, half], refund={"stated": ["cents"]})
    await team.tell(f"Refund {ORDER}")
    assert (await team.tell("Do it again")).status == "done"
    (ask,) = (await team.tell("And $6.00 more")).approvals
    assert "earlier turn" in ask.reason and bank.refunds == [(ORDER, 1200)]


async def test_a_write_with_no_amount_may_be_changed_and_changed_back_in_later_turns(chat):
    moves = []

    @tool(risk="write")
    def set_city(order_id: str, city: str) -> str:
        """Change where an order goes."""
        moves.append(city)
        return "ok"

    cities = ["Leeds", "York", "Leeds"]
    team = chat(
        [r for c in cities for r in (call("set_city", order_id=ORDER, city=c), "OK.")], set_city
    )
    for city in cities:
        assert (await team.tell(f"Send {ORDER} to {city}")).status == "done"
    assert moves == cities


async def test_a_write_that_was_undone_is_no_repeat_and_backs_no_claim(chat, bank):
    team = chat([LOOK, PAY, PAID, PAID, PAY, PAID], refund={"undo": bank.undo})
    await team.undo((await team.tell(f"Refund {ORDER}")).id, by="ops")
    run = await team.tell("Refund it after all")
    assert run.status == "done", run.approvals
    assert len(bank.refunds) == 2 and "Undone" in dumps(team.requests[3].messages)


async def test_each_prompt_starts_with_the_last_and_keeps_the_providers_fields(chat):
    thought = Reply(calls=[replace(LOOK, id="c1")], extra={"reasoning_content": "opaque"})
    team = chat(["Hello.", thought, "It is delivered.", "Welcome.", "Bye."])
    await team.memory.remember("Prefers email.", "ana", id="contact")
    for text in ("Hi", f"Where is {ORDER}?", "Thanks"):
        run = await team.tell(text)
    for old, new in pairwise(request.messages for request in team.requests):
        assert new[: len(old)] == old
    assert (
        dumps(team.requests[-1].messages).count(
            f"{time.strftime('%Y-%m-%d', time.gmtime())}: Prefers"
        )
        == 1
    )
    (asked,) = [e for e in await team.store.runs.events(run.id) if e.kind == "model"]
    assert "opaque" in dumps(asked.messages[4])
    assert "opaque" not in dumps(await team.transcript("s", "ana"))
    await team.memory.forget("contact", "ana")
    await team.tell("Bye")
    assert "Prefers" not in dumps(team.requests[-1].messages)


async def test_a_worker_is_not_shown_the_results_of_tools_that_it_lacks(chat, bank):
    workers = [
        Worker("clerk", tags={"orders"}, tools=[bank.lookup()]),
        Worker("host", tags={"talk"}),
    ]
    team = chat([LOOK, "I found it.", "It cost $12.00.", "Hello."], workers=workers)
    await team.tell(f"Find {ORDER}", needs={"orders"})
    assert (await team.tell("How much?", needs={"talk"})).output == "Hello."
    shown = dumps(team.requests[2].messages)
    assert "I found it." in shown and "1200" not in shown


async def test_the_calls_of_a_worker_in_code_are_in_the_transcript(chat, bank):
    async def look(ctx):
        return (await ctx.call("lookup_order", order_id=ORDER))["status"]

    team = chat([], workers=[Worker("clerk", run=look, tools=[bank.lookup()])])
    await team.tell("Where is it?")
    _, asked, result, answer = await team.transcript("s", "ana")
    assert asked["tool_calls"][0]["id"] == result["tool_call_id"] and "1200" in result["content"]
    assert answer["content"] == "delivered"


async def test_what_a_folded_turn_established_stays_checkable_and_is_not_paid_twice(chat, bank):
    small_talk = ["好的。"] * 6
    script = [LOOK, "Found.", *small_talk, PAY, PAID, *small_talk, PAY, PAID]
    team = chat(script, memory={"window_tokens": 400})
    for text in (f"I am allergic to peanuts. Look at {ORDER}", "Refund it"):
        assert (await team.tell(text)).status == "done"
        for _ in small_talk:
            await team.tell("今天天气很好，" * 10)
    assert (await team.tell("Refund it. What am I allergic to?")).status == "done"
    assert bank.refunds == [(ORDER, 1200)]
    prompt = team.requests[-2].messages
    assert count_messages(prompt) < 700 and "peanuts" in prompt[-1]["content"]
    assert len(await team.said()) == 30


async def test_the_specialist_keeps_the_conversation_until_it_hands_back(chat):
    workers = [Worker("sales", tags={"sales"}), Worker("billing", tags={"billing"})]
    plan = {"steps": [{"id": "a", "task": "Help.", "needs": ["sales"]}]}
    back = call("hand_back", needs=["billing"], reason="It is about a bill.")
    team = chat([plan, "One.", "Two.", back, "Three.", "Four."], workers=workers)
    runs = [await team.tell(text) for text in ("Hi", "More", "My bill?", "And?")]
    assert [m.worker for run in runs for m in run.messages.values()] == ["sales"] * 2 + [
        "billing"
    ] * 2
    assert "billing" in team.requests[2].messages[0]["content"]
    assert (await team.replay(runs[2].id)).output == "Three."


@pytest.mark.parametrize("how", ["forget_user", "forget_session", "prune", "idle"])
async def test_an_erased_session_leaves_no_words(chat, db, how):
    team = chat(["Noted.", "Hello."])
    await team.say("s", "We are listening.", by="ops", user="ana")
    await team.tell("My door code is 7731")
    await {
        "forget_user": lambda: team.forget_user("ana"),
        "forget_session": lambda: team.memory.forget_session("s", "ana"),
        "prune": lambda: team.prune(0),
        "idle": lambda: team.memory.prune(idle_sessions=1e-6),
    }[how]()
    with team.store.database.connection() as conn:
        assert (
            conn.exec_driver_sql("SELECT id FROM sessions UNION SELECT run FROM turns").all() == []
        )
    await team.tell("Hi")
    assert await team.said() == ["Hi", "Hello."]


async def test_a_worker_in_code_recalls_the_latest_turns_and_dated_memories(chat):
    async def recall(ctx):
        return await ctx.recall("tea") if ctx.input == "?" else "ok"

    team = chat([], workers=[Worker("clerk", run=recall)], plan=Plan([Step("only")]))
    await team.memory.remember("Likes tea.", "ana")
    await team.tell("Hi")
    told = (await team.tell("?")).output
    assert told["turns"] == [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "ok"},
    ]
    assert (told["memories"], len(told["dates"])) == (["Likes tea."], 1)


async def test_a_call_spelt_out_in_an_answer_is_not_said_to_the_user(chat):
    spelt = dumps({"name": "lookup_order", "arguments": {"order_id": ORDER}})
    team = chat([f"{spelt}\n(This will find it.)", LOOK, "It is delivered."])
    await team.tell(f"Where is {ORDER}?")
    assert (await team.said())[1:] == ["It is delivered."]
    assert team.requests[1].force == ("lookup_order",)
