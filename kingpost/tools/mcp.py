"""The tools of an MCP server, behind the same gateway as any other."""

import asyncio
import os
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.tool import Tool
from kingpost.tools.outside import ReportedFailure, outside_tool

if TYPE_CHECKING:
    from mcp import Client, types

MAX_TOOLS = 10_000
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
    stack = AsyncExitStack()
    # It is closed with no exception, since the client would wrap the caller's in a group.
    try:
        try:
            async with asyncio.timeout(timeout):
                client = await _connect(stack, server, env, headers)
                offered = await _listed(client)
        except KingpostError:
            raise
        except Exception as error:
            raise _unreachable(server, error) from error
        for name in {*rules, *(only or ())} - offered.keys():
            hint = did_you_mean(name, offered) or f" It has: {', '.join(list(offered)[:30])}."
            raise KingpostError(f'The MCP server has no tool "{name}".{hint}')
        chosen = [about for name, about in offered.items() if only is None or name in only]
        yield [_wrapped(client, about, prefix, rules.get(about.name, {})) for about in chosen]
    finally:
        await stack.aclose()


async def _connect(
    stack: AsyncExitStack,
    server: Server,
    env: Mapping[str, str] | None,
    headers: Mapping[str, str] | None,
) -> "Client":
    try:
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.streamable_http import streamable_http_client
    except ImportError:
        raise KingpostError("MCP tools need an extra: pip install 'kingpost[mcp]'.") from None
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


def _wrapped(client: "Client", about: "types.Tool", prefix: str, rules: Mapping[str, Any]) -> Tool:
    async def send(args: dict[str, Any]) -> Any:
        try:
            result = await client.call_tool(about.name, args)
        except Exception as error:
            # With no result from the tool, nobody knows whether it ran.
            raise ConnectionError(f"{type(error).__name__}: {error}") from None
        text = "\n".join(map(_as_text, result.content))
        if result.is_error:
            raise ReportedFailure(text or f"{about.name} failed.")
        return text if result.structured_content is None else result.structured_content

    return outside_tool(send, prefix + about.name, about.description, about.input_schema, rules)


def _as_text(block: Any) -> str:
    inner = getattr(block, "resource", block)
    return str(getattr(inner, "text", f"[{block.type} {getattr(inner, 'uri', 'left out')}]"))
