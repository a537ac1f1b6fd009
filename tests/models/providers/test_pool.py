"""The way to a named model: its headers, proxies, certificates, redirects and compression."""

import os
import ssl
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest
from aiohttp import web

from kingpost.core.errors import ProviderRefused
from kingpost.models.model import Model
from tests.models.asks import PLAIN

pytestmark = pytest.mark.usefixtures("quick_backoff")


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
async def listen():
    """Serve every request with one handler. Returns the host and port."""
    async with AsyncExitStack() as stack:

        async def start(handler, tls=None):
            runner = web.ServerRunner(web.Server(handler))
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
            return f"127.0.0.1:{runner.addresses[0][1]}"

        yield start


def saying(words):
    async def handler(_):
        reply = web.json_response({"choices": [{"message": {"content": words}}]})
        reply.enable_compression(web.ContentCoding.gzip)
        return reply

    return handler


async def test_the_headers_in_the_environment_are_sent(gateway, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-2")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Route: eu:west\nnonsense\nuser-agent: 商店")
    provider, model = await serve(["Hi."])
    await gateway.complete(model, PLAIN)
    names = "openai-organization", "openai-project", "x-route", "user-agent"
    sent = [provider.headers[0].getall(name) for name in names]
    assert sent == [["org-1"], ["proj-2"], ["eu:west"], ["商店"]]


@pytest.mark.parametrize("exempt, said", [("", "Proxied."), ("127.0.0.1", "Direct.")])
async def test_a_proxy_is_used_unless_the_host_is_exempt(
    gateway, listen, monkeypatch, exempt, said
):
    monkeypatch.setenv("HTTP_PROXY", f"http://{await listen(saying('Proxied.'))}")
    monkeypatch.setenv("NO_PROXY", exempt)
    model = Model("m", f"http://{await listen(saying('Direct.'))}/v1")
    assert (await gateway.complete(model, PLAIN)).text == said


async def test_a_redirect_is_followed_without_the_key(gateway, serve, listen):
    provider, _ = await serve(["Hi."])

    async def moved(_):
        return web.Response(status=307, headers={"Location": f"{provider.url}/chat/completions"})

    model = Model("m", f"http://{await listen(moved)}/v1", api_key="k")
    assert (await gateway.complete(model, PLAIN)).text == "Hi."
    assert "authorization" not in provider.headers[0]


async def test_only_a_trusted_certificate_is_accepted(gateway, listen, monkeypatch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    files = "-keyout", key, "-out", certificate
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1", *files], check=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    model = Model("m", f"https://{await listen(saying('Hi.'), tls)}/v1")
    with pytest.raises(ProviderRefused, match="CERTIFICATE_VERIFY_FAILED"):
        await gateway.complete(model, PLAIN)
    await gateway.aclose()
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert (await gateway.complete(model, PLAIN)).text == "Hi."


def test_a_named_model_is_asked_without_importing_the_openai_client(tmp_path):
    code = """
import asyncio, sys
from kingpost import Team, Worker, Model
from tests.provider import Provider

async def main():
    async with Provider(["Hi."]) as provider:
        model = Model("m", provider.url)
        async with Team([Worker("w", "Greet.")], model=model, db=sys.argv[1]) as team:
            assert (await team.run("Hello")).output == "Hi."

asyncio.run(main())
assert "openai" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "runs.db"], check=True)
