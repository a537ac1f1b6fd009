import asyncio
from pathlib import Path

import pytest

from kingpost import Worker, tool
from kingpost.core.errors import Conflict
from kingpost.core.jsonish import dumps
from kingpost.events import Tokens, Withdrawn
from kingpost.testing import call
from kingpost.tools.builtin import ask_user
from tests.sessions.test_transcript import LOOK, PAID, PAY
from tests.sessions.test_turns import held
from tests.shop import ORDER, over_500, paying, solo, until

ASK = call("ask_user", question="Which order?")
REFUND = f"Refund {ORDER}"


async def never(messages):
    await asyncio.Future()


async def test_please_wait_is_steered_to_the_call_or_goes_to_a_person(chat, bank):
    team = chat([LOOK, "好的，请稍候。", "正在处理中。", LOOK, "马上为您办理。", PAY, PAID])
    assert ((await team.tell(REFUND)).status, bank.refunds) == ("escalated", [])
    assert (await team.tell("确认")).output == PAID and bank.refunds == [(ORDER, 1200)]


async def test_a_turn_that_runs_its_own_session_is_refused_at_once(chat):
    async def clerk(ctx):
        if ctx.input != "outer":
            return ctx.input
        with pytest.raises(Conflict, match="submit"):
            await team.tell("inner")
        with pytest.raises(Conflict, match="submit"):
            [e async for e in team.stream("inner", user="ana", session="s", busy="interrupt")]
        await team.run("elsewhere", user="bo", session="s")
        return (await team.submit("later", user="ana", session="s")).id

    team = chat([], workers=[Worker("clerk", run=clerk)])
    later = (await team.tell("outer")).output
    await team.wait(later)
    assert await team.said() == ["outer", later, "later", "later"]


@pytest.mark.parametrize("how", ["cancel", "interrupt", "take_over", "crash"])
async def test_a_write_of_a_turn_that_was_cut_short_is_known_and_not_made_again(chat, bank, how):
    team = chat([LOOK, PAY, never, PAY, PAID])
    first = await team.submit(REFUND, user="ana", session="s")
    await until(lambda: len(team.requests) == 3)
    if how == "cancel":
        await team.cancel(first.id)
    elif how == "take_over":
        await team.take_over("s", by="lee", user="ana")
        await team.release("s", user="ana")
    elif how == "crash":
        await team.aclose()
        team = chat([PAID, PAY, PAID])
    run = await team.tell("Did that go through?", busy=how if how == "interrupt" else "queue")
    assert (run.output, bank.refunds) == (PAID, [(ORDER, 1200)])
    assert "refunded" in dumps(team.requests[-2].messages[1:])
    assert (await team.replay(run.id)).output == PAID


async def test_retrying_an_old_turn_does_not_repeat_what_a_later_one_paid(chat, bank):
    team = chat([LOOK, PAID, PAID, LOOK, PAY, PAID, LOOK, PAY, PAID])
    first = await team.tell(REFUND)
    assert first.status == "escalated"
    await team.tell("Please, " + REFUND)
    await team.retry(first.id)
    assert bank.refunds == [(ORDER, 1200)]


async def test_a_write_cut_off_in_flight_is_not_made_again_by_the_next_message(chat, bank):
    gate = asyncio.Event()
    team = chat([LOOK, PAY, LOOK, PAY, "I cannot tell yet."], refund={"then": gate.wait})
    await team.submit(REFUND, user="ana", session="s")
    await until(lambda: bank.refunds)
    second = asyncio.create_task(team.tell("Hurry", busy="interrupt"))
    await asyncio.wait([second], timeout=0.3)
    gate.set()
    await second
    assert bank.refunds == [(ORDER, 1200)]


async def test_two_users_with_one_session_name_share_nothing(chat, bank):
    team = chat([LOOK, PAY, PAID, ASK, PAID, PAID], ask_user)
    await team.tell(REFUND)
    asked = await team.tell("And another")
    await team.take_over("s", by="lee", user="cy")
    run = await team.run("Did that go through?", user="bo", session="s")
    assert run.status == "escalated" and ORDER not in dumps(team.requests[4].messages)
    assert (await team.get(asked.id)).status == "waiting"


@pytest.mark.parametrize("busy", ["queue", "interrupt", "reject"])
async def test_a_waiting_question_takes_its_answer_whatever_busy_is(chat, busy):
    team = chat([ASK, "Thanks."], ask_user)
    first = await team.tell("Help")
    run = await team.tell(ORDER, busy=busy)
    assert (run.id, run.output) == (first.id, "Thanks.")


async def test_a_message_after_a_cancelled_question_is_a_new_turn(chat):
    team = chat([ASK, "Hello."], ask_user)
    first = await team.tell("Help")
    await team.cancel(first.id)
    run = await team.tell("Hi")
    assert run.id != first.id and run.output == "Hello."


