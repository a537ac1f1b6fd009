"""OpenAI's chat completions over plain HTTP, which keeps every field that a server adds and
spends no time on a client's typed requests and replies."""

from __future__ import annotations

import asyncio
import json
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import httpx2
import orjson
from pydantic import SecretStr

from kingpost.core.errors import ProviderRefused
from kingpost.core.jsonish import parsed
from kingpost.models.failures import BrokenReply, StatusError
from kingpost.models.model import LIMIT_FIELDS, Model, public_url
from kingpost.models.providers import callbacks
from kingpost.models.providers.connection import Connection, OnToken
from kingpost.models.providers.dialect import Dialect
from kingpost.models.providers.messages import to_openai
from kingpost.models.providers.pool import TIMEOUT, new_pool
from kingpost.models.providers.replies import BROKEN_OFF, Completion
from kingpost.models.providers.streams import StreamedReply

if TYPE_CHECKING:  # A named model needs none of these, and they are slow to import.
    from langchain_core.language_models import BaseChatModel
    from langchain_openai import ChatOpenAI

    from kingpost.models.providers.langchain import LangChainChat

_Client = tuple[httpx2.AsyncClient, httpx2.Request]
_NOT_IN_THE_BODY = ("model_name", "_type", "stream", *LIMIT_FIELDS)


def can_replace(chat: BaseChatModel) -> bool:
    """Whether plain HTTP does all that this model would: no subclass, cache or other API."""
    from langchain_openai import ChatOpenAI

    return (
        type(chat) is ChatOpenAI
        and not (chat.cache or chat.use_responses_api or chat.openai_proxy)
        and isinstance(chat.openai_api_key, SecretStr)
        and isinstance(chat.http_async_client, httpx2.AsyncClient | None)
        and not {"extra_headers", "extra_query"} & chat.model_kwargs.keys()
    )


