import asyncio

from tests.cluster.test_temporal import cluster  # noqa: F401
from tests.shop import solo


async def echo(ctx):
    if ctx.input == "ask":
        return await ctx.ask("Which?")
    turns = (await ctx.recall("last")).get("turns", [])
    return f"{ctx.input} after {len(turns)}"


async def converse(team):
    runs = await asyncio.gather(*(team.run(text, user="ana", session="s") for text in "abcde"))
    assert [run.output for run in runs] == [f"{t} after {2 * n}" for n, t in enumerate("abcde")]
    asked = await team.run("ask", user="ana", session="s")
    answered = await team.run("这个\0", user="ana", session="s")
    assert (answered.id, answered.output) == (asked.id, "这个\0")
    assert len(await team.transcript("s", "ana")) == 14
    await team.forget_user("ana")
    assert await team.transcript("s", "ana") == []


async def test_a_session_keeps_its_order_on_postgres(url):
    async with solo(url, echo) as team:
        await converse(team)


async def test_a_session_keeps_its_order_on_temporal_with_fewer_slots_than_messages(cluster):  # noqa: F811
    await cluster.worker(await cluster.team(echo), slots=2)
    await converse(await cluster.team(echo))
