"""Any LangChain chat model, called with a request in the OpenAI chat format."""

import asyncio
import inspect
import re
from typing import TYPE_CHECKING, Any, TypeGuard, cast

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import Runnable
from pydantic import SecretStr

from kingpost.core.errors import ModelError, ProviderRefused
from kingpost.models.failures import BrokenReply
from kingpost.models.model import LIMIT_FIELDS, Model, public_url
from kingpost.models.provider_names import PROVIDERS
from kingpost.models.providers.callbacks import listeners, want_tokens
from kingpost.models.providers.connection import Connection, OnToken
from kingpost.models.providers.dialect import Dialect
from kingpost.models.providers.messages import to_completion, to_langchain, to_openai
from kingpost.models.providers.pool import TIMEOUT, new_pool
from kingpost.models.providers.replies import BROKEN_OFF, Completion
from kingpost.models.tokens import files_of

if TYPE_CHECKING:
    from langchain_openai.chat_models.base import BaseChatOpenAI

_MAKER = re.compile(r"([a-z][\w-]*)[./](?=[a-z])")
"""As in "us.anthropic.claude-sonnet-5" and "google/gemini-3"."""
_OWN_ARGUMENTS = ("model", "messages", "tools", "tool_choice", "response_format")


class LangChainChat(Connection[BaseChatModel]):
    """Calls a user's model, or one that is built from a name such as "anthropic:claude-sonnet-5".
    One on the OpenAI client is copied with its retries off."""

    def __init__(self, model: Model, chat: BaseChatModel | None = None) -> None:
        self._built, self._used = chat is None and model.chat is None, False
        self._chat = chat = chat or model.chat or _build(model)
        client = chat.root_async_client if _on_openai_client(chat) else None
        self.compatible = client is not None
        keys = (v for k, v in vars(chat).items() if "api_key" in k and isinstance(v, SecretStr))
        key = next((key.get_secret_value() for key in keys), "")
        super().__init__(model, str(client.base_url) if client else model.address(), key)

    def outdated(self) -> bool:
        return self._built and self.refused  # The key may have been corrected since.

    def origin(self, dialect: Dialect) -> str:
        if self.compatible:
            return super().origin(dialect)
        # One class reaches several makers: through Bedrock, a router, or another's copy of an API.
        makers = _MAKER.findall(self.model.id.removeprefix("models/"))[-1:]
        address = getattr(self._chat, "anthropic_api_url", None) or ""
        return " ".join([type(self._chat).__name__, *makers, public_url(address)]).strip()

    def first_dialect(self) -> Dialect:
        chat, usual = self._chat, super().first_dialect()
        if self.compatible:
            return usual
        formats = "response_format" in inspect.signature(chat.bind_tools).parameters
        return Dialect(
            tools=usual.tools and type(chat).bind_tools is not BaseChatModel.bind_tools,
            formats="json_schema" if formats else "none",
            mixes=True,
            caching=usual.caching,
        )

    def build_client(self) -> tuple[BaseChatModel, httpx2.AsyncClient | None]:
        chat, pool = self._chat, None
        update: dict[str, Any] = {}
        if _on_openai_client(chat):
            client = chat.root_async_client
            pool = None if chat.http_async_client else new_pool(self.url)
            timeout = TIMEOUT if chat.request_timeout is None else client.timeout
            client = client.with_options(max_retries=0, timeout=timeout, http_client=pool)
            update = {"root_async_client": client, "async_client": client.chat.completions}
            update["stream_usage"] = chat.stream_usage is not False
        elif self._built and self._used:
            chat = _build(self.model)  # Its client belongs to the loop that first used it.
        self._used = True
        return chat.model_copy(update=update) if update else chat, pool

    async def send(self, body: dict[str, Any], on_token: OnToken, dialect: Dialect) -> Completion:
        chat = await self.client()
        self._check_files(
            [file for m in body["messages"] if m["role"] == "user" for file in files_of(m)]
        )
        if self._built:  # They were arguments of the class.
            body = {name: value for name, value in body.items() if name not in self.model.options}
        runnable, messages = _bound(chat, body, dialect), to_langchain(body["messages"])
        streamed = on_token or want_tokens(listeners()) or getattr(chat, "streaming", False)
        async with asyncio.timeout(self.model.timeout):
            # `ainvoke` can stream too, but would then complete cut-off arguments.
            reply = (
                _stream(runnable, messages, on_token) if streamed else runnable.ainvoke(messages)
            )
            completion = to_completion(message := await reply)
        finish = completion["choices"][0]["finish_reason"]
        # Some classes never give a reason, so its absence shows a cut only in those known to.
        known = self.compatible or (self.model.provider and PROVIDERS[self.model.provider].extra)
        checked = known and chat.require_finish_signal is not False
        if not finish and checked and isinstance(message, AIMessageChunk):
            raise BrokenReply("the stream ended before the reply did", completion)
        if finish in BROKEN_OFF:
            raise BrokenReply(f"the reply ended with {finish}", completion)
        if finish in ("queued", "in_progress"):
            raise ModelError(f"{self.name} left its reply to the background. Switch that off.")
        return completion

    def _check_files(self, files: list[dict[str, Any]]) -> None:
        """Some integrations drop a file without a word, or fetch its URL from this machine."""
        able: Any = self._chat.profile or {}
        for file in files:
            kind = "pdf" if file.get("mime_type") == "application/pdf" else file["type"]
            if able.get(f"{kind}_inputs") is False or able.get("attachment") is False:
                raise ModelError(f"{self.name} cannot take this {kind}. Use a model that can.")
            if "url" in file and not (self.compatible or self.model.provider in ("anthropic", "")):
                raise ModelError(f"{self.name} cannot take an image by its URL. Give its base64.")


