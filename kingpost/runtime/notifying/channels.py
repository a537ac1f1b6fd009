"""Where notices go: a team's hooks, and the addresses of `Team(notify=)`."""

import asyncio
import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from kingpost.core.alerts import Alert
from kingpost.core.errors import KingpostError
from kingpost.core.extras import needing
from kingpost.core.run import Approval

News = Approval | Alert

_PLAIN = ("mailto", "json", "form", "xml")
"""The schemes whose text is known to reach its reader with no markup read into it."""


@dataclass(frozen=True, slots=True)
class Hook:
    """A function, sync or async, that takes one kind of news. It fails by raising."""

    function: Callable[..., Any]
    takes: type[News] | tuple[()]
    """The class of news that it is sent. With none, it gets only what names it."""
    at_once: int = 1000

    async def send(self, news: News, team: str, console: str) -> None:
        if inspect.iscoroutinefunction(self.function):
            await self.function(news)
        elif inspect.isawaitable(result := await asyncio.to_thread(self.function, news)):
            await result


@dataclass(frozen=True, slots=True)
class Address:
    """One of Apprise's services. It is sent one notice at a time, since Apprise paces them."""

    apprise: Any
    plain: bool
    takes = Approval | Alert
    at_once = 1

    async def send(self, news: News, team: str, console: str) -> None:
        from kingpost.runtime.notifying.message import message

        def send() -> None:
            title, body = message(news, team, console, self.plain)
            kind = "warning" if isinstance(news, Alert) else "info"
            if not self.apprise.notify(body, title, kind, body_format="text"):
                raise KingpostError('The service did not take it. The logger "apprise" says why.')

        await asyncio.to_thread(send)


Channel = Hook | Address


def addresses(urls: Sequence[str]) -> dict[str, Channel]:
    """Each is named for its scheme and its place among those of that scheme. So no secret is
    stored, and what an address failed to take goes to the one that replaces it."""
    if not urls:
        return {}
    with needing("notify", "notify="):
        from apprise import Apprise
    found, seen = dict[str, Channel](), Counter[str]()
    for place, url in enumerate(urls, 1):
        service: Any = Apprise.instantiate(url) if isinstance(url, str) else None
        if service is None:
            # The address is not shown, since it is a credential.
            raise KingpostError(
                f"Address {place} of notify= is not one that Apprise reads. Give text such as "
                "slack://A/B/C, feishu://TOKEN, mailtos://USER:PASSWORD@HOST or jsons://HOST/PATH."
            )
        scheme = service.url(privacy=True).partition(":")[0].removesuffix("s")
        seen[scheme] += 1
        # A webhook whose fields are renamed with ":" may be a chat service's.
        renamed = ":" in unquote(url.partition("?")[2]) and scheme != "mailto"
        plain = scheme in _PLAIN and not renamed
        found[f"{scheme}:{seen[scheme]}"] = Address(Apprise(service), plain)
    return found
