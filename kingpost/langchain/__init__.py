"""Kingpost's gateway for an agent that LangChain's `create_agent` runs."""

from kingpost.langchain.middleware import GuardMiddleware

__all__ = ["GuardMiddleware"]
