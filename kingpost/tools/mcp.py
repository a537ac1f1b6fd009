"""The tools of an MCP server, behind the same gateway as any other."""

import asyncio
import os
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.extras import needing
from kingpost.core.jsonish import as_text
from kingpost.core.tool import Tool
from kingpost.tools.outside import NeverCalled, ReportedFailure, outside_tool

if TYPE_CHECKING:
    from mcp import Client, types

MAX_TOOLS = 10_000
_NOT_RUN = (-32601, -32602)
"""JSON-RPC's "method not found" and "invalid params"."""
Server = str | Sequence[str | os.PathLike[str]]


@asynccontextmanager
async def mcp_tools(
    server: Server,
    *,
    rules: Mapping[str, Mapping[str, Any]] | None = None,
    only: Collection[str] | None = None,
    prefix: str = "",
    env: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = 60.0,
) -> AsyncIterator[list[Tool]]:
    """Connect to a URL, or start a command given as a list, and yield the server's tools.

    `rules` gives a tool's name the options of `@tool`. A tool is irreversible until they say
    otherwise, whatever the server says of it. `timeout` is for connecting.
    """
    rules = rules or {}
    if isinstance(server, str) != str(server).startswith(("http://", "https://")) or not server:
        raise KingpostError('An MCP server is a URL, or a command as a list: ["python", "it.py"].')
    link = _Link(server, env, headers, timeout)
    try:
        offered = await link.open()
        for name in {*rules, *(only or ())} - offered.keys():
            hint = did_you_mean(name, offered) or f" It has: {', '.join(list(offered)[:30])}."
            raise KingpostError(f'The MCP server has no tool "{name}".{hint}')
        chosen = [about for name, about in offered.items() if only is None or name in only]
        yield [_wrapped(link, about, prefix, rules.get(about.name, {})) for about in chosen]
    finally:
        link.ended = True
        await link.close()


class _Link:
    """A connection that is opened again when it has died. A task of its own holds the client,
    which has to be closed by the task that opened it."""

    def __init__(
        self,
        server: Server,
        env: Mapping[str, str] | None,
        headers: Mapping[str, str] | None,
        timeout: float,
    ) -> None:
        self._server, self._env, self._headers, self._timeout = server, env, headers, timeout
        self._client: Client | None = None
        self._holder: asyncio.Task[None] | None = None
        self._closing, self._lock = asyncio.Event(), asyncio.Lock()
        self.ended = self.suspect = self._connecting = False

    async def open(self) -> dict[str, "types.Tool"]:
        """Connect, and list the tools."""
        opened: asyncio.Future[dict[str, types.Tool]] = asyncio.get_running_loop().create_future()
        self._closing = asyncio.Event()
        self._holder = asyncio.create_task(self._hold(opened, self._closing))
        return await opened

    async def close(self) -> None:
        self._closing.set()
        if self._holder is not None:
            if self._connecting:
                self._holder.cancel()
            await asyncio.wait([self._holder])

    async def client(self, checked: bool) -> "Client":
        """The client. If `checked`, or after a failure, its server has just answered, since a write
        that is sent to a dead one would be in doubt."""
        if self._client is not None and not (checked or self.suspect):
            return self._client
        async with self._lock:
            if self.ended:
                raise NeverCalled("Its MCP server was closed when its `async with` block ended.")
            if not await self._answers():
                await self.close()
                with suppress(KingpostError):
                    await self.open()
            if self._client is None:
                raise NeverCalled("Its MCP server is down, and could not be connected again.")
            self.suspect = False
            return self._client

    async def _answers(self) -> bool:
        with suppress(Exception):
            return bool(self._client and await self._client.session.list_tools())
        return False

    async def _hold(self, opened: "asyncio.Future[Any]", closing: asyncio.Event) -> None:
        stack, self._connecting = AsyncExitStack(), True
        try:
            async with asyncio.timeout(self._timeout):
                client = await _connect(stack, self._server, self._env, self._headers)
                offered = await _listed(client)
            self._client, self._connecting = client, False
            if not opened.done():
                opened.set_result(offered)
            await closing.wait()
        except Exception as error:
            if not opened.done():
                known = isinstance(error, KingpostError)
                opened.set_exception(error if known else _unreachable(self._server, error))
        finally:
            self._client, self._connecting = None, False
            if not opened.done():
                opened.set_exception(_unreachable(self._server, ConnectionError("it was closed")))
            with suppress(Exception):
                await stack.aclose()


async def _connect(
    stack: AsyncExitStack,
    server: Server,
    env: Mapping[str, str] | None,
    headers: Mapping[str, str] | None,
) -> "Client":
    with needing("mcp", "`mcp_tools`"):
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.streamable_http import streamable_http_client
    if not isinstance(server, str):
        command, *args = (os.fspath(part) for part in server)
        started = StdioServerParameters(command=command, args=args, env=dict(env or {}))
        return await stack.enter_async_context(Client(started))
    # Each tool has a timeout of its own.
    http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=None))
    # Otherwise one dropped request would cancel the caller's whole block.
    transport = streamable_http_client(server, http_client=http, keep_open_on_network_error=True)
    return await stack.enter_async_context(Client(transport))


async def _listed(client: "Client") -> dict[str, "types.Tool"]:
    found, cursor = dict[str, "types.Tool"](), None
    while len(found) <= MAX_TOOLS:
        page = await client.list_tools(cursor=cursor)
        found |= {about.name: about for about in page.tools}
        if not (cursor := page.next_cursor):
            return found
    raise KingpostError(f"The MCP server lists over {MAX_TOOLS:,} tools, which is the limit.")


def _unreachable(server: Server, error: BaseException) -> KingpostError:
    """It names no more than the host or the program, since the rest may hold a key."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    name = urlsplit(server).netloc.rpartition("@")[2] if isinstance(server, str) else server[0]
    return KingpostError(
        f'The MCP server "{name}" did not answer ({type(error).__name__}: {error}). '
        "Check its address or command, and its credentials."
    )


def _wrapped(link: _Link, about: "types.Tool", prefix: str, rules: Mapping[str, Any]) -> Tool:
    async def send(args: dict[str, Any]) -> Any:
        client = await link.client(checked=made.writes)
        try:
            result = await client.call_tool(about.name, args)
        except Exception as error:
            if getattr(error, "code", None) in _NOT_RUN:
                raise NeverCalled(str(error)) from None
            # With no result from the tool, nobody knows whether it ran.
            link.suspect = True
            raise ConnectionError(f"{type(error).__name__}: {error}") from None
        text = "\n".join(_as_text(block) for block in result.content if not _as_file(block))
        if result.is_error:
            raise ReportedFailure(text or f"{about.name} failed.")
        value = text if result.structured_content is None else result.structured_content
        files = [file for block in result.content if (file := _as_file(block))]
        return [{"type": "text", "text": as_text(value)}, *files] if files else value

    name = prefix + about.name
    made = outside_tool(send, name, about.description, about.input_schema, rules, ecma=True)
    return made


def _as_file(block: Any) -> dict[str, str] | None:
    inner = getattr(block, "resource", block)
    data = getattr(inner, "blob", None) or getattr(inner, "data", None)
    mime_type = getattr(inner, "mime_type", None) or ""
    if data and mime_type.startswith(("image/", "audio/", "application/pdf")):
        return {"type": "file", "base64": data, "mime_type": mime_type}
    return None


def _as_text(block: Any) -> str:
    inner = getattr(block, "resource", block)
    return str(getattr(inner, "text", f"[{block.type} {getattr(inner, 'uri', 'left out')}]"))
