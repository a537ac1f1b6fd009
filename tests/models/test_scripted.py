import pytest
from pydantic import BaseModel

from kingpost.core.chat import Reply, Request, ToolCall, Usage
from kingpost.core.errors import ContextOverflow, Halted, ModelError
from kingpost.models.model import as_model
from kingpost.testing import ScriptedModel, call
from tests.models.asks import MESSAGES, PLAIN, TOOLS, TOTAL, WITH_TOOLS


class Total(BaseModel):
    total: int


async def test_each_kind_of_reply_is_played_in_order(gateway):
    async def later(messages):
        return messages[-1]["content"]

    script = ["Hi.", {"total": 1}, Total(total=2), later, [call("lookup"), call("refund", tool=1)]]
    with ScriptedModel(script) as model:
        *texts, last = [await gateway.complete(as_model(model), WITH_TOOLS) for _ in script]
    assert [r.text for r in texts] == ["Hi.", '{"total":1}', '{"total":2}', "Refund order A1."]
    assert [(c.name, c.arguments) for c in last.calls] == [
        ("lookup", "{}"),
        ("refund", '{"tool":1}'),
    ]


async def test_it_records_what_it_was_asked(gateway):
    model, asked = ScriptedModel(lambda _: "No."), Request(MESSAGES, TOOLS, TOTAL, ("refund",), 9)
    await gateway.complete(as_model(model), asked)
    assert model.requests == [asked]


async def test_it_can_play_a_cut_off_call(gateway):
    cut = Reply(calls=[ToolCall("1", "refund", '{"cents": 12')], finish="length", usage=Usage(5, 6))
    reply = await gateway.complete(as_model(ScriptedModel([cut])), WITH_TOOLS)
    assert (reply.calls, reply.finish, reply.usage.tokens) == (cut.calls, "length", 11)


async def test_exceptions_are_treated_as_a_providers_would_be(gateway, quick_backoff):
    model = as_model(ScriptedModel([TimeoutError(), "Hi.", ContextOverflow("long"), KeyError("x")]))
    assert (await gateway.complete(model, PLAIN)).retries == 1
    for expected in (ContextOverflow, ModelError):
        with pytest.raises(expected):
            await gateway.complete(model, PLAIN)


async def test_an_extra_request_halts_and_is_not_retried(gateway):
    model = ScriptedModel([])
    with pytest.raises(Halted, match="request 1, which ends: Refund order A1"):
        await gateway.complete(as_model(model), PLAIN)
    assert len(model.requests) == 1


def test_an_unused_reply_fails_the_test():
    with pytest.raises(AssertionError, match="Bye"), ScriptedModel(["Hi", "Bye"]) as model:
        assert model.invoke("Hello").text == "Hi"


async def test_two_models_with_one_script_stay_two_models(gateway):
    first, second = ScriptedModel(["Hi."]), ScriptedModel(["Hi."])
    for model in (first, second):
        await gateway.complete(as_model(model), PLAIN)
    assert len(first.requests) == len(second.requests) == 1


def test_a_script_of_one_reply_is_counted_in_the_singular():
    with pytest.raises(AssertionError, match="has 1 reply for 0 requests"):
        ScriptedModel(["Hi"]).assert_finished()
