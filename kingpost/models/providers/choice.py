"""Chooses the connection for a model."""

from importlib import import_module
from typing import Any

from kingpost.models.model import Model, as_model
from kingpost.models.provider_names import PROVIDERS
from kingpost.models.providers.chat_completions import ChatCompletions, can_replace
from kingpost.models.providers.connection import Connection


def connect(model: Model) -> Connection[Any]:
    """Plain HTTP for an OpenAI-compatible server or a stock `ChatOpenAI`; for any other model,
    the code of its LangChain package."""
    if model.provider == "openai" and (model.chat is None or can_replace(model.chat)):
        return ChatCompletions(model)
    from kingpost.models.providers.langchain import LangChainChat

    return LangChainChat(model)


def load(model: Model) -> None:
    """Import its provider's package and its fallback's, which can take seconds."""
    if model.chat is not None or model.provider != "openai":
        import_module("kingpost.models.providers.langchain")
    if model.chat is None and model.provider != "openai":
        import_module("langchain.chat_models")
        import_module(PROVIDERS[model.provider].module)
    for other in filter(None, [model.fallback, model.cheaper]):
        load(as_model(other))
