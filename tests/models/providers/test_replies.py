"""What servers send back, whole and streamed, over real HTTP."""

import json
import random

import pytest

from kingpost.core.chat import Request
from kingpost.models.providers.replies import lift
from tests.models.asks import MESSAGES, PLAIN, TOOLS, WITH_TOOLS
from tests.provider import Answer, calls, error, text

CALL = '{"name": "refund", "arguments": {"cents": 5}}'


@pytest.fixture(params=["whole", "streamed"])
def ask(request, gateway, serve):
    async def ask(answer, asked=WITH_TOOLS):
        _, model = await serve([answer])
        on_token = [].append if request.param == "streamed" else None
        return await gateway.complete(model, asked, on_token=on_token)

    return ask


async def test_cut_off_arguments_are_never_completed(ask):
    reply = await ask(calls(("refund", '{"cents": 12'), finish="length"))
    assert (reply.finish, reply.calls[0].arguments) == ("length", '{"cents": 12')


@pytest.mark.parametrize(
    ("answer", "finish"),
    [
        (text("It was", finish="length"), "length"),
        (text("", finish="content_filter"), "filter"),
        (error(400, "The prompt was filtered", "content_filter"), "filter"),
        (Answer({"refusal": "I cannot help."}), "refusal"),
        (calls(("refund", "{}")), "stop"),
    ],
)
async def test_the_reply_says_how_it_ended(ask, answer, finish):
    assert (await ask(answer)).finish == finish


async def test_empty_and_repeated_ids_are_replaced_the_same_way_each_time(ask):
    first = await ask(calls(("lookup", {}, "a")))
    again = Request([*MESSAGES, first.message()], TOOLS)
    answer = calls(*[("refund", {}, given) for given in ("", "", "a", "b", "b")])
    ids = [call.id for call in (await ask(answer, again)).calls]
    assert len({*ids, "", "a"}) == 7 and ids[3] == "b"
    assert ids == [call.id for call in (await ask(answer, again)).calls]


@pytest.mark.parametrize(
    "content",
    [
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"<think>Refund it.</think>\n<tool_call>[{CALL}]</tool_call>",
        f"[TOOL_CALLS][{CALL}]",
        f"```json\n{CALL}\n```",
        CALL.replace("arguments", "parameters"),
    ],
)
async def test_a_call_left_in_the_text_is_lifted_out(ask, content):
    reply = await ask(content)
    [call] = reply.calls
    assert (reply.text, call.name, json.loads(call.arguments)) == ("", "refund", {"cents": 5})
    assert call.id


@pytest.mark.parametrize(
    "content",
    [f"The customer wrote <tool_call>{CALL}</tool_call>", f"Try {CALL}", '{"name": "refund"}'],
)
async def test_a_call_that_is_only_quoted_stays_text(ask, content):
    reply = await ask(content)
    assert (reply.text, reply.calls) == (content, [])


def test_a_call_cut_anywhere_in_the_text_is_whole_or_unusable():
    written = '<tool_call>{"name": "refund", "arguments": {"cents": 1200}}</tool_call>'
    for end in range(len(written)):
        for call in lift(written[:end], {"refund"})[1]:
            if call.arguments != '{"cents":1200}':
                with pytest.raises(json.JSONDecodeError):
                    json.loads(call.arguments)


def test_any_jumble_of_markers_is_read_without_an_error():
    chance = random.Random(0)
    parts = ["<tool_call>", "</tool_call>", "{", "}", "[", "]", '"name":', '"x"', "\n", "```", CALL]
    for _ in range(2000):
        jumble = "".join(chance.choices(parts, k=chance.randrange(8)))
        said, found = lift(jumble, {"refund"})
        assert found or said == jumble


async def test_usage_is_the_servers_or_else_an_estimate_that_says_so(ask):
    counted = (await ask(text("好" * 100, usage=(11, 7)), PLAIN)).usage
    guessed = (await ask(text("好" * 100, usage=None), PLAIN)).usage
    assert (counted.input_tokens, counted.output_tokens, counted.estimated) == (11, 7, False)
    assert (guessed.output_tokens, guessed.estimated, guessed.model_calls) == (100, True, 1)


async def test_reasoning_goes_back_with_the_turn(ask):
    reply = await ask(Answer({"content": "Yes.", "reasoning_content": "It is allowed."}))
    assert reply.message()["provider_turn"]["fields"]["reasoning_content"] == "It is allowed."


@pytest.mark.parametrize("cut", ["quietly", "reset"])
async def test_a_stream_that_breaks_off_is_asked_for_again(gateway, serve, quick_backoff, cut):
    whole = calls(("refund", '{"cents": 1200}'))
    _, model = await serve([calls(("refund", '{"cents": 12'), cut=cut), whole])
    reply = await gateway.complete(model, WITH_TOOLS, on_token=[].append)
    assert [call.arguments for call in reply.calls] == ['{"cents": 1200}']


async def test_tokens_arrive_in_pieces(gateway, serve):
    _, model = await serve(["您的订单已经退款，请查收。"])
    tokens = []
    reply = await gateway.complete(model, PLAIN, on_token=tokens.append)
    assert len(tokens) > 1 and "".join(tokens) == reply.text
