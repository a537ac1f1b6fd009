"""The HTTP connections to a model: httpx2's interface, which OpenAI's client and users' own
clients share, over aiohttp, which takes a third of the CPU.

OpenAI's package has such a transport too, but importing it takes a quarter of a command's time.
"""

import ssl
from collections.abc import AsyncIterator
from functools import cached_property, lru_cache
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2

# The gateway times the whole request, so a client need only notice a host that never answers.
TIMEOUT = httpx2.Timeout(None, connect=10.0)
_MOST, _IDLE_SECONDS = 1000, 5.0
_timeout = lru_cache(aiohttp.ClientTimeout)


def new_pool(url: str) -> httpx2.AsyncClient:
    """Connections for the running loop, signed with the password in `url` if it has one."""
    parts = httpx2.URL(url)
    # Only httpx2's own transport reads the environment's proxies, and speaks SOCKS.
    proxied = getproxies().keys() & {"http", "https", "all"} and not proxy_bypass(parts.host)
    return httpx2.AsyncClient(
        auth=(parts.username, parts.password) if parts.userinfo else None,
        transport=None if proxied else _Transport(),
        limits=httpx2.Limits(max_connections=_MOST, keepalive_expiry=_IDLE_SECONDS),
        follow_redirects=True,
    )


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self) -> None:
        connector = aiohttp.TCPConnector(limit=_MOST, keepalive_timeout=_IDLE_SECONDS)
        self._session = aiohttp.ClientSession(connector=connector, auto_decompress=False)

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        return httpx2.create_ssl_context()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        seconds = request.extensions["timeout"]
        try:
            response = await self._session.request(
                request.method,
                str(request.url),
                headers=request.headers.multi_items(),
                data=await request.aread(),
                allow_redirects=False,
                ssl=self._certificates if request.url.scheme == "https" else True,
                timeout=_timeout(
                    connect=seconds["pool"],
                    sock_connect=seconds["connect"],
                    sock_read=seconds["read"],
                ),
            )
        except aiohttp.ClientError as error:
            raise _translated(error) from error
        body = _Body(response)
        return httpx2.Response(response.status, headers=response.raw_headers, stream=body)

    async def aclose(self) -> None:
        await self._session.close()


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            while chunk := await self._response.content.readany():
                yield chunk
        except aiohttp.ClientError as error:
            raise _translated(error) from error

    async def aclose(self) -> None:
        self._response.release()


def _translated(error: aiohttp.ClientError) -> httpx2.TransportError:
    if isinstance(error, aiohttp.ClientConnectorError):
        return httpx2.ConnectError(str(error))
    kind = httpx2.TimeoutException if isinstance(error, TimeoutError) else httpx2.NetworkError
    return kind(str(error))
