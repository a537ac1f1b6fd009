"""Ways out of a step. They are not `Exception`s, so a worker's `except Exception` lets them by."""

from typing import Any, Literal

Cause = Literal[
    "error",
    "timeout",
    "check",
    "model",
    "budget",
    "cap",
    "unsure",
    "handback",
    "rejected",
    "discarded",
]


class Pause(BaseException):
    """The step waits for a person, a time or a signal, and is then entered again from its top."""


class Stop(BaseException):
    """This attempt at the step is over, and the supervisor decides what comes next."""

    def __init__(self, cause: Cause, reason: str, **details: Any) -> None:
        super().__init__(reason)
        self.cause, self.reason, self.details = cause, reason, details


class Diverged(BaseException):
    """A replay asked for something that is not in the recording."""