async def test_the_team_is_silent_in_queued_turns_once_a_person_takes_over(chat):
    started = []
    team = chat(held(asyncio.Event(), started))
    runs = [await team.submit(text, user="ana", session="s") for text in ("slow", "queued")]
    await until(lambda: started)
    await team.take_over("s", by="lee", user="ana")
    assert (await team.wait(runs[1].id)).output is None and started == ["slow"]


async def test_a_request_approved_during_a_take_over_is_paid_once(chat, bank):
    team = chat([LOOK, PAY, PAID, PAY, PAID], refund={"approval": over_500})
    first = await team.tell(REFUND)
    await team.take_over("s", by="lee", user="ana")
    await team.tell("Hello?")
    assert list((await team.approvals())[0].messages) == ["Hello?"]
    await team.approve(first.approvals[0].id, by="lee")
    assert bank.refunds == [(ORDER, 1200)]
    await team.release("s", user="ana")
    assert (await team.tell("Did that go through?")).output == PAID
    assert bank.refunds == [(ORDER, 1200)]


@pytest.mark.parametrize("rejected", [False, True])
async def test_a_request_that_was_not_approved_backs_no_claim(chat, bank, rejected):
    team = chat([LOOK, PAY, *["Sorry."] * rejected, PAID, PAID], refund={"approval": over_500})
    first = await team.tell(REFUND)
    if rejected:
        await team.reject(first.approvals[0].id, by="ops")
    assert (await team.tell("Did that go through?")).status == "escalated"


async def test_a_late_listener_ends_with_the_same_screen(chat):
    async def screen():
        shown = {}
        async for event in team.stream(REFUND, user="ana", session="s", id="m"):
            if isinstance(event, Tokens):
                shown[event.message] = shown.get(event.message, "") + event.text
            elif isinstance(event, Withdrawn):
                del shown[event.message]
        return list(shown.values())

    team = chat([LOOK, "I found it. I'll process that now. Thank you.", PAY, PAID + " Goodbye."])
    assert await screen() == await screen() == [PAID + " Goodbye."]


@pytest.mark.parametrize("how", ["forget_user", "prune"])
async def test_no_words_are_left_in_the_file(chat, db, how):
    @tool(risk="read")
    async def find(text: str) -> str:
        """Search."""
        return text

    script = [call("find", text="zebra1"), ASK, "Noted, zebra2.", LOOK, PAY, "Soon.", PAID]
    memory = {"window_tokens": 2000}
    team = chat(
        script + ["Yes."] * 42, ask_user, find, refund={"approval": over_500}, memory=memory
    )
    first = await team.tell("I am zebra1")
    await team.tell("zebra2", id="m2")
    waiting = await team.tell(f"zebra3 {REFUND}")
    await team.tell("zebra4")
    await team.approve(waiting.approvals[0].id, by="ops")
    await team.replay(first.id)
    for _ in range(42):
        await team.tell("zebra5")
    await team.take_over("s", by="lee", user="ana")
    await team.tell("zebra6")
    await team.say("s", "Goodbye, zebra7.", by="lee", user="ana")
    await team.release("s", user="ana")
    await team.memory.remember("Likes tea.", user="ana")
    await (team.forget_user("ana") if how == "forget_user" else team.prune(0))
    assert await team.transcript("s", "ana") == []
    kept = [memory.text for memory in await team.memory.recall("tea zebra5", user="ana")]
    assert kept == ["Likes tea."] * (how == "prune")
    await team.aclose()
    assert not any(b"zebra" in file.read_bytes() for file in Path(db).parent.glob("*.*"))


@pytest.mark.parametrize("waits", [False, True])
async def test_an_answer_sent_again_to_a_forgotten_session_repeats_nothing(db, bank, waits):
    async def work(ctx):
        order = ctx.input if ctx.input == ORDER else await ctx.ask("Which order?")
        return await paying(order_id=order)(ctx)

    async with solo(db, work, bank.refund(approval=waits)) as team:
        await team.run("Refund my order", session="s", id="m1")
        await team.run(ORDER, session="s", id="m2")
        await team.memory.forget_session("s")
        again = await team.run(ORDER, session="s", id="m2")
        for ask in await team.approvals():
            assert (await team.approve(ask.id, by="ops")).status == "done"
    assert (again.id, bank.refunds) == ("m1", [(ORDER, 1200)])


async def test_an_answer_that_is_sent_again_after_pruning_repeats_nothing(chat, bank):
    team = chat([ASK, LOOK, PAY, PAID], ask_user)
    await team.tell("Refund my order", id="m1")
    await team.tell(ORDER, id="m2")
    await team.prune(0)
    again = await team.tell(ORDER, id="m2")
    assert (again.id, again.output, bank.refunds) == ("m1", None, [(ORDER, 1200)])
    with pytest.raises(Conflict):
        await team.run(ORDER, user="bo", session="s", id="m2")
