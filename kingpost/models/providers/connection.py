"""What the gateway needs of a way to reach a model."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

import httpx2

from kingpost.models.model import Model, public_url
from kingpost.models.providers.dialect import Dialect
from kingpost.models.providers.replies import Completion

Client = TypeVar("Client")
OnToken = Callable[[str], None] | None

_OPENAI_HOSTS = ("api.openai.com", ".openai.azure.com")
_RESPONSES_ONLY = re.compile(r"gpt-(5\.[5-9]|[6-9])|-pro\b|codex")
"""OpenAI's models that are known to take tools only there. Any other says so when it is asked."""
_CACHED_ON_BEDROCK = re.compile(r"claude(?!-3-(haiku|sonnet|opus|5-sonnet)|-v2|-instant)|\.nova-")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Connection(ABC, Generic[Client]):
    """How to reach one model. Each event loop that uses it has a client of its own."""

    compatible = True
    """Whether the server speaks OpenAI's protocol, parts of which it may ignore."""
    refused = False
    """Whether the provider has refused its key, account or model."""

    def __init__(self, model: Model, url: str, key: str) -> None:
        self.model, self.url, self.key = model, url.rstrip("/"), key
        host = urlsplit(url).hostname or ""
        self.official, self.local = host.endswith(_OPENAI_HOSTS), host in _LOOPBACK
        self.name = f'The model "{model.name}"' + (f" at {public_url(self.url)}" if host else "")
        self._host = urlsplit(public_url(url)).netloc
        self._open: dict[asyncio.AbstractEventLoop, tuple[Client, AsyncGenerator[None]]] = {}

    def first_dialect(self) -> Dialect:
        """What the server is taken to accept until it shows otherwise."""
        model = self.model
        needs_it = self._host == "api.openai.com" and _RESPONSES_ONLY.search(model.id)
        chosen = getattr(model.chat, "use_responses_api", model.options.get("use_responses_api"))
        caching: Any = None
        if model.provider == "anthropic" or model.id.startswith("anthropic/"):
            caching = "marks"
        elif model.provider == "bedrock_converse" and _CACHED_ON_BEDROCK.search(model.id):
            caching = "argument"
        return Dialect(
            tools=model.tool_calling != "schema",
            mixes=self.official,
            signatures=model.served_by() == "gcp.gemini",
            responses=bool(chosen or (needs_it and model.may_use_responses())),
            caching=caching,
        )

    def origin(self, dialect: Dialect) -> str:
        """Who can read the opaque part of this model's turns. A router has many makers' models."""
        maker = self.model.id.rpartition("/")[0]
        return " ".join(filter(None, [self._host, maker, "responses" if dialect.responses else ""]))

    @abstractmethod
    async def send(self, body: dict[str, Any], on_token: OnToken, dialect: Dialect) -> Completion:
        """Send a request in the OpenAI chat format, once."""

    @abstractmethod
    def build_client(self) -> tuple[Client, httpx2.AsyncClient | None]:
        """A client that does not retry, and the pool to close with it."""

    def outdated(self) -> bool:
        """Whether the key or address in the environment has changed, say to fix a refusal."""
        return False

    async def client(self) -> Client:
        """The client of the running loop."""
        loop = asyncio.get_running_loop()
        if loop not in self._open:
            client, pool = self.build_client()
            closer = self._closing(loop, pool)
            self._open[loop] = client, closer
            await anext(closer)
        return self._open[loop][0]

    async def aclose(self) -> None:
        """Close the running loop's client, and leave those of other threads alone."""
        if opened := self._open.get(asyncio.get_running_loop()):
            await opened[1].aclose()

    async def _closing(
        self, loop: asyncio.AbstractEventLoop, pool: httpx2.AsyncClient | None
    ) -> AsyncGenerator[None]:
        """Closes a pool with its loop, since `asyncio.run` finishes open generators at its end."""
        try:
            yield
        finally:
            self._open.pop(loop, None)
            if pool is not None:
                await pool.aclose()
