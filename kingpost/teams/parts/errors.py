"""Mistakes in a user's files, when a tool meets them."""

from collections.abc import Iterator
from contextlib import contextmanager

from kingpost.core.errors import KingpostError, ToolError


@contextmanager
def tool_errors() -> Iterator[None]:
    """Raise each as a `ToolError`, since a bad file is not worth another try."""
    try:
        yield
    except KingpostError as error:
        raise ToolError(str(error)) from None
