"""Each provider's errors, through its own client, over real HTTP."""

import json
import re

import pytest
from aiohttp import web

from kingpost.core.errors import ModelError, ProviderRefused
from kingpost.core.jsonish import parsed
from kingpost.models.bill import Bill
from kingpost.models.model import Model
from tests.models.asks import PLAIN, WITH_TOOLS
from tests.models.conformance.mock import Turn, events
from tests.models.conformance.test_providers import CASES
from tests.provider import error

pytestmark = pytest.mark.usefixtures("quick_backoff")

SAID = "The provider's own words."
FAMILIES = ["Azure", "Anthropic", "Gemini", "Bedrock", "Mistral", "Groq", "OpenRouter", "Ollama"]


def failing_once(mock, response):
    """Give the mock's first request this response instead."""
    [(part, (protocol, rules))] = mock.protocols.items()
    left = [response]

    class Failing:
        def answer(*args, **habits):
            return left.pop()(protocol) if left else protocol.answer(*args, **habits)

    mock.protocols = {part: (Failing, rules)}


def with_status(status):
    def response(protocol):
        refusal = protocol.refuse(SAID)
        text = refusal.text.replace("400", str(status))
        headers = {"x-amzn-ErrorType": "ProviderException"}
        return web.json_response(text=text, status=status, headers=headers)

    return response


@pytest.mark.parametrize("provider", FAMILIES)
async def test_its_errors_are_retried_refused_or_final_in_its_own_words(gateway, provider):
    case = CASES[provider]
    async with case.mock() as mock:
        model, protocols = case.model(mock), mock.protocols
        for status, raised in [(429, None), (503, None), (400, ModelError), (404, ProviderRefused)]:
            mock.protocols = protocols
            failing_once(mock, with_status(status))
            if raised is None:
                assert (await gateway.complete(model, WITH_TOOLS)).retries == 1
            else:
                with pytest.raises(raised, match=SAID):
                    await gateway.complete(model, WITH_TOOLS)


@pytest.mark.parametrize("provider", [p for p in FAMILIES if p != "Bedrock"])
async def test_its_stream_that_stops_short_is_asked_for_again(gateway, provider):
    def cut(protocol):
        whole = protocol.answer(Turn(0, "Do not pay."), {"model": "m"}, True)
        whole.text = re.match(r"(?s).*?Do no[^\n]*\n+", whole.text)[0]
        return whole

    case = CASES[provider]
    async with case.mock() as mock:
        failing_once(mock, cut)
        reply = await gateway.complete(case.model(mock), WITH_TOOLS, on_token=[].append)
    assert (reply.text, reply.calls[0].name) == ("", "lookup_order")


async def test_a_provider_with_no_key_is_refused_until_it_has_one(gateway, monkeypatch):
    monkeypatch.delenv("GROQ_API_KEY", raising=False)
    async with CASES["Groq"].mock() as mock:
        model = Model("groq:m", mock.url)
        with pytest.raises(ProviderRefused, match="GROQ_API_KEY"):
            await gateway.complete(model, WITH_TOOLS)
        monkeypatch.setenv("GROQ_API_KEY", "key")
        assert (await gateway.complete(model, WITH_TOOLS)).calls


async def test_dashscopes_tokens_a_minute_are_no_spent_quota(gateway, serve):
    said = "You exceeded your current quota. See https://help.aliyun.com/error-code#token-limit"
    _, model = await serve([error(429, said, "insufficient_quota"), "Hi."])
    assert (await gateway.complete(model, PLAIN)).text == "Hi."


@pytest.mark.parametrize(
    ("written", "arguments"),
    [
        ('{"name": "refund", "arguments": {"foo": 1}}', {"foo": 1}),
        ('<function=refund{"cents": 12</function>', None),
    ],
)
async def test_a_call_that_groq_refuses_is_corrected(gateway, serve, written, arguments):
    fault = {"code": "tool_use_failed", "message": "Failed.", "failed_generation": written}
    provider, model = await serve(lambda _: web.json_response({"error": fault}, status=400))
    [call] = (await gateway.complete(model, WITH_TOOLS)).calls
    assert ["Failed." in str(body) for body in provider.requests] == [False, True]
    assert (call.name, parsed(call.arguments)) == ("refund", arguments)


TEXT = {"choices": [{"delta": {"content": "Hello."}}]}
DONE = "data: [DONE]\n\n"


async def test_a_400_inside_a_stream_is_final(gateway, serve):
    fault = {"error": {"code": 400, "message": "Token limit reached"}}
    provider, model = await serve(lambda _: events([TEXT, fault], end=DONE))
    with pytest.raises(ModelError, match="400: Token limit reached"):
        await gateway.complete(model, PLAIN, on_token=[].append)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("usage", [[{"usage": {"prompt_tokens": 2, "completion_tokens": 1}}], []])
async def test_a_stream_with_no_finish_reason_is_trusted_only_with_usage(gateway, serve, usage):
    provider, model = await serve([events([TEXT, *usage], end=DONE), "Whole."])
    reply = await gateway.complete(model, PLAIN, on_token=[].append)
    assert reply.text == ("Hello." if usage else "Whole.")
    assert provider.requests[-1].get("stream", False) == bool(usage)


async def test_billed_replies_that_are_no_use_are_not_asked_for_without_end(gateway, serve):
    empty = json.dumps({"choices": [], "usage": {"prompt_tokens": 2, "completion_tokens": 1}})
    provider, model = await serve(lambda _: web.json_response(text=empty))
    bill = Bill()
    with pytest.raises(ModelError, match="not a chat completion"):
        await gateway.complete(model, PLAIN, bill=bill)
    assert bill.usage.tokens == 3 * len(provider.requests) == 15
