"""`ChatOpenAI` with a short path from a request's body to its completion."""

import json
from collections.abc import Callable
from typing import Any, cast

import orjson
from langchain_core.callbacks import AsyncCallbackManager, AsyncCallbackManagerForLLMRun
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, LLMResult
from langchain_core.runnables import ensure_config
from langchain_openai import ChatOpenAI
from openai import AsyncStream

from kingpost.core.jsonish import dumps
from kingpost.models.bridge import listeners, to_ai_message, to_langchain, tokens_wanted
from kingpost.models.client import post_chat
from kingpost.models.failures import BrokenReply
from kingpost.models.replies import Completion
from kingpost.models.streams import StreamedReply


class LeanChatOpenAI(ChatOpenAI):
    """A `ChatOpenAI` in every respect, which can also `complete` a body as it stands.

    That skips the typed request and reply of the OpenAI client, and builds LangChain messages only
    for a callback that is listening.
    """

    async def complete(
        self,
        body: dict[str, Any],
        on_token: Callable[[str], None] | None = None,
        *,
        stream_usage: bool = True,
    ) -> Completion:
        """Send one request, once. It is streamed only if someone wants the tokens."""
        if self.rate_limiter:
            await self.rate_limiter.aacquire()
        listened_to = bool(self.callbacks or listeners())
        wanted = on_token is not None or (listened_to and tokens_wanted())
        if wanted and not self._streaming_disabled(tools=body.get("tools")):
            body = {**body, "stream": True}
            if stream_usage:
                body["stream_options"] = {"include_usage": True}
        if not listened_to:
            return await self._post(body, on_token, None)
        run = await self._announce(body)
        try:
            completion = await self._post(body, on_token, run)
        except BaseException as error:
            await run.on_llm_error(error)
            raise
        await run.on_llm_end(_result(completion, f"lc_run--{run.run_id}"))
        return completion

    async def _post(
        self,
        body: dict[str, Any],
        on_token: Callable[[str], None] | None,
        run: AsyncCallbackManagerForLLMRun | None,
    ) -> Completion:
        client = self.root_async_client
        streamed = bool(body.get("stream"))
        response = await post_chat(client, _encoded(body), stream=streamed)
        if not streamed:
            return _checked(response.content)
        try:
            if "json" in response.headers.get("content-type", ""):
                return _checked(await response.aread())  # Not every server can stream.
            reply = StreamedReply()
            async for chunk in AsyncStream(cast_to=object, response=response, client=client):
                token = reply.add(cast(dict[str, Any], chunk))
                if token and on_token:
                    on_token(token)
                if token and run:
                    message = AIMessageChunk(content=token, id=f"lc_run--{run.run_id}")
                    await run.on_llm_new_token(token, chunk=ChatGenerationChunk(message=message))
            return reply.completion()
        finally:
            await response.aclose()

    async def _announce(self, body: dict[str, Any]) -> AsyncCallbackManagerForLLMRun:
        config = ensure_config()
        manager = AsyncCallbackManager.configure(
            config.get("callbacks"),
            self.callbacks,
            self.verbose,
            config.get("tags"),
            self.tags,
            {**config.get("metadata", {}), **self._get_ls_params()},
            self.metadata,
        )
        [run] = await manager.on_chat_model_start(
            {"name": "ChatOpenAI", "id": [*self.get_lc_namespace(), "ChatOpenAI"]},
            [to_langchain(body["messages"])],
            invocation_params={key: value for key, value in body.items() if key != "messages"},
        )
        return run


def _encoded(body: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(body)
    except TypeError:
        # Half of a surrogate pair in a user's text has no UTF-8 form.
        return json.dumps(body, ensure_ascii=False).encode(errors="replace")


def _checked(content: bytes) -> Completion:
    completion: Any = {}
    try:
        completion = json.loads(content)
        choice = completion["choices"][0]
        if isinstance(choice["message"], dict) and choice.get("finish_reason") != "error":
            return cast(Completion, completion)
    except (ValueError, LookupError, TypeError):
        pass
    error = _broken(content)
    if isinstance(completion, dict) and completion.get("usage"):
        error.partial = {"choices": [{"message": {}}], "usage": completion["usage"]}
    raise error


def _broken(content: bytes) -> BrokenReply:
    """Some proxies answer 200 and put the provider's error, and its status, in the body."""
    try:
        error = orjson.loads(content)["error"]
        return BrokenReply(dumps(error), int(error["code"]))
    except (ValueError, LookupError, TypeError):
        return BrokenReply(f"not a chat completion: {content[:300].decode(errors='replace')}")


def _result(completion: Completion, message_id: str) -> LLMResult:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    read, written = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    metadata = {"finish_reason": choice.get("finish_reason"), "model_name": completion.get("model")}
    counts = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    message = to_ai_message(
        choice["message"],
        id=message_id,
        response_metadata=metadata,
        usage_metadata=counts if usage else None,
    )
    return LLMResult(
        generations=[[ChatGeneration(message=message)]],
        llm_output={"token_usage": usage, "model_name": completion.get("model")},
    )
