from typing import Annotated

import pytest
from langchain_core.messages import ToolMessage
from langchain_core.tools import InjectedToolArg, StructuredTool, Tool, ToolException, tool
from pydantic import BaseModel

from kingpost import KingpostError, Team, ToolError, Worker
from kingpost.testing import ScriptedModel, call
from kingpost.tools.langchain import from_langchain


def calling(wrapped, db):
    async def work(ctx):
        try:
            return await ctx.call(wrapped, **ctx.input)
        except ToolError:
            return await ctx.call(wrapped, **ctx.input)

    return Team([Worker("clerk", tools=[wrapped], run=work)], db=db)


def paying(paid, fail=lambda: None):
    def pay(order: str, cents: int = 500) -> dict:
        """Pay the customer."""
        paid.append(cents)
        return fail() or {"paid": cents}

    return StructuredTool.from_function(pay, handle_tool_error=True)


async def test_it_is_irreversible_until_the_user_says_otherwise(db):
    paid = []
    async with calling(from_langchain(paying(paid)), db) as team:
        run = await team.run({"order": "A"})
        assert (run.status, paid) == ("waiting", [])
        assert (await team.approve(run.approvals[0].id, by="ops")).output == {"paid": 500}
        await team.replay(run.id, live=True)
    assert paid == [500]


async def test_a_rule_sees_defaults_and_a_misspelt_argument_is_refused(db):
    paid = []
    wrapped = from_langchain(paying(paid), risk="write", approval=lambda cents: cents > 1000)
    async with calling(wrapped, db) as team:
        assert (await team.run({"order": "A"})).status == "done"
        assert (await team.run({"order": "B", "cents": 2000})).status == "waiting"
        assert "'cent'" in (await team.run({"order": "C", "cent": 1})).reason
    assert paid == [500]


@pytest.mark.parametrize(
    "failure",
    [ToolException("No."), ToolError("No."), ToolMessage("No.", tool_call_id="1", status="error")],
)
async def test_a_write_that_fails_is_not_taken_to_have_changed_nothing(db, failure):
    def fail():
        if isinstance(failure, Exception):
            raise failure
        return failure

    paid = []
    wrapped = from_langchain(paying(paid, fail), risk="write", key=lambda order: order)
    async with calling(wrapped, db) as team:
        run = await team.run({"order": "A"})
        assert run.status != "done" and not run.effects
        assert [ask.kind for ask in run.approvals] == ["doubt"]
        assert run.id in (await team.run({"order": "A"})).reason
    assert paid == [500]


async def test_a_model_reads_why_a_read_failed(db):
    class Place(BaseModel):
        city: str

    @tool
    async def weather(place: Place) -> str:
        """Give the weather."""
        if place.city != "北京":
            raise ToolException("Name the city in Chinese.")
        return "晴"

    asks = [call("weather", place={"city": city}) for city in ("Beijing", "北京")]
    model = ScriptedModel([*asks, "晴"])
    worker = Worker("clerk", "Answer.", tools=[from_langchain(weather, risk="read")])
    async with Team([worker], model, db=db) as team:
        assert (await team.run("Weather in Beijing?")).output == "晴"
    assert "in Chinese" in model.requests[1].messages[-1]["content"]


async def test_a_tool_of_one_string_works(db):
    wrapped = from_langchain(Tool("shout", str.upper, "Shout."), risk="read")
    [name] = wrapped.parameters.schema["properties"]
    async with calling(wrapped, db) as team:
        assert (await team.run({name: "hi"})).output == "HI"


def test_what_cannot_work_is_refused_at_once():
    @tool
    def mine(user: Annotated[str, InjectedToolArg]) -> str:
        """Give the user."""
        return user

    with pytest.raises(KingpostError, match='"user" injected'):
        from_langchain(mine)
    with pytest.raises(KingpostError, match="one LangChain tool"):
        from_langchain(len)
    with pytest.raises(KingpostError, match='Did you mean "approval"'):
        from_langchain(paying([]), aproval=True)
