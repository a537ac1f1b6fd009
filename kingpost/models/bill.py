"""What one model call has been billed, over all the requests that it took."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from kingpost.core.chat import Usage


@dataclass(slots=True)
class Bill:
    """Failed and discarded replies count too, so it is worth reading after an error.

    `renew` is awaited before each request that follows a billed one. It returns the reply's new
    limit in tokens, or raises if no more may be spent.
    """

    usage: Usage = field(default_factory=Usage)
    renew: Callable[[], Awaitable[int | None]] | None = None
