"""Chooses the connection for a model."""

from typing import Any

from kingpost.models.model import Model
from kingpost.models.providers.chat_completions import ChatCompletions, can_replace
from kingpost.models.providers.connection import Connection
from kingpost.models.providers.langchain import LangChainChat


def connect(model: Model) -> Connection[Any]:
    """Plain HTTP for a name or a stock `ChatOpenAI`; for any other model, its own code."""
    direct = model.chat is None or can_replace(model.chat)
    return ChatCompletions(model) if direct else LangChainChat(model)
