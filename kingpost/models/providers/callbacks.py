"""LangChain's callbacks, for a request that does not pass through a LangChain model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from langchain_core.callbacks import AsyncCallbackManager, AsyncCallbackManagerForLLMRun
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, LLMResult
from langchain_core.runnables.config import ensure_config, var_child_runnable_config

from kingpost.models.providers.messages import to_ai_message, to_langchain
from kingpost.models.providers.replies import Completion

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Run = AsyncCallbackManagerForLLMRun


def listeners() -> Sequence[object]:
    """The callback handlers of the graph or chain that this code runs inside."""
    callbacks = (var_child_runnable_config.get() or {}).get("callbacks") or []
    return callbacks if isinstance(callbacks, list) else callbacks.inheritable_handlers


def want_tokens(handlers: Sequence[object]) -> bool:
    """Whether a handler streams tokens, as that of LangGraph's `stream_mode="messages"` does."""
    return any(hasattr(handler, "tap_output_aiter") for handler in handlers)


async def start(body: dict[str, Any], chat: "BaseChatModel | None") -> Run:
    """Tell the handlers, and those of the user's model, that a request is being sent."""
    config = ensure_config()
    about = {"ls_provider": "openai", "ls_model_name": body["model"], "ls_model_type": "chat"}
    manager = AsyncCallbackManager.configure(
        config.get("callbacks"),
        chat.callbacks if chat else None,
        chat.verbose if chat else False,
        config.get("tags"),
        chat.tags if chat else None,
        {**config.get("metadata", {}), **about},
        chat.metadata if chat else None,
    )
    [run] = await manager.on_chat_model_start(
        {"name": "ChatOpenAI", "id": ["langchain", "chat_models", "openai", "ChatOpenAI"]},
        [to_langchain(body["messages"])],
        invocation_params={key: value for key, value in body.items() if key != "messages"},
    )
    return run


async def token(run: Run, text: str) -> None:
    message = AIMessageChunk(content=text, id=f"lc_run--{run.run_id}")
    await run.on_llm_new_token(text, chunk=ChatGenerationChunk(message=message))


async def end(run: Run, completion: Completion) -> None:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    read, written = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    named = {"model_name": completion.get("model")}
    counts = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    message = to_ai_message(
        choice["message"],
        id=f"lc_run--{run.run_id}",
        response_metadata={"finish_reason": choice.get("finish_reason"), **named},
        usage_metadata=counts if usage else None,
    )
    await run.on_llm_end(
        LLMResult(
            generations=[[ChatGeneration(message=message)]],
            llm_output={"token_usage": usage, **named},
        )
    )
