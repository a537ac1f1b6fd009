"""The refusal of one request does not prove that an earlier one of the same call did nothing."""

import socket
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from inspect import iscoroutinefunction

import aiohttp
import httpx
import httpx2
import pytest
import requests

from kingpost import ToolError, tool
from tests.shop import paying, solo


@pytest.fixture
def service(monkeypatch):
    """It answers with its `statuses` in turn. Its `/gone` leads to a port that nobody hears."""
    monkeypatch.setenv("no_proxy", "*")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(server.statuses.pop(0))
            self.send_header("Location", gone if self.path == "/gone" else "/receipt")
            self.end_headers()

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server, socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        gone = f"http://127.0.0.1:{unheard.getsockname()[1]}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def by_urllib(url):
    urllib.request.build_opener().open(url, b"")


def by_httpx(url):
    httpx.post(url, follow_redirects=True, verify=False).raise_for_status()


def retrying(url):
    with requests.Session() as session:
        retry = requests.adapters.Retry(1, status_forcelist=[500], allowed_methods=None)
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
        session.post(url).raise_for_status()


def then_reading(url):
    httpx.post(url, verify=False)
    httpx.get(url, verify=False).raise_for_status()


def after_reading(url):
    requests.get(url)
    requests.post(url).raise_for_status()


def explaining(url):
    try:
        retrying(url)
    except OSError as error:
        raise ToolError("It failed.") from error


def twice_by_httpx(url):
    httpx.post(url, verify=False)
    httpx.post(url, verify=False).raise_for_status()


async def twice_by_httpx2(url):
    async with httpx2.AsyncClient(verify=False) as client:
        await client.post(url)
        (await client.post(url)).raise_for_status()


async def by_aiohttp(url):
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        await session.post(url)


async def twice_by_aiohttp(url):
    await by_aiohttp(url)
    await by_aiohttp(url)


def lazily(url):
    yield by_urllib(url)
    raise ToolError("No second page.")


@pytest.mark.parametrize(
    ("post", "path", "statuses", "doubt"),
    [
        (by_urllib, "/", [303, 404], True),
        (by_urllib, "/gone", [303], True),
        (by_httpx, "/", [303, 404], True),
        (by_httpx, "/gone", [303], True),
        (retrying, "/", [500, 409], True),
        (explaining, "/", [500, 409], True),
        (then_reading, "/", [200, 404], True),
        (lazily, "/", [200], True),
        (twice_by_httpx, "/", [500, 409], True),
        (twice_by_httpx2, "/", [200, 402], True),
        (twice_by_aiohttp, "/", [200, 402], True),
        (by_aiohttp, "/gone", [303], True),
        (by_aiohttp, "/", [402, 402], False),
        (by_httpx, "/", [402, 402], False),
        (explaining, "/", [402, 402], False),
        (after_reading, "/", [200, 402, 200, 402], False),
    ],
)
async def test_a_refusal_after_a_payment_is_a_doubt(db, service, post, path, statuses, doubt):
    url = f"http://127.0.0.1:{service.server_port}{path}"

    def pay(order_id: str, cents: int):
        return post(url)

    async def apay(order_id: str, cents: int):
        return await post(url)

    declare = tool(risk="write", name="refund", description="Pay.")
    refund = declare(apay if iscoroutinefunction(post) else pay)
    service.statuses = [*statuses, 200, 200]  # for a payment that is made again
    run = await solo(db, paying(), refund).run("x")
    assert (run.status, service.statuses) == ("waiting" if doubt else "failed", [200, 200])
