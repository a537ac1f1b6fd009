"""A team's HTTP API and operator's console. It needs the `server` extra."""

from kingpost.server.app import create_app, running
from kingpost.store.tokens import Tokens

__all__ = ["Tokens", "create_app", "running"]
