"""A table from a file or from an HTTP address."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from ssl import SSLContext
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urljoin, urlsplit

from kingpost.core.errors import KingpostError, ToolError
from kingpost.core.jsonish import loads
from kingpost.teams.parts.tables import MAX_ROWS, Column, Table, read_table

MAX_BYTES = 100_000_000
MAX_PAGES = 200
MAX_REDIRECTS = 5


def is_url(source: object) -> bool:
    return str(source).lower().startswith(("http://", "https://"))


def shown(url: str) -> str:
    """An address without its password and query, which may hold a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def follow(base: str, link: str) -> str:
    """Where a link in a source's reply leads. Only its owner chooses which hosts are called."""
    target = urljoin(base, link)
    if _origin(target) != _origin(base):
        raise ToolError(f"{shown(base)} links to another host, which is not called.")
    return urlsplit(target)._replace(netloc=urlsplit(base).netloc).geturl()


def _origin(url: str) -> tuple[str, str, int | None]:
    parts = urlsplit(url)
    with suppress(ValueError):
        if parts.hostname:
            return parts.scheme, parts.hostname, parts.port
    raise ToolError(f"{shown(url)} is not an address. Check its host and its port.")


@cache
def _trust() -> SSLContext:
    import httpx2

    return httpx2.create_ssl_context()


async def download(url: str, timeout: float) -> tuple[bytes, str | None]:
    """A reply's body, and its link to a next page. A fault that may pass is an `OSError`, so that
    the gateway tries again; any other is a `ToolError`."""
    import httpx2

    _origin(url)
    trust = await asyncio.to_thread(_trust)
    try:
        async with (
            asyncio.timeout(timeout),
            httpx2.AsyncClient(timeout=None, verify=trust) as client,
        ):
            for _ in range(MAX_REDIRECTS + 1):
                async with client.stream("GET", url) as reply:
                    if reply.has_redirect_location:
                        url = follow(url, reply.headers["location"])
                        continue
                    if not reply.is_success:
                        passing = reply.status_code >= 500 or reply.status_code in (408, 429)
                        fault = ConnectionError if passing else ToolError
                        raise fault(f"{shown(url)} answered HTTP {reply.status_code}.")
                    body = bytearray()
                    async for chunk in reply.aiter_bytes():
                        body += chunk
                        if len(body) > MAX_BYTES:
                            raise ToolError(f"{shown(url)} sent over {MAX_BYTES // 10**6} MB.")
                    return bytes(body), reply.links.get("next", {}).get("url")
    except TimeoutError:
        raise TimeoutError(f"{shown(url)} gave no answer in {timeout:g} s.") from None
    except httpx2.HTTPError as error:
        raise ConnectionError(f"{shown(url)} cannot be reached ({type(error).__name__}).") from None
    raise ToolError(f"{shown(url)} redirects more than {MAX_REDIRECTS} times.")


async def load_table(source: str | Path, columns: Mapping[str, Column], timeout: float) -> Table:
    """Read a file, or every page of an address. It is meant to be called inside a tool."""
    if not is_url(source):
        return await asyncio.to_thread(read_table, Path(source), columns)
    url, whole = str(source), Table(shown(str(source)))
    for page in range(1, MAX_PAGES + 1):
        body, link = await download(url, timeout)
        name = whole.name if page == 1 else f"{whole.name} (page {page})"
        table = await asyncio.to_thread(table_in, body, columns, name)
        whole.rows += table.rows
        whole.problems += table.problems
        whole.faulty += table.faulty
        if not (link := link or await asyncio.to_thread(_next_page, body)):
            return whole
        if len(whole.rows) > MAX_ROWS:
            break
        url = follow(url, link)
    raise ToolError(f"{whole.name} has over {MAX_PAGES} pages or {MAX_ROWS:,} rows. Narrow it.")


def table_in(body: bytes, columns: Mapping[str, Column], name: str) -> Table:
    """The table in a reply."""
    start = body[:100].lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if start == b"<":
        raise ToolError(f"{name} sent a web page. A source gives JSON, CSV or xlsx.")
    with TemporaryDirectory() as folder:
        file = Path(folder, "reply.json" if start in (b"[", b"{") else "reply.csv")
        file.write_bytes(body)
        try:
            return read_table(file, columns, name)
        except KingpostError as error:
            raise ToolError(str(error).replace(str(file), name)) from None


def _next_page(body: bytes) -> str | None:
    if re.search(rb'"next(?:_url|_page)?"\s*:\s*"', body):
        with suppress(ValueError, AttributeError, TypeError):
            data: Any = loads(body.decode())
            data = {**data.get("links", {}), **data}
            links = (data.get(key) for key in ("next", "next_url", "next_page"))
            return next((link for link in links if isinstance(link, str)), None)
    return None
