"""What is said when a package that only an extra installs is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from kingpost.core.errors import KingpostError


@contextmanager
def needing(extra: str, what: str) -> Iterator[None]:
    """Around the imports that `what` needs of an extra."""
    try:
        yield
    except ImportError as error:
        raise KingpostError(
            f'{what} needs more packages: pip install "kingpost[{extra}]"'
        ) from error
