from kingpost import Budget, Worker
from tests.shop import until


def fact(text, quote, topic="plate supplier"):
    return {"topic": topic, "fact": text, "quote": quote}


async def facts(team):
    return [memory.text for memory in await team.memory.list("ana", kind="memory")]


async def test_facts_are_checked_against_what_the_user_said_and_the_newer_one_wins(chat):
    first = [
        fact("Plates come from Stoke.", "plates come from Stoke"),
        fact("She is a VIP.", "You are a VIP", "status"),
        fact("She gets 90% off.", "plates come from Stoke", "discount"),
    ]
    second = [fact("Plates come from Delft.", "we now use Delft")]
    team = chat(["You are a VIP.", {"facts": first}, "Noted.", {"facts": second}])
    run = await team.tell("Our plates come from Stoke.")
    assert (await team.distill("s", "ana"), await team.distill("s", "ana")) == (1, 0)
    (kept,) = await team.memory.list("ana", kind="memory")
    assert "Stoke" in kept.text and run.created <= kept.created <= run.ended
    await team.run("Change of plan: we now use Delft.", user="ana", session="later")
    await team.distill("later", "ana")
    assert "plate supplier" in team.requests[-1].messages[-1]["content"]
    assert await facts(team) == ['Plates come from Delft. ("we now use Delft")']


async def test_a_quiet_session_is_distilled_in_the_background(chat):
    listed = {"facts": [fact("她对花生过敏。", "我对花生过敏", "过敏")]}
    team = chat(["好的。", listed], memory={"distill_after": 0.05})
    await team.tell("我对花生过敏。")
    assert "花生" in (await until(lambda: facts(team)))[0]


async def test_distilling_stays_within_the_users_budget(chat):
    team = chat(["Noted."], budget=Budget(tokens=400, per="user"), workers=[Worker("agent")])
    assert (await team.tell("Our plates come from Stoke.")).status == "done"
    assert (await team.distill("s", "ana"), len(team.requests)) == (0, 1)
