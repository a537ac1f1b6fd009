"""The errors that Kingpost raises, and the ones that users raise to it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class KingpostError(Exception):
    """A mistake in a call or an input. The message names the value and the fix."""


class NotFound(KingpostError):
    """No run, approval or checkpoint has that id."""


class Conflict(KingpostError):
    """The request is sound but comes too late, twice, or to the wrong team."""


class NotAllowed(KingpostError):
    """This person may not approve this request. Someone else may."""


class Stranded(Conflict):
    """Today's code lacks something that an unfinished run needs."""

    def __init__(self, run: str, cause: str) -> None:
        super().__init__(
            f'Run "{run}" cannot go on, because {cause}. It is kept: put that right or go back to '
            "the code that it had, or else reject or cancel it."
        )
        self.cause = cause


class QueueFull(KingpostError):
    """More runs are waiting to start than the team allows."""


class Halted(KingpostError):
    """Work stopped for a cause outside the run, which is kept and can be continued."""


class StoreError(Halted):
    """The database cannot be opened or written."""


class LeaseLost(Halted):
    """Another process has taken the run over."""


class ProviderRefused(Halted):
    """The provider refuses every request (a bad key, a spent quota), and no wait cures it."""


class ModelError(KingpostError):
    """One model request failed for good."""


class ContextOverflow(ModelError):
    """The prompt is longer than the model's context."""


class ToolError(KingpostError):
    """A call failed. Raised by a tool, it says that nothing was changed, and a model reads it."""


class Rejected(KingpostError):
    """A call was not made: a person refused it, nobody decided in time, or it was made before."""

    def __init__(
        self, message: str, proposal: dict[str, Any] | None = None, expired: bool = False
    ) -> None:
        super().__init__(message)
        self.proposal, self.expired = proposal, expired


class NoSignal(TimeoutError):
    """`ctx.wait_for` has passed its timeout."""


class Escalate(KingpostError):
    """Raised by a worker that cannot finish: another worker is tried, then a person."""

    def __init__(self, reason: str, work: Any = None) -> None:
        super().__init__(reason)
        self.work = work


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no known word is near."""
    near = get_close_matches(word, list(known), n=1)
    return f' Did you mean "{near[0]}"?' if near else ""
