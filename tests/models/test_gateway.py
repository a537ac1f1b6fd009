"""A provider's failures, over real HTTP."""

import asyncio
import socket
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from aiohttp import web

from kingpost.core.chat import Request, Usage
from kingpost.core.errors import ContextOverflow, ModelError, ProviderRefused
from kingpost.models.failures import retry_after
from kingpost.models.gateway import ModelGateway
from kingpost.models.model import Model
from tests.models.asks import MESSAGES, PLAIN, WITH_TOOLS
from tests.provider import Provider, error, hang, text

pytestmark = pytest.mark.usefixtures("quick_backoff")


@pytest.fixture
def closed_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


async def test_a_request_holds_nothing_needless_and_its_reply_is_priced(gateway, serve):
    provider, model = await serve([text("Hi.", usage=(1000, 500))], price=(2, 8), api_key="k")
    reply = await gateway.complete(model, PLAIN)
    assert provider.requests == [{"model": "m", "messages": MESSAGES}]
    assert provider.headers[0]["authorization"] == "Bearer k"
    assert (reply.text, reply.model, reply.usage) == ("Hi.", "m", Usage(1000, 500, 0.006, 1))


async def test_a_name_is_served_at_the_base_url_with_no_key(gateway, serve, monkeypatch):
    provider, _ = await serve(["Hi."])
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url + "/")
    # LangChain would move this name to the Responses API, and rename the limit.
    await gateway.complete(Model("gpt-5-pro", max_tokens=50), replace(PLAIN, max_tokens=70))
    assert provider.requests[0]["max_tokens"] == 50


async def test_the_environments_key_goes_to_no_other_server(gateway, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    provider, model = await serve(["Hi."])
    await gateway.complete(model, PLAIN)
    assert "sk-private" not in provider.headers[0]["authorization"]


async def test_a_corrected_key_is_picked_up(gateway, serve, monkeypatch):
    provider, _ = await serve(["Hi.", "Hi."])
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    for key in ("old", "new"):
        monkeypatch.setenv("OPENAI_API_KEY", key)
        await gateway.complete(Model("m"), PLAIN)
    assert [h["authorization"] for h in provider.headers] == ["Bearer old", "Bearer new"]


async def test_a_missing_key_is_named_before_anything_is_sent(gateway):
    with pytest.raises(ProviderRefused, match="Set OPENAI_API_KEY"):
        await gateway.complete(Model("gpt-4.1-mini"), PLAIN)


@pytest.mark.parametrize(
    "trouble",
    [
        error(500),
        error(529, "Overloaded"),
        error(429, headers={"retry-after-ms": "10"}),
        lambda _: web.Response(text="<html>Bad gateway</html>"),
        lambda _: web.json_response({"error": {"code": 502, "message": "upstream"}}),
        lambda _: web.json_response({"choices": []}),
        lambda _: web.Response(body=b"not gzip", headers={"Content-Encoding": "gzip"}),
    ],
)
async def test_passing_trouble_is_retried_by_one_layer(gateway, serve, trouble):
    provider, model = await serve([trouble, trouble, "Hi."])
    reply = await gateway.complete(model, PLAIN)
    assert (reply.text, reply.retries, len(provider.requests)) == ("Hi.", 2, 3)


async def test_a_request_that_hangs_is_timed_out_and_sent_again(gateway, serve):
    provider, model = await serve(lambda _: "Hi." if provider.requests[1:] else hang, timeout=0.3)
    assert (await gateway.complete(model, PLAIN)).retries >= 1


async def test_throttling_fails_no_call(gateway, serve):
    provider, model = await serve(lambda _: "Hi.", latency=0.02, capacity=3)
    replies = await asyncio.gather(*(gateway.complete(model, PLAIN) for _ in range(60)))
    assert [reply.text for reply in replies] == ["Hi."] * 60
    assert len(provider.requests) == 60 + provider.throttled


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ({"Retry-After": "soon"}, None),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": "Thu, 01 Jan 1970 00:00:00 GMT"}, None),
    ],
)
def test_retry_after_is_read_in_any_unit(headers, seconds):
    assert retry_after(SimpleNamespace(headers=headers)) == seconds


async def test_retry_after_is_read_as_a_date(gateway, serve):
    tomorrow = formatdate(time.time() + 86_450, usegmt=True)
    _, model = await serve([error(429, retry_after=tomorrow)])
    with pytest.raises(ProviderRefused, match=r"a wait of 864\d\d s"):
        await gateway.complete(model, PLAIN)


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        (error(401, "Incorrect API key provided: sk-0123456789"), "key is missing or wrong"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "credit is spent"),
        (error(402, "Insufficient Balance"), "credit is spent"),
        (error(404, "model 'm' not found"), "model's name"),
        (error(400, "Model Not Exist"), "model's name"),
    ],
)
async def test_a_refusal_stops_a_whole_batch_with_one_message(gateway, serve, refusal, advice):
    provider, model = await serve(refusal, api_key="sk-0123456789", requests_per_minute=60)
    asked = (gateway.complete(model, PLAIN) for _ in range(100))
    errors = await asyncio.gather(*asked, return_exceptions=True)
    assert {type(e) for e in errors} == {ProviderRefused}
    [message] = {str(e) for e in errors}
    assert advice in message and "sk-0123456789" not in message
    assert len(provider.requests) < 10