def _on_openai_client(chat: BaseChatModel) -> TypeGuard["BaseChatOpenAI"]:
    # By name, so that another provider's model does not import that client.
    return any(base.__name__ == "BaseChatOpenAI" for base in type(chat).__mro__)


async def _stream(
    runnable: Runnable[Any, AIMessage], messages: list[BaseMessage], on_token: OnToken
) -> AIMessage:
    chunks = []
    async for chunk in runnable.astream(messages):
        chunks.append(chunk)
        if on_token and chunk.text:
            on_token(str(chunk.text))
    if len(chunks) == 1:
        return chunks[0]
    return add_ai_message_chunks(*cast(list[AIMessageChunk], chunks))


def _build(model: Model) -> BaseChatModel:
    from langchain.chat_models import init_chat_model

    address = "azure_endpoint" if model.provider == "azure_openai" else "base_url"
    given: dict[str, Any] = {address: model.base_url, "api_key": model.api_key}
    # Gemini's client counts attempts, and takes 0 to mean its default.
    given["max_retries"] = 1 if model.provider == "google_genai" else 0
    if model.provider in ("bedrock_converse", "mistralai"):  # Their clients give up sooner.
        given["timeout"] = int(model.timeout) + 1
    given = {name: value for name, value in given.items() if value is not None} | model.options
    try:
        chat: BaseChatModel = init_chat_model(model.id, model_provider=model.provider, **given)
    except Exception as error:
        # Pydantic's own wording would quote the input, and so the key.
        problems = getattr(error, "errors", None)
        said = "; ".join(p["msg"] for p in problems()) if callable(problems) else str(error)
        raise ProviderRefused(
            f'The model "{model.name}" could not be set up ({said[:400]}). '
            "Correct that, then run again to continue."
        ) from None
    if model.provider == "openrouter":  # With no retries given, its client retries for an hour.
        cast(Any, chat).client.sdk_configuration.retry_config = None
    return chat


def _bound(chat: BaseChatModel, body: dict[str, Any], dialect: Dialect) -> Runnable[Any, AIMessage]:
    """The model with the request's settings and tools. Each integration passes unknown arguments
    on to its provider, so a setting that is one of its fields goes in as that."""
    fields = type(chat).model_fields
    options = {name: value for name, value in body.items() if name not in ("model", "messages")}
    limit = max(options.pop(name, 0) for name in LIMIT_FIELDS) or None
    update: dict[str, Any] = {"temperature": options.pop("temperature", None)}
    update[next((name for name in LIMIT_FIELDS if name in fields), "")] = limit
    for name in ("model_kwargs", "extra_body"):
        own = getattr(chat, name, None) or {}
        update[name] = {k: limit if k in LIMIT_FIELDS else v for k, v in own.items()} or None
    if _on_openai_client(chat):
        update |= _for_openai(chat, body, options, update["extra_body"] or {}, dialect)
    elif dialect.caching == "argument":
        options["cache_control"] = {"type": "ephemeral"}
    if update := {k: v for k, v in update.items() if v is not None and k in fields}:
        chat = chat.model_copy(update=update)
    if "tools" not in options:
        return chat.bind(**options) if options else chat
    if choice := options.get("tool_choice"):
        options["tool_choice"] = "any" if choice == "required" else choice["function"]["name"]
    return chat.bind_tools(options.pop("tools"), **options)


def _for_openai(
    chat: "BaseChatOpenAI",
    body: dict[str, Any],
    options: dict[str, Any],
    extra_body: dict[str, Any],
    dialect: Dialect,
) -> dict[str, Any]:
    """Fields to set on a model that uses the OpenAI client. They are taken out of `options`."""
    update: dict[str, Any] = {} if dialect.stream_usage else {"stream_usage": False}
    for name in [name for name in options if name not in _OWN_ARGUMENTS]:
        if not name.startswith("extra_"):
            (update if name in type(chat).model_fields else extra_body)[name] = options.pop(name)
    # As an argument, a format selects the client's parser, which wants strict schemas.
    format = options.pop("response_format", None)
    if dialect.responses:
        if not chat.use_responses_api:  # Like chat completions, this leaves nothing with OpenAI.
            update |= {"use_responses_api": True, "store": chat.store or False}
            update["include"] = ["reasoning.encrypted_content"]
        if format:
            schema = {**format["json_schema"], "strict": False} if "json_schema" in format else {}
            own = chat.model_kwargs.get("text", {})
            options["text"] = {**own, "format": {"type": format["type"], **schema}}
    else:
        if format:
            extra_body["response_format"] = format
        if any(map(_has_more_than_langchain_sends, body["messages"])):
            extra_body["messages"] = to_openai(body["messages"])
    return {**update, "extra_body": extra_body or None}


def _has_more_than_langchain_sends(message: dict[str, Any]) -> bool:
    signed = any("extra_content" in call for call in message.get("tool_calls") or ())
    return signed or any(name.startswith("reasoning") for name in message)
