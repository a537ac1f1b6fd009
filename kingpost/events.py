"""What `Team.stream` yields. Each event has `seq`, its place in the run's journal."""

from dataclasses import dataclass
from typing import Any

from kingpost.core.run import Approval, Run


@dataclass(frozen=True, slots=True)
class StepStarted:
    seq: int
    step: str
    worker: str
    reason: str


@dataclass(frozen=True, slots=True)
class Tokens:
    """A sentence of an answer, after its checks. Those with the same `message` add up to it."""

    seq: int
    step: str
    worker: str
    text: str
    message: str = ""


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The text of this `message` turned out not to be the answer. Take it off the screen."""

    seq: int
    step: str
    message: str


@dataclass(frozen=True, slots=True)
class ToolCalled:
    seq: int
    step: str
    worker: str
    tool: str
    args: dict[str, Any]
    status: str
    result: Any
    error: str


@dataclass(frozen=True, slots=True)
class ApprovalNeeded:
    seq: int
    approval: Approval


@dataclass(frozen=True, slots=True)
class StepFinished:
    """`status` is done, skipped, blocked, rejected, escalated or failed."""

    seq: int
    step: str
    status: str
    result: Any
    reason: str


@dataclass(frozen=True, slots=True)
class Finished:
    """The last event: the run has ended, or is waiting for a person."""

    seq: int
    run: Run


RunEvent = StepStarted | Tokens | Withdrawn | ToolCalled | ApprovalNeeded | StepFinished | Finished
