"""Servers that lack a feature, over real HTTP."""

import json
from dataclasses import replace

import pytest

from kingpost.core.chat import Request
from kingpost.core.errors import ModelError
from kingpost.models.tokens import count_messages
from tests.models.asks import MESSAGES, PLAIN, TOOLS, TOTAL, WITH_TOOLS, spec
from tests.provider import calls, error, text

REFUND = {"action": "refund", "arguments": {"order_id": "A1", "cents": 5}}
FORCED = replace(WITH_TOOLS, force=["refund"])


def refusing(field, message, answer, status=400):
    return lambda body: error(status, message) if field in body else answer


def schema_of(body):
    return body["response_format"]["json_schema"]["schema"]


async def test_a_model_without_tools_holds_the_same_conversation(gateway, serve):
    done = {"action": "final_answer", "arguments": {"answer": {"total": 5}}}
    provider, model = await serve([REFUND, done], tool_calling="schema")
    first = await gateway.complete(model, replace(WITH_TOOLS, output=TOTAL))
    [call] = first.calls
    assert (first.text, call.name) == ("", "refund")
    assert json.loads(call.arguments) == REFUND["arguments"]
    result = {"role": "tool", "tool_call_id": call.id, "content": "refunded"}
    last = await gateway.complete(
        model, Request([*MESSAGES, first.message(), result], TOOLS, TOTAL)
    )
    assert (json.loads(last.text), last.calls) == ({"total": 5}, [])
    before, after = provider.requests
    assert "tools" not in after and len(schema_of(after)["anyOf"]) == 3
    assert after["messages"][:2] == before["messages"]
    assert [m["role"] for m in after["messages"][2:]] == ["assistant", "user"]


async def test_a_cut_off_action_is_not_completed(gateway, serve):
    cut = text('{"action": "refund", "arguments": {"cents": 12', finish="length")
    _, model = await serve([cut], tool_calling="schema")
    reply = await gateway.complete(model, WITH_TOOLS)
    assert (reply.finish, reply.text) == ("length", "")
    with pytest.raises(json.JSONDecodeError):
        json.loads(reply.calls[0].arguments)


async def test_two_tools_keep_their_own_types_of_one_name(gateway, serve):
    tools = [spec(name, "Do.", item={"$ref": "#/$defs/Item"}) for name in ("a", "b")]
    for tool, kind in zip(tools, ("string", "integer"), strict=True):
        tool["function"]["parameters"]["$defs"] = {"Item": {"type": kind}}
    provider, model = await serve(["Hi."], tool_calling="schema")
    await gateway.complete(model, Request(MESSAGES, tools))
    schema = schema_of(provider.requests[0])
    items = [o["properties"]["arguments"]["properties"]["item"] for o in schema["anyOf"][:2]]
    types = [schema["$defs"][item["$ref"].removeprefix("#/$defs/")]["type"] for item in items]
    assert types == ["string", "integer"]


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "library/gemma:2b does not support tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice to be set'),
        (500, "tools param requires --jinja flag"),
        (404, "No endpoints found that support tool use."),
    ],
)
async def test_a_server_that_rejects_tools_is_asked_for_them_once(gateway, serve, status, message):
    provider, model = await serve(refusing("tools", message, REFUND, status))
    for _ in range(3):
        assert (await gateway.complete(model, WITH_TOOLS)).calls[0].name == "refund"
    assert len(provider.requests) == 4


async def test_native_tool_calling_is_never_given_up(gateway, serve):
    _, model = await serve(error(400, "m does not support tools"), tool_calling="native")
    with pytest.raises(ModelError, match="does not support tools"):
        await gateway.complete(model, WITH_TOOLS)


async def test_a_server_that_drops_tools_is_found_out_by_its_own_count(gateway, serve):
    def no_template(body):
        said = json.dumps(REFUND) if "response_format" in body else "I have refunded it."
        return text(said, usage=(count_messages(body["messages"]) + 5, 9))

    _, model = await serve(no_template)
    replies = [await gateway.complete(model, WITH_TOOLS) for _ in range(2)]
    assert [(r.calls[0].name, r.usage.model_calls) for r in replies] == [
        ("refund", 2),
        ("refund", 1),
    ]


@pytest.mark.parametrize("usage", ["auto", None, (1, 1), (100, 20)])
async def test_a_healthy_server_costs_no_extra_request(gateway, serve, usage):
    provider, model = await serve([text("Which order?", usage=usage)])
    assert (await gateway.complete(model, WITH_TOOLS)).text == "Which order?"
    assert len(provider.requests) == 1


async def test_force_is_a_tool_choice_where_that_works(gateway, serve):
    provider, model = await serve(lambda _: calls(("refund", {})))
    await gateway.complete(model, FORCED)
    await gateway.complete(model, replace(FORCED, force=["lookup", "refund"]))
    one, either = (body["tool_choice"] for body in provider.requests)
    assert (one["function"], either) == ({"name": "refund"}, "required")


@pytest.mark.parametrize(
    "response", [error(400, "deepseek-reasoner does not support this tool_choice"), "Refunded!"]
)
async def test_force_moves_under_a_schema_when_refused_or_ignored(gateway, serve, response):
    provider, model = await serve([response, REFUND, REFUND, "Done."])
    for _ in range(2):
        assert (await gateway.complete(model, FORCED)).calls[0].name == "refund"
        assert schema_of(provider.requests[-1])["properties"]["action"]["enum"] == ["refund"]
    await gateway.complete(model, WITH_TOOLS)
    assert provider.requests[-1]["tools"] == TOOLS


async def test_an_output_schema_degrades_step_by_step(gateway, serve):
    script = refusing("response_format", "This response_format type is unavailable", {"total": 1})
    provider, model = await serve(script)
    for _ in range(2):
        assert (
            await gateway.complete(model, Request(MESSAGES, output=TOTAL))
        ).text == '{"total": 1}'
    formats = [body.get("response_format", {}).get("type") for body in provider.requests]
    assert formats == ["json_schema", "json_object", None, None]
    assert '"total"' in provider.requests[-1]["messages"][0]["content"]


async def test_one_bad_schema_does_not_cost_the_others_theirs(gateway, serve):
    provider, model = await serve([error(400, "Invalid schema for response_format"), "[]", "{}"])
    await gateway.complete(model, Request(MESSAGES, output={"type": "array"}))
    await gateway.complete(model, Request(MESSAGES, output=TOTAL))
    assert schema_of(provider.requests[-1]) == TOTAL


async def test_an_output_schema_does_not_stop_a_local_model_calling_tools(gateway, serve):
    provider, model = await serve(["{}"])
    await gateway.complete(model, replace(WITH_TOOLS, output=TOTAL))
    [body] = provider.requests
    assert "response_format" not in body and '"total"' in body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
    ],
)
async def test_a_field_that_a_server_rejects_is_left_out(gateway, serve, field, message):
    provider, model = await serve(refusing(field, message, "Hi."), max_tokens=9, temperature=0)
    assert (await gateway.complete(model, PLAIN, on_token=[].append)).text == "Hi."
    last = provider.requests[-1]
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 9


async def test_a_broken_call_goes_back_as_json_that_a_server_can_parse(gateway, serve):
    provider, model = await serve([calls(("refund", '{"cents": 12')), "Sorry."])
    broken = await gateway.complete(model, WITH_TOOLS)
    await gateway.complete(model, Request([*MESSAGES, broken.message()], TOOLS))
    [sent] = provider.requests[1]["messages"][-1]["tool_calls"]
    assert json.loads(sent["function"]["arguments"]) == {"invalid_json": '{"cents": 12'}
