"""Users' own LangChain models, and LangChain's callbacks."""

import asyncio
import json
import os
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.language_models import FakeListChatModel
from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph

from kingpost.core.chat import Request
from kingpost.core.errors import ContextOverflow, ProviderRefused
from kingpost.models.model import Model, as_model
from tests.models.asks import MESSAGES, PLAIN, TOOLS, TOTAL, WITH_TOOLS
from tests.provider import calls, error, hang, text

pytestmark = pytest.mark.usefixtures("quick_backoff")


class VendorChat(ChatOpenAI):
    """Stands for the integrations that subclass ChatOpenAI, whose own code has to run."""


@pytest.fixture(params=[ChatOpenAI, VendorChat])
def own(request, serve):
    async def own(script, **fields):
        provider, _ = await serve(script)
        return provider, request.param(model="m", base_url=provider.url, api_key="k", **fields)

    return own


def graph_of(gateway, model, request):
    async def ask(_: dict) -> dict:
        return {"reply": await gateway.complete(model, request)}

    return StateGraph(dict).add_node(ask).add_edge(START, "ask").compile()


async def test_its_own_retries_are_off_and_it_gets_a_timeout(gateway, own):
    script = [error(500), hang, error(429)]
    provider, chat = await own(lambda _: script.pop(0) if script else "Hi.")
    reply = await gateway.complete(Model(chat, timeout=1), PLAIN)
    assert reply.retries >= max(3, len(provider.requests) - 1)
    assert chat.root_async_client.max_retries == 2


async def test_its_settings_and_callbacks_are_kept(gateway, own):
    counter = UsageMetadataCallbackHandler()
    fields = {"temperature": 0.5, "extra_body": {"top_k": 3}, "default_headers": {"x-team": "a"}}
    provider, chat = await own([text("{}", usage=(200, 7))], callbacks=[counter], **fields)
    await gateway.complete(as_model(chat), Request(MESSAGES, output=TOTAL, max_tokens=9))
    [body], [headers] = provider.requests, provider.headers
    assert (body["temperature"], body["top_k"], headers["x-team"]) == (0.5, 3, "a")
    assert body.get("max_tokens", body.get("max_completion_tokens")) == 9
    assert body["response_format"]["json_schema"]["schema"] == TOTAL
    assert counter.usage_metadata["m"]["total_tokens"] == 207


@pytest.mark.parametrize("finish", ["length", "tool_calls"])
@pytest.mark.parametrize("mode", [["values"], ["values", "messages"]])
async def test_its_cut_off_arguments_are_not_completed(gateway, own, mode, finish):
    _, chat = await own([calls(("refund", '{"cents": 12'), finish=finish)])
    graph = graph_of(gateway, as_model(chat), WITH_TOOLS)
    reply = [part async for part in graph.astream({}, stream_mode=mode)][-1][1]["reply"]
    assert reply.calls[0].arguments == '{"cents": 12'
    assert (reply.finish == "length") == (finish == "length")


async def test_its_broken_stream_is_asked_for_again(gateway, own):
    _, chat = await own([text("Do n", cut="quietly"), "Do not pay."])
    assert (await gateway.complete(as_model(chat), PLAIN, on_token=[].append)).text == "Do not pay."


async def test_its_errors_are_told_apart(gateway, own):
    _, chat = await own([error(400, "exceeds the available context size"), error(401)])
    for expected in (ContextOverflow, ProviderRefused):
        with pytest.raises(expected):
            await gateway.complete(as_model(chat), PLAIN)


async def test_it_can_be_forced_to_a_tool(gateway, own):
    provider, chat = await own([calls(("refund", {}))])
    await gateway.complete(as_model(chat), Request(MESSAGES, TOOLS, force=["refund"]))
    assert provider.requests[0]["tool_choice"]["function"] == {"name": "refund"}


async def test_a_graph_streams_tokens_only_when_asked_for_messages(gateway, serve):
    provider, model = await serve(lambda _: "Your order is on its way.")
    graph = graph_of(gateway, model, PLAIN)
    tokens = [chunk.content async for chunk, _ in graph.astream({}, stream_mode="messages")]
    assert len(tokens) > 1 and "".join(tokens) == "Your order is on its way."
    await graph.ainvoke({})
    assert [body.get("stream") for body in provider.requests] == [True, None]


async def test_a_model_class_with_no_tool_calling_chooses_an_action(gateway):
    chat = FakeListChatModel(responses=[json.dumps({"action": "lookup", "arguments": {}})])
    assert (await gateway.complete(as_model(chat), WITH_TOOLS)).calls[0].name == "lookup"


async def test_a_socks_proxy_in_the_environment_is_spoken_to_in_socks(gateway, serve, monkeypatch):
    provider, _ = await serve(["Hi."])
    greetings = []

    async def copy(reader, writer):
        with closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    async def socks(reader, writer):
        greetings.append(await reader.read(64))
        writer.write(b"\5\0")
        await reader.read(300)
        writer.write(b"\5\0\0\1" + bytes(6))
        answers, requests = await asyncio.open_connection("127.0.0.1", urlsplit(provider.url).port)
        await asyncio.gather(copy(reader, requests), copy(answers, writer))

    async with await asyncio.start_server(socks, "127.0.0.1", 0) as proxy:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        chat = ChatOpenAI(model="m", base_url=provider.url, api_key="k")
        assert (await gateway.complete(Model(chat, patience=2), PLAIN)).text == "Hi."
        await gateway.aclose()
    assert greetings[0].startswith(b"\5")
