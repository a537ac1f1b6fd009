import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from kingpost import Worker
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.jsonish import dumps
from kingpost.events import Finished, Tokens
from kingpost.testing import call
from kingpost.tools.builtin import ask_user
from tests.sessions.test_transcript import LOOK, PAID, PAY
from tests.shop import ORDER, over_500, until


def held(gate, started):
    """A script that answers each message with itself, and "slow" only once the gate is open."""

    async def echo(messages):
        started.append(text := messages[-1]["content"])
        if text == "slow":
            await gate.wait()
        return f"re: {text}"

    return echo


async def test_messages_queue_in_order_and_each_sees_the_answer_before_it(chat):
    gate, started = asyncio.Event(), []
    team = chat(held(gate, started), max_running=1)
    other = chat(held(gate, started))
    first = asyncio.gather(*map(team.tell, ["slow", "b", "c"]))
    await until(lambda: started)
    while len(await team.said()) < 3:
        await asyncio.sleep(0.01)
    last = asyncio.create_task(other.graph.ainvoke({"input": "d", "user": "ana", "session": "s"}))
    with pytest.raises(Conflict, match="busy"):
        await other.tell("no", busy="reject", id="refused")
    with pytest.raises(KingpostError, match="interrupt"):
        await other.tell("no", busy="wait")
    assert (await other.run("free", user="bo", session="s")).status == "done"
    gate.set()
    await first
    assert (await last)["output"] == "re: d"
    assert await team.said() == [m for t in ("slow", "b", "c", "d") for m in (t, f"re: {t}")]
    assert other.requests[-1].messages[-2]["content"] == "re: c"
    assert (await other.tell("now", busy="reject", id="refused")).status == "done"


async def test_an_interrupting_message_stops_the_turns_before_it_and_sees_their_words(chat):
    started = []
    team = chat(held(asyncio.Event(), started))
    earlier = [await team.submit(text, user="ana", session="s") for text in ("slow", "queued")]
    await until(lambda: started)
    assert (await team.tell("stop", busy="interrupt")).output == "re: stop"
    assert [(await team.get(run.id)).status for run in earlier] == ["cancelled"] * 2
    assert started == ["slow", "stop"] and "queued" in dumps(team.requests[-1].messages)


async def test_a_turn_that_lost_its_process_is_run_by_the_next_message(chat):
    started = []
    dying = chat(held(asyncio.Event(), started))
    for text in ("slow", "b"):
        await dying.submit(text, user="ana", session="s")
    await until(lambda: started)
    await dying.aclose()
    team = chat(lambda messages: f"re: {messages[-1]['content']}")
    await team.tell("c")
    assert await team.said() == ["slow", "re: slow", "b", "re: b", "c", "re: c"]


def test_two_processes_and_a_kill_keep_the_order():
    command = [sys.executable, "-m", "benchmarks.chat", "order", "--messages", "12"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert "12 accepted, 12 answered in that order" in done.stdout, done.stderr


async def test_a_message_answers_the_question_that_waits_and_only_once(chat, bank):
    ask = call("ask_user", question="Which order?")
    team = chat([ask, LOOK, PAY, PAID], ask_user)
    first = await team.tell("Refund my order")
    events = [e async for e in team.stream(ORDER, user="ana", session="s", id="m2")]
    assert "".join(e.text for e in events if isinstance(e, Tokens)) == PAID
    assert isinstance(events[-1], Finished) and events[-1].run.id == first.id
    assert (await team.tell(ORDER, id="m2")).output == PAID
    with pytest.raises(Conflict):
        await team.tell("other", id="m2")
    assert await team.said() == ["Refund my order", "Which order?", ORDER, PAID]
    assert bank.refunds == [(ORDER, 1200)]


def withdraw(messages):
    return call("withdraw_request", request_id=messages[-1]["content"].split('"id":"')[1][:12])


async def test_a_user_can_take_back_a_request_that_waits(chat, bank):
    script = [LOOK, PAY, withdraw, "I have cancelled the refund request."]
    team = chat(script, refund={"approval": over_500})
    first = await team.tell(f"Refund {ORDER}")
    second = await team.tell("Actually, don't refund it")
    assert (second.status, (await team.get(first.id)).status) == ("done", "cancelled")
    with pytest.raises(Conflict):
        await team.approve(first.approvals[0].id, by="ops")
    assert bank.refunds == await team.approvals() == []
    assert (await team.replay(second.id)).output == second.output


async def test_an_approval_waits_for_a_message_that_came_before_it(chat, bank):
    gate, thinking = asyncio.Event(), []

    async def slowly(messages):
        thinking.append(True)
        await gate.wait()
        return withdraw(messages)

    team = chat([LOOK, PAY, slowly, "All right."], refund={"approval": over_500})
    first = await team.tell(f"Refund {ORDER}")
    second = asyncio.create_task(team.tell("Actually, don't"))
    await until(lambda: thinking)
    (ask,) = await team.approvals()
    assert ask.messages == (await team.get(first.id)).approvals[0].messages == ("Actually, don't",)
    await team.approve(ask.id, by="ops", wait=False)
    gate.set()
    await second
    assert (await team.wait(first.id)).status == "cancelled" and bank.refunds == []


async def test_asking_again_while_a_request_waits_makes_no_second_one(chat, bank):
    team = chat([LOOK, PAY, PAY, "It is being reviewed.", PAID], refund={"approval": over_500})
    await team.tell(f"Refund {ORDER}")
    await team.tell("Well?")
    (ask,) = await team.approvals()
    assert (await team.approve(ask.id, by="ops")).status == "done"
    assert bank.refunds == [(ORDER, 1200)] and (await team.said())[-1] == PAID


async def test_a_person_takes_over_speaks_and_hands_back(chat):
    started = []
    team = chat(held(asyncio.Event(), started))
    slow = await team.submit("slow", user="ana", session="s")
    await until(lambda: started)
    await team.take_over("s", by="lee", user="ana")
    assert (await team.get(slow.id)).status == "cancelled"
    assert (await team.tell("Anyone?")).output is None
    await team.say("s", "Lee here. It ships on Friday.", by="lee", user="ana")
    await team.release("s", user="ana")
    await team.tell("thanks")
    assert started == ["slow", "thanks"]
    assert team.requests[-1].messages[-2]["content"] == "Lee here. It ships on Friday."
    assert (await team.transcript("s", "ana"))[-3]["by"] == "lee"


async def test_the_output_of_resolve_is_in_the_transcript(chat):
    team = chat([], workers=[Worker("clerk", run=lambda ctx: {"needs_human": True})])
    await team.resolve((await team.tell("Help")).id, "Sorted by hand.", by="lee")
    last = (await team.transcript("s", "ana"))[-1]
    assert (last["role"], last["content"], last["by"]) == ("assistant", "Sorted by hand.", "lee")


async def test_more_than_a_hundred_requests_are_all_listed(chat):
    async def ask(ctx):
        return await ctx.ask("Sure?")

    team = chat([], workers=[Worker("clerk", run=ask)])
    await asyncio.gather(*(team.run(str(n)) for n in range(101)))
    assert (len(await team.approvals()), len(await team.approvals(limit=3))) == (101, 3)
