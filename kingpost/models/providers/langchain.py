"""Any LangChain chat model, called with a request in the OpenAI chat format."""

import asyncio
import inspect
from typing import Any, cast

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import Runnable
from langchain_openai.chat_models.base import BaseChatOpenAI

from kingpost.models.model import LIMIT_FIELDS, Model
from kingpost.models.providers.callbacks import listeners, want_tokens
from kingpost.models.providers.connection import TIMEOUT, Connection, OnToken, new_pool
from kingpost.models.providers.dialect import Dialect
from kingpost.models.providers.messages import to_langchain
from kingpost.models.providers.replies import Completion

_FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")


class LangChainChat(Connection[BaseChatModel]):
    """Calls a user's model. One built on the OpenAI client is copied with its retries off."""

    def __init__(self, model: Model) -> None:
        self._chat = chat = cast(BaseChatModel, model.chat)
        client = chat.root_async_client if isinstance(chat, BaseChatOpenAI) else None
        self.compatible = client is not None
        super().__init__(model, *((str(client.base_url), client.api_key) if client else ("", "")))

    def first_dialect(self) -> Dialect:
        chat, tools = self._chat, self.model.tool_calling != "schema"
        if self.compatible:
            return Dialect(tools=tools, mixes=self.official)
        formats = "response_format" in inspect.signature(chat.bind_tools).parameters
        return Dialect(
            tools=tools and type(chat).bind_tools is not BaseChatModel.bind_tools,
            formats="json_schema" if formats else "none",
            mixes=True,
        )

    def build_client(self) -> tuple[BaseChatModel, httpx2.AsyncClient | None]:
        if not isinstance(chat := self._chat, BaseChatOpenAI):
            return chat, None
        pool = None if chat.http_async_client else new_pool(self.url)
        timeout = TIMEOUT if chat.request_timeout is None else chat.root_async_client.timeout
        once = chat.root_async_client.with_options(max_retries=0, timeout=timeout, http_client=pool)
        clients = {"root_async_client": once, "async_client": once.chat.completions}
        return chat.model_copy(update={**clients, "require_finish_signal": True}), pool

    async def send(self, body: dict[str, Any], on_token: OnToken, dialect: Dialect) -> Completion:
        chat = await self.client()
        runnable, messages = _bound(chat, body), to_langchain(body["messages"])
        async with asyncio.timeout(self.model.timeout):
            if not (on_token or want_tokens(listeners()) or getattr(chat, "streaming", False)):
                return _completion(await runnable.ainvoke(messages))
            # `ainvoke` would stream too, but would then complete cut-off arguments.
            chunks = []
            async for chunk in runnable.astream(messages):
                chunks.append(chunk)
                if on_token and chunk.text:
                    on_token(str(chunk.text))
        if len(chunks) == 1:
            return _completion(chunks[0])
        return _completion(add_ai_message_chunks(*cast(list[AIMessageChunk], chunks)))


def _bound(chat: BaseChatModel, body: dict[str, Any]) -> Runnable[Any, AIMessage]:
    options = {key: value for key, value in body.items() if key not in ("model", "messages")}
    fields = type(chat).model_fields
    # Each integration passes unknown arguments to its provider, so settings go in as fields.
    settings = {"temperature": options.pop("temperature", None)}
    limit = max(options.pop(name, 0) for name in LIMIT_FIELDS) or None
    settings |= dict.fromkeys(LIMIT_FIELDS, limit)
    for name in ("model_kwargs", "extra_body"):
        own = getattr(chat, name, None) or {}
        settings[name] = {k: limit if k in LIMIT_FIELDS else v for k, v in own.items()} or None
    if "extra_body" in fields and "response_format" in options:
        # Given as an argument, it selects the OpenAI client's parser, which wants strict tools.
        own = settings["extra_body"] or {}
        settings["extra_body"] = {**own, "response_format": options.pop("response_format")}
    if update := {k: v for k, v in settings.items() if v is not None and k in fields}:
        chat = chat.model_copy(update=update)
    if "tools" not in options:
        return chat.bind(**options) if options else chat
    if choice := options.get("tool_choice"):
        options["tool_choice"] = "any" if choice == "required" else choice["function"]["name"]
    return chat.bind_tools(options.pop("tools"), **options)


def _completion(message: AIMessage) -> Completion:
    extra = message.additional_kwargs
    if isinstance(message, AIMessageChunk):
        seen: list[Any] = [*message.tool_call_chunks]
    else:
        seen = [] if extra.get("tool_calls") else [*message.tool_calls, *message.invalid_tool_calls]
    calls = [
        {"id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
        for call in seen
    ]
    metadata = message.response_metadata
    counts: Any = message.usage_metadata or {}
    turn = {**extra, "content": str(message.text), "tool_calls": calls or extra.get("tool_calls")}
    finish = next((metadata[key] for key in _FINISH_KEYS if metadata.get(key)), None)
    return {
        "choices": [{"message": turn, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": counts.get("input_tokens"),
            "completion_tokens": counts.get("output_tokens"),
        },
    }
