from kingpost import Team, Worker
from kingpost.core.jsonish import dumps

REFUND = {"tool": "refund", "args": {"order": "A7731", "cents": 900}, "result": {"ok": True}}


async def end(memory, run, **changes):
    usual = {"input": "Refund A7731", "output": "Refunded.", "status": "done", "reason": ""}
    await memory.after_run(run, **{**usual, "user": "ana", "session": "s", **changes})


async def told(memory, query, user="ana", **options):
    return [found.text for found in await memory.for_prompt(query, user=user, **options)]


async def test_a_run_is_remembered_once_however_often_it_is_recorded(memory):
    for _ in range(2):
        await end(memory, "r1", effects=[REFUND])
    (summary,) = await told(memory, "refund")
    assert "A7731" in summary and "900" in summary and "r1" not in summary
    kept = {(r.kind, r.run) for r in await memory.list("ana")}
    assert kept == {("summary", "r1"), ("lesson", "r1")}
    assert await told(memory, "refund", "bo") == []
    assert await told(memory, "refund", session="s", in_prompt=["r1"]) == []


async def test_a_failed_or_rejected_answer_is_never_kept_and_a_retry_replaces_it(memory):
    review = {"tool": "reply", "draft": "You get $5000", "status": "rejected", "by": "ops"}
    await end(memory, "r1", status="escalated", output="You get $5000", decisions=[review])
    assert "5000" not in dumps([m.text for m in await memory.list("ana")])
    await end(memory, "r1")
    assert await told(memory, "refund") == ["Asked: Refund A7731"]


async def test_lessons_are_for_operators_and_reach_no_prompt(memory):
    await end(memory, "r1", status="failed", reason="The bank was closed", session=None)
    assert await told(memory, "bank") == []
    (lesson,) = await memory.list(kind="lesson", everyone=True)
    assert "The bank was closed" in lesson.text


async def test_the_team_learns_from_its_own_runs_but_not_from_visitors(memory):
    await end(memory, "own", user=None, session=None, effects=[REFUND])
    await end(memory, "visitor", user=None, input="My card is 4111")
    (known,) = await told(memory, "card", "bo", team_memories=True)
    assert "A7731" in known
    assert await told(memory, "refund", "bo") == []


async def test_lessons_are_merged_with_no_run_miscounted_and_a_users_words_are_not(memory):
    said = "Morning. " * 100 + "Our only plate supplier is Stoke Ceramics. " + "Thanks. " * 100
    await end(memory, "first", input=said, subject="refunds")
    for number in range(54):
        await end(memory, f"r{number}", input=f"Refund C{number:05}", subject="refunds")
    await end(memory, "r0", input="Refund C00000", subject="refunds")
    lessons = [record.text for record in await memory.list("ana", kind="lesson")]
    assert len(lessons) <= 20
    assert sum(int(text.split()[0]) if "runs:" in text else 1 for text in lessons) == 55
    assert "Stoke" in (await memory.recall("plate supplier", "ana"))[0].text


async def test_an_undone_run_is_not_remembered_as_having_written(memory):
    await end(memory, "r1", effects=[REFUND], session=None)
    await end(memory, "r1", status="cancelled", session=None)
    assert await told(memory, "refund") == []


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
