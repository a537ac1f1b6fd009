"""A ready-made tool that fetches pages from some hosts and no others."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from kingpost.checks.walking import parsed
from kingpost.core.errors import KingpostError, ToolError
from kingpost.core.tool import Tool, tool

MAX_REDIRECTS = 5


def http_tool(
    hosts: Sequence[str],
    *,
    name: str = "http_get",
    max_bytes: int = 1_000_000,
    seconds: float = 20.0,
) -> Tool:
    """A tool that GETs from `hosts`: "api.example.com" (HTTPS) or "http://127.0.0.1:8000". A
    credential named exactly like one of them is its Authorization header, and goes nowhere else."""
    import aiohttp
    from yarl import URL

    def origin(url: URL) -> tuple[str, str | None, int | None]:
        return url.scheme, url.raw_host, url.port

    allowed = {}
    for host in [hosts] if isinstance(hosts, str) else hosts:
        try:
            url = URL(host if "://" in host else f"https://{host}")
        except ValueError:
            url = URL()
        plain = url.path_qs == "/" and not {"*", "@"} & set(host)
        if url.scheme not in ("http", "https") or not url.host or not plain:
            raise KingpostError(f'"{host}" is not a host. Write it like "api.example.com".')
        allowed[origin(url)] = host
    listed = ", ".join(allowed.values())

    async def follow(url: URL, credentials: Mapping[str, str]) -> dict[str, Any]:
        first = origin(url)
        async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
            for _ in range(MAX_REDIRECTS + 1):
                if origin(url) not in allowed or "@" in url.raw_authority:
                    raise ToolError(
                        f"{url.scheme}://{url.host}:{url.port} is refused. Use {listed}."
                    )
                secret = credentials.get(allowed[first]) if origin(url) == first else None
                headers = {"Authorization": secret} if secret else {}
                async with session.get(url, headers=headers, allow_redirects=False) as reply:
                    if reply.status in (301, 302, 303, 307, 308) and "Location" in reply.headers:
                        url = url.join(URL(reply.headers["Location"]))
                        continue
                    if reply.status == 429 or reply.status >= 500:
                        raise ConnectionError(f"{url.host} answered {reply.status}.")
                    body = bytearray()
                    async for chunk in reply.content.iter_chunked(65536):
                        body += chunk
                        if len(body) > max_bytes:
                            raise ToolError(f"The response is larger than {max_bytes} bytes.")
                    text = body.decode(reply.charset or "utf-8", errors="replace")
                    if reply.status >= 400:
                        raise ToolError(f"{url.host} answered {reply.status}: {text[:300]}")
                    # As records, JSON is trimmed by rows and its amounts keep their units.
                    data = parsed(text) if reply.content_type.endswith("json") else text
                    form = "text" if data is text else "json"
                    return {"url": str(url), "status": reply.status, form: data}
        raise ToolError(f"There were more than {MAX_REDIRECTS} redirects.")

    async def get(ctx: Any, url: str) -> dict[str, Any]:
        try:
            async with asyncio.timeout(seconds):
                return await follow(URL(url), ctx.credentials)
        except TimeoutError:
            raise TimeoutError(f"the page took over {seconds:g} s.") from None
        except (ValueError, LookupError) as error:
            raise ToolError(f"The page cannot be fetched: {error}") from None

    about = f"Fetch a full URL with GET and return its text or JSON. Allowed hosts: {listed}."
    return tool(risk="read", name=name, description=about, timeout=seconds + 10)(get)