class ChatCompletions(Connection[_Client]):
    """Serves a named model, or stands in for a user's `ChatOpenAI` with all its settings."""

    def __init__(self, model: Model) -> None:
        self._own = own = cast("ChatOpenAI | None", model.chat)
        self._environment = usual_url, usual_key = _environment()
        self._fields: dict[str, Any] = {"model": model.id}
        self._streams = True
        self._responses: LangChainChat | None = None
        if own is not None:
            client = own.root_async_client
            super().__init__(model, str(client.base_url), client.api_key)
            fields = own.asdict()
            fields |= fields.pop("extra_body", None) or {}
            self._fields = {k: v for k, v in fields.items() if k not in _NOT_IN_THE_BODY}
            return
        super().__init__(model, model.url(), "")
        # The environment's key is for the environment's server, not for any other.
        usual = self.official or self.url == usual_url.strip().rstrip("/")
        self.key = (model.api_key or (usual_key if usual else "")).strip()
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

    def outdated(self) -> bool:
        return self._own is None and self._environment != _environment()

    def first_dialect(self) -> Dialect:
        usual = "max_completion_tokens" if self.official else "max_tokens"
        field = next((name for name in LIMIT_FIELDS if name in self.model.options), usual)
        return replace(super().first_dialect(), limit_field=field)

    async def aclose(self) -> None:
        await super().aclose()
        if self._responses:
            await self._responses.aclose()

    def _through_responses(self) -> LangChainChat:
        from langchain_openai import ChatOpenAI

        from kingpost.models.providers.langchain import LangChainChat

        if self._responses is None:
            chat = self._own or ChatOpenAI(
                model=self.model.id,
                api_key=SecretStr(self.key or "no-key"),
                base_url=public_url(self.url),
                default_query=dict(httpx2.URL(self.url).params),
            )
            self._responses = LangChainChat(self.model, chat)
        return self._responses

    def build_client(self) -> tuple[_Client, httpx2.AsyncClient | None]:
        """The pool, and a request with the address, headers and timeout that all will have."""
        own = self._own
        client = own.root_async_client if own else None
        given = own.http_async_client if own else None
        pool = given or new_pool(self.url)
        headers = httpx2.Headers({"Authorization": f"Bearer {self.key or 'no-key'}"})
        for name, value in (client.default_headers if client else _usual_headers()).items():
            if isinstance(value, str) and not name.startswith("X-Stainless"):
                headers[name] = value
        query: Any = client.default_query if client else {}
        template = pool.build_request(
            "POST",
            f"{public_url(self.url)}/chat/completions",
            params={**httpx2.URL(self.url).params, **query} or None,
            headers=headers,
            timeout=client.timeout if client and own and own.request_timeout else TIMEOUT,
        )
        del template.headers["content-length"]
        return (pool, template), None if given else pool

    async def send(self, body: dict[str, Any], on_token: OnToken, dialect: Dialect) -> Completion:
        if dialect.responses:
            return await self._through_responses().send(body, on_token, dialect)
        own, handlers = self._own, callbacks.listeners()
        body = {**self._fields, **body, "messages": to_openai(body["messages"])}
        if own and own.rate_limiter:
            await own.rate_limiter.aacquire()
        if (
            (on_token or callbacks.want_tokens(handlers))
            and self._streams
            and self._may_stream(body)
        ):
            body["stream"] = True
            if dialect.stream_usage:
                body["stream_options"] = {"include_usage": True}
        run = await callbacks.start(body, own) if handlers or (own and own.callbacks) else None
        try:
            async with asyncio.timeout(self.model.timeout):
                completion = await self._post(body, on_token, run)
        except BaseException as error:
            if run:
                await run.on_llm_error(error)
            raise
        if run:
            await callbacks.end(run, completion)
        return completion

    def _may_stream(self, body: dict[str, Any]) -> bool:
        if (own := self._own) is None:
            return True
        off = own.disable_streaming is True or (own.disable_streaming and "tools" in body)
        return not off and (own.streaming or "streaming" not in own.model_fields_set)

    async def _post(
        self, body: dict[str, Any], on_token: OnToken, run: callbacks.Run | None
    ) -> Completion:
        pool, like = await self.client()
        # Given as a stream, since httpx2 would otherwise work all the headers out again.
        stream = httpx2.ByteStream(_encoded(body))
        request = httpx2.Request(
            "POST", like.url, headers=like.headers, stream=stream, extensions=like.extensions
        )
        request.headers["Content-Length"] = str(len(request.read()))
        response = await pool.send(request, stream=True)
        try:
            if not response.is_success:
                raise StatusError(response.status_code, await response.aread(), response.headers)
            # Not every server can stream.
            if "stream" not in body or "json" in response.headers.get("content-type", ""):
                return _checked(await response.aread())
            response.headers["content-type"] = "text/event-stream"  # nor says so when it does
            reply = StreamedReply()
            async for event in httpx2.EventSource(response, max_event_size=None):
                if text := reply.add(event.data):
                    if on_token:
                        on_token(text)
                    if run:
                        await callbacks.token(run, text)
            # If a server ends streams without saying why, only whole replies can be trusted.
            self._streams &= reply.whole or not reply.done
            return reply.completion()
        finally:
            await response.aclose()


def _environment() -> tuple[str, str]:
    return os.environ.get("OPENAI_BASE_URL", ""), os.environ.get("OPENAI_API_KEY", "")


def _usual_headers() -> dict[str, str | None]:
    """What OpenAI's client would send, with the environment variables that it reads."""
    lines = (
        line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    )
    return {
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": "kingpost",
        "OpenAI-Organization": os.environ.get("OPENAI_ORG_ID"),
        "OpenAI-Project": os.environ.get("OPENAI_PROJECT_ID"),
        **{name.strip(): value.strip() for name, colon, value in lines if colon},
    }


def _encoded(body: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(body)
    except TypeError:
        # Half of a surrogate pair in a user's text has no UTF-8 form.
        return json.dumps(body, ensure_ascii=False).encode(errors="replace")


def _checked(content: bytes) -> Completion:
    sent = parsed(content)
    try:
        choice = sent["choices"][0]
        if isinstance(choice["message"], dict) and choice.get("finish_reason") not in BROKEN_OFF:
            return cast(Completion, sent)
    except (LookupError, TypeError):
        pass
    sent = sent if isinstance(sent, dict) else {}
    partial = sent.get("usage") and {"choices": [{"message": {}}], "usage": sent["usage"]}
    said = sent.get("error") or f"not a chat completion: {content[:300].decode(errors='replace')}"
    raise BrokenReply(said, partial)
