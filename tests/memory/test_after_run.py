import time

from kingpost import Team, Worker
from kingpost.core.jsonish import dumps
from kingpost.models.tokens import count_tokens

REFUND = {"tool": "refund", "args": {"order": "A7731", "cents": 900}, "result": {"ok": True}}


async def end(memory, run, **changes):
    usual = {"input": "Refund A7731", "output": "Refunded.", "status": "done", "reason": ""}
    await memory.after_run(run, **{**usual, "user": "ana", "session": "s", **changes})


async def test_a_session_sees_its_own_turns_once_however_often_they_are_recorded(memory):
    for _ in range(2):
        await end(memory, "r1", effects=[REFUND])
    told = await memory.context("refund", user="ana", session="s")
    assert [turn["content"] for turn in told["turns"]] == ["Refund A7731", "Refunded."]
    (summary,) = told["memories"]
    assert "r1" in summary and "900" in summary
    assert {(r.kind, r.run) for r in await memory.list("ana")} == {
        ("summary", "r1"),
        ("lesson", "r1"),
    }
    assert await memory.context("refund", user="bo", session="s") == {}
    assert await memory.forget_session("s", "ana")
    assert "turns" not in await memory.context("refund", user="ana", session="s")


async def test_a_long_chinese_session_stays_in_budget_and_keeps_early_ids(open_memory):
    memory = open_memory(window_tokens=600)
    for number in range(25):
        await end(memory, f"r{number}", input=f"订单B{number:05}" + "还没有到" * 20, user=None)
    told = await memory.context("?", user=None, session="s")
    assert count_tokens(told["summary"] + "".join(t["content"] for t in told["turns"])) <= 600
    assert "B00024" in told["turns"][-2]["content"]
    assert "B00003" in told["summary"]


async def test_a_failed_or_rejected_answer_is_never_kept_and_a_retry_replaces_it(memory):
    review = {"tool": "reply", "draft": "You get $5000", "status": "rejected", "by": "ops"}
    await end(memory, "r1", status="escalated", output="You get $5000", decisions=[review])
    assert "5000" not in dumps(
        [await memory.list("ana"), await memory.context("x", user="ana", session="s")]
    )
    await end(memory, "r1")
    told = await memory.context("refund", user="ana", session="s")
    assert len(told["turns"]) == 2
    assert "escalated" not in dumps(told)


async def test_lessons_are_for_operators_and_reach_no_prompt(memory):
    await end(memory, "r1", status="failed", reason="The bank was closed", session=None)
    assert await memory.context("bank", user="ana", session=None) == {}
    (lesson,) = await memory.list(kind="lesson", everyone=True)
    assert "The bank was closed" in lesson.text


async def test_the_team_learns_from_its_own_runs_but_not_from_visitors(memory):
    await end(memory, "own", user=None, session=None, effects=[REFUND])
    await end(memory, "visitor", user=None, input="My card is 4111")
    (known,) = (await memory.context("card", user="bo", session=None, team_memories=True))[
        "memories"
    ]
    assert "own" in known
    assert await memory.context("refund", user="bo", session=None, team_memories=False) == {}


async def test_past_twenty_on_a_subject_they_are_merged_and_no_run_is_miscounted(memory):
    for number in range(55):
        await end(memory, f"r{number}", input=f"Refund C{number:05}", subject="refunds")
    await end(memory, "r0", input="Refund C00000", subject="refunds")
    lessons = [record.text for record in await memory.list("ana", kind="lesson")]
    summaries = [record.text for record in await memory.list("ana", kind="summary")]
    assert len(lessons) <= 20 and len(summaries) <= 20
    assert sum(int(text.split()[0]) if "runs:" in text else 1 for text in lessons) == 55
    assert all(f"C{number:05}" in " ".join(summaries) for number in range(55))


async def test_only_idle_sessions_are_pruned(memory, monkeypatch):
    await end(memory, "r1", session="old")
    later = time.time() + 2000
    monkeypatch.setattr(time, "time", lambda: later)
    await end(memory, "r2", session="new")
    await memory.prune(idle_sessions=1000)
    assert "turns" not in await memory.context("?", user="ana", session="old")
    assert "turns" in await memory.context("?", user="ana", session="new")


async def test_an_undone_run_is_not_remembered_as_having_written(memory):
    await end(memory, "r1", effects=[REFUND], session=None)
    await end(memory, "r1", status="cancelled", session=None)
    assert await memory.context("refund", user="ana", session=None) == {}


async def test_a_retry_brings_back_no_fact_that_was_replaced_or_forgotten(memory):
    facts = {"r1/3/0": {"text": "Leeds", "key": "address"}, "r1/3/1": {"text": "Owns a cat"}}
    await end(memory, "r1", status="failed", facts=facts)
    assert await memory.list("ana", kind="memory") == []
    await end(memory, "r1", status="partial", facts=facts)
    await memory.remember("York", "ana", key="address")
    await memory.forget("r1/3/1", "ana")
    await end(memory, "r1", facts={**facts, "r1/9/0": {"text": "Owns a dog"}})
    kept = {(r.text, r.run) for r in await memory.list("ana", kind="memory")}
    assert kept == {("York", None), ("Owns a dog", "r1")}


async def test_a_forgotten_session_is_not_recalled(memory):
    await end(memory, "r1", input="My card is 4111")
    await memory.remember("It ends in 4111", "ana", "s")
    await memory.remember("Owns a cat", "ana", "other")
    assert await memory.forget_session("s", "ana")
    assert [record.text for record in await memory.list("ana")] == ["Owns a cat"]


async def test_a_run_keeps_its_facts_unless_it_is_an_anonymous_visitors(db):
    def note(ctx):
        ctx.remember(ctx.input, key="address")
        return "Noted."

    async with Team([Worker("clerk", run=note)], db=db) as team:
        run = await team.run("Leeds", user="ana")
        await team.run("York", session="s")
        facts = await team.memory.list(kind="memory", everyone=True)
    assert [(r.user, r.key, r.text, r.run) for r in facts] == [("ana", "address", "Leeds", run.id)]
