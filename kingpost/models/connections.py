"""A model's client, with its own retries switched off, and what is known of its server."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import SecretStr

from kingpost.core.errors import ProviderRefused
from kingpost.models import bridge
from kingpost.models.client import SteadyClient
from kingpost.models.dialect import Dialect
from kingpost.models.lean import LeanChatOpenAI
from kingpost.models.model import LIMIT_FIELDS, Model, public_url
from kingpost.models.replies import Completion

_OPENAI_HOSTS = ("api.openai.com", ".openai.azure.com")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The gateway times the whole request, so the client need only notice a host that never answers.
_TIMEOUT = httpx2.Timeout(None, connect=10.0)
_NO_KEY = "no-key"


class Connection:
    """How to reach one model. Each event loop that uses it has a client of its own."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._own = model.chat if isinstance(model.chat, BaseChatOpenAI) else None
        self.compatible = model.chat is None or self._own is not None
        """Whether the server speaks OpenAI's protocol, parts of which it may ignore."""
        self.url = model.url() if model.chat is None else ""
        self.key = ""
        if self._own is not None:
            client = self._own.root_async_client
            self.url = str(client.base_url).rstrip("/")
            if isinstance(self._own.openai_api_key, SecretStr):
                self.key = client.api_key
        host = urlsplit(self.url).hostname or ""
        self.official = host.endswith(_OPENAI_HOSTS)
        self._environment = usual_url, usual_key = _environment()
        if model.chat is None:
            # The environment's key is for the environment's server, not for any other.
            usual = self.official or self.url == usual_url.strip().rstrip("/")
            self.key = (model.api_key or (usual_key if usual else "")).strip()
        self.local = host in _LOOPBACK
        self.name = f'The model "{model.name}"' + (f" at {public_url(self.url)}" if host else "")
        if model.chat is None:
            self._check_key()
        self._lean = model.chat is None or _is_plain(model.chat)
        self._defaults = self._default_fields()
        self._open: dict[asyncio.AbstractEventLoop, tuple[BaseChatModel, AsyncGenerator[None]]] = {}

    def outdated(self) -> bool:
        """Whether the key or address in the environment has changed, say to fix a refusal."""
        return self._model.chat is None and self._environment != _environment()

    def first_dialect(self) -> Dialect:
        chat, tools = self._model.chat, self._model.tool_calling != "schema"
        if chat is None or self.compatible:
            field = "max_completion_tokens" if self.official and self._lean else "max_tokens"
            field = next((name for name in LIMIT_FIELDS if name in self._model.options), field)
            return Dialect(tools=tools, mixes=self.official, limit_field=field)
        return Dialect(
            tools=tools and bridge.has_tools(chat),
            formats="json_schema" if bridge.has_schemas(chat) else "none",
            mixes=True,
        )

    async def open(self) -> BaseChatModel:
        """The chat model for the running loop."""
        loop = asyncio.get_running_loop()
        if loop not in self._open:
            chat, pool = self._build()
            closer = self._closing(loop, pool)
            self._open[loop] = chat, closer
            await anext(closer)
        return self._open[loop][0]

    async def send(
        self, body: dict[str, Any], on_token: Callable[[str], None] | None, dialect: Dialect
    ) -> Completion:
        chat = await self.open()
        async with asyncio.timeout(self._model.timeout):
            if isinstance(chat, LeanChatOpenAI):
                body = {**self._defaults, **body}
                return await chat.complete(body, on_token, stream_usage=dialect.stream_usage)
            return await bridge.ask(chat, body, on_token)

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

    def _check_key(self) -> None:
        if self.official and not self.key:
            raise ProviderRefused(
                f"{self.name} needs an API key. Set OPENAI_API_KEY, or set OPENAI_BASE_URL to a "
                "server that needs none, then run again to continue."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise ProviderRefused(
                f"{self.name} has an API key with characters that no key has. Copy it afresh, "
                "then run again to continue."
            )

    def _default_fields(self) -> dict[str, Any]:
        if self._own is None or not self._lean:
            return {"model": self._model.name}
        fields = dict(self._own._default_params)
        fields |= fields.pop("extra_body", None) or {}
        return {k: v for k, v in fields.items() if k not in ("stream", *LIMIT_FIELDS)}

    def _build(self) -> tuple[BaseChatModel, httpx2.AsyncClient | None]:
        if self._own is not None:
            return self._adopt(self._own)
        if self._model.chat is not None:
            return self._model.chat, None
        url, key = httpx2.URL(self.url), self.key or _NO_KEY
        # The aiohttp transport refuses a URL with a password, and a query would end up mid-path.
        pool = openai.DefaultAioHttpClient(
            auth=(url.username, url.password) if url.userinfo else None
        )
        client = SteadyClient(
            api_key=key,
            base_url=public_url(self.url),
            default_query=dict(url.params),
            max_retries=0,
            timeout=_TIMEOUT,
            http_client=pool,
        )
        chat = LeanChatOpenAI(
            model=self._model.name,
            api_key=SecretStr(key),
            base_url=public_url(self.url),
            use_responses_api=False,
            stream_usage=True,
            max_retries=0,
            timeout=self._model.timeout,
            **_clients(client),
        )
        return chat, pool

    def _adopt(self, own: BaseChatOpenAI) -> tuple[BaseChatModel, httpx2.AsyncClient | None]:
        """A copy of a user's model that does not retry. The original is left as it was."""
        client = own.root_async_client
        pool = None if own.http_async_client or own.openai_proxy else openai.DefaultAioHttpClient()
        timeout = _TIMEOUT if own.request_timeout is None else client.timeout
        settings: dict[str, Any] = {"max_retries": 0, "timeout": timeout, "http_client": pool}
        if self._lean and pool is not None and self.key and type(client) is openai.AsyncOpenAI:
            client = SteadyClient(
                api_key=self.key,
                organization=client.organization,
                project=client.project,
                base_url=client.base_url,
                default_headers=client._custom_headers,
                default_query=client._custom_query,
                **settings,
            )
        else:
            client = client.with_options(**settings)
        if not self._lean:
            return own.model_copy(update={**_clients(client), "require_finish_signal": True}), pool
        fields = {name: getattr(own, name) for name in type(own).model_fields} | _clients(client)
        return LeanChatOpenAI.model_construct(own.model_fields_set, **fields), pool


def _environment() -> tuple[str, str]:
    return os.environ.get("OPENAI_BASE_URL", ""), os.environ.get("OPENAI_API_KEY", "")


def _clients(client: openai.AsyncOpenAI) -> dict[str, Any]:
    return {"root_async_client": client, "async_client": client.chat.completions}


def _is_plain(chat: BaseChatModel) -> bool:
    """Whether the short path does all that this model would: no subclass, cache or other API."""
    return (
        type(chat) is ChatOpenAI
        and not chat.cache
        and not chat._use_responses_api({"tools": [{"type": "function"}], **chat.model_kwargs})
        and not {"extra_headers", "extra_query"} & chat.model_kwargs.keys()
    )