async def test_work_goes_on_once_the_quota_is_topped_up(gateway, serve):
    _, model = await serve([error(429, "No quota", "insufficient_quota"), "Hi."])
    with pytest.raises(ProviderRefused):
        await gateway.complete(model, PLAIN)
    assert (await gateway.complete(model, PLAIN)).text == "Hi."


async def test_a_server_that_was_never_there_is_reported_without_a_long_wait(gateway, closed_url):
    model = Model("m", closed_url.replace("//", "//me:secret@"))
    with pytest.raises(ProviderRefused, match="cannot be reached") as raised:
        await gateway.complete(model, PLAIN)
    assert closed_url in str(raised.value) and "secret" not in str(raised.value)


async def test_a_server_that_goes_away_is_waited_for(gateway):
    async with Provider(["Hi."]) as provider:
        model = Model("m", provider.url, patience=0.5)
        await gateway.complete(model, PLAIN)
    with pytest.raises(ProviderRefused, match="has served nothing"):
        await gateway.complete(model, PLAIN)


async def test_calls_move_to_the_fallback_and_back(gateway, serve):
    _, spare = await serve(lambda _: "spare", name="spare")
    provider, model = await serve(error(503), fallback=spare)
    replies = await asyncio.gather(*(gateway.complete(model, PLAIN) for _ in range(100)))
    assert {reply.model for reply in replies} == {"spare"}
    provider.script = lambda _: "main"
    async with asyncio.timeout(30):
        while (await gateway.complete(model, PLAIN)).text != "main":
            await asyncio.sleep(0.1)


async def test_the_fallback_serves_when_the_model_cannot_be_reached(gateway, serve, closed_url):
    _, spare = await serve(["spare"])
    assert (await gateway.complete(Model("m", closed_url, fallback=spare), PLAIN)).text == "spare"


async def test_a_bad_request_fails_alone_and_once(gateway, serve):
    provider, model = await serve([error(400, "Invalid 'messages[1].name'")])
    with pytest.raises(ModelError, match=r"messages\[1\].name"):
        await gateway.complete(model, WITH_TOOLS)
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "This model's maximum context length is 8192 tokens."),
        (400, "Your input exceeds the context window of this model."),
        (400, "the request exceeds the available context size, try increasing it"),
        (500, "Context size has been exceeded."),
        (400, "prompt is too long: 210000 tokens > 200000 maximum"),
        (400, "The input token count (1200000) exceeds the maximum number of tokens allowed"),
        (400, "Range of input length should be [1, 30720]"),
        (400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192"),
        (429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 40000"),
        (413, "Payload Too Large"),
    ],
)
async def test_overflow_is_recognised_in_any_wording(gateway, serve, status, message):
    _, model = await serve([error(status, message)])
    with pytest.raises(ContextOverflow):
        await gateway.complete(model, PLAIN)


async def test_a_prompt_past_the_stated_context_is_not_sent(gateway, serve):
    provider, model = await serve([], context_tokens=500)
    with pytest.raises(ContextOverflow, match="takes 500 tokens"):
        await gateway.complete(model, Request([{"role": "user", "content": "退款" * 500}]))
    assert provider.requests == []


async def test_half_a_surrogate_pair_does_not_fail_the_request(gateway, serve):
    provider, model = await serve(["Hi."])
    await gateway.complete(model, Request([{"role": "user", "content": "退款 \ud83d"}]))
    assert provider.requests[0]["messages"][0]["content"] == "退款 ?"


@pytest.mark.filterwarnings("error")
def test_one_gateway_serves_one_event_loop_after_another(caplog):
    gateway = ModelGateway()

    async def many(model):
        return await asyncio.gather(*(gateway.complete(model, PLAIN) for _ in range(20)))

    with Provider(lambda _: "Hi.") as provider:
        for _ in range(3):
            assert {r.retries for r in asyncio.run(many(Model("m", provider.url)))} == {0}
    asyncio.run(gateway.aclose())
    assert "Unclosed" not in caplog.text


async def test_new_work_gives_way_briefly_to_queued_requests_unless_it_outranks_them(
    gateway, serve
):
    async def gives_way(priority):
        turned = asyncio.Event()
        asyncio.get_running_loop().call_soon(turned.set)
        await gateway.give_way(priority)
        return turned.is_set()

    _, model = await serve(lambda _: "Hi.", requests_per_minute=1)
    await gateway.complete(model, PLAIN)
    assert not await gives_way(0)
    queued = asyncio.create_task(gateway.complete(model, PLAIN))
    await asyncio.sleep(0)
    assert await gives_way(0) and not await gives_way(1) and not queued.done()
    queued.cancel()
    assert not await gives_way(0)
