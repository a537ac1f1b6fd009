"""What a caller gets back: a `Run`, with its messages, effects and approvals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from kingpost.core.chat import Usage
from kingpost.core.jsonish import dumps

Status = Literal[
    "running", "waiting", "sleeping", "done", "partial", "escalated", "failed", "cancelled"
]
Mode = Literal["live", "replay", "fork", "eval", "shadow"]
RequestKind = Literal["call", "review", "question", "doubt"]
Escalation = Literal["interim", "open", "resolved"]
PAUSED: tuple[Status, ...] = ("waiting", "sleeping")
"""A run is `waiting` if it needs a person, and `sleeping` if it needs only time or a signal."""
OPEN: tuple[Status, ...] = ("running", *PAUSED)
OF_DECISION = ("by", "value", "note", "signed", "revision")
"""The fields of an `Approval` that its decision gives, besides its status."""


@dataclass(frozen=True, slots=True)
class Message:
    """What a worker publishes when its step is finished."""

    id: str
    run: str
    step: str
    worker: str
    tags: Sequence[str]
    status: Literal["done", "partial"]
    data: Any
    confidence: float | None
    version: str
    time: float


@dataclass(frozen=True, slots=True)
class Effect:
    """A write. `key` is the idempotency key that the tool was given."""

    step: str
    tool: str
    args: dict[str, Any]
    result: Any
    key: str
    time: float
    undone: bool = False


@dataclass(frozen=True, slots=True)
class Approval:
    """A request to a person, and their decision once there is one."""

    id: str
    run: str
    step: str
    worker: str
    kind: RequestKind
    reason: str
    created: float
    deadline: float | None = None
    tool: str | None = None
    args: dict[str, Any] | None = None
    draft: Any = None
    """The answer under review."""
    status: Literal["pending", "approved", "rejected", "expired", "cancelled"] = "pending"
    by: str | None = None
    value: Any = None
    """Edited arguments, a rewritten answer, or the reply to a question or a doubt."""
    note: str = ""
    messages: Sequence[str] = ()
    """What the user has said in the session since the message that led to this."""
    approvers: int = 1
    """How many different people have to approve."""
    group: str | None = None
    """The group whose members may approve."""
    signed: Sequence[str] = ()
    """Who has approved it since it was last edited."""
    revision: int = 0
    """How often it was edited while it went on waiting. `args` is then the latest edit."""
    reminder: bool = False
    """Set when `on_approval` is called again, as the deadline nears."""

    def __post_init__(self) -> None:
        for name in ("messages", "signed"):
            object.__setattr__(self, name, tuple(getattr(self, name)))  # JSON gives a list

    @property
    def signatures(self) -> str:
        """Who must approve and who has, in words. It is empty if any one person will do."""
        if self.approvers == 1:
            return f"It needs a member of {self.group}." if self.group else ""
        needs = f"It needs {self.approvers} approvers{f' from {self.group}' if self.group else ''}."
        if not self.signed:
            return needs
        edit = f" Edited by {self.signed[0]} (revision {self.revision})." if self.revision else ""
        return f"{needs}{edit} Approved so far by {', '.join(self.signed)}."

    @property
    def summary(self) -> str:
        """What is asked, in one line."""
        call = show_call(self.tool or "", self.args or {})
        return {
            "call": f"Allow {call}?",
            "review": f"Send this answer? {dumps(self.draft)}",
            "question": self.reason,
            "doubt": f"Did {call} happen?",
        }[self.kind]

    @property
    def proposal(self) -> dict[str, Any]:
        what = {"tool": self.tool, "args": self.args} if self.tool else {"answer": self.draft}
        return {"step": self.step, **what, "reason": self.reason}


@dataclass(frozen=True, slots=True)
class Wait:
    """A step's sleep, or its wait for a `signal`. `until` is None if it has no timeout."""

    step: str
    signal: str | None
    since: float
    until: float | None


@dataclass(frozen=True, slots=True)
class Run:
    """A run as it stood when it was looked up."""

    id: str
    status: Status
    reason: str
    output: Any
    input: Any = field(repr=False)
    results: Mapping[str, Any] = field(repr=False)
    messages: Mapping[str, Message] = field(repr=False)
    approvals: Sequence[Approval] = field(repr=False)
    effects: Sequence[Effect] = field(repr=False)
    simulated: Sequence[Effect] = field(repr=False)
    """The writes that a replay, fork, eval or shadow run would have made."""
    doubts: Sequence[Effect] = field(repr=False)
    """Writes that were begun, and of which nobody knows whether they happened."""
    advice: Sequence[dict[str, Any]] = field(repr=False)
    """Proposals that expired, and the drafts of steps that were escalated."""
    usage: Usage = field(repr=False)
    team: str = field(repr=False)
    version: str = field(repr=False)
    mode: Mode = field(repr=False)
    parent: str | None = field(repr=False)
    user: str | None = field(repr=False)
    session: str | None = field(repr=False)
    created: float = field(repr=False)
    ended: float | None = field(repr=False)
    diverged: bool = field(default=False, repr=False)
    """Whether it is a replay that did not match its recording."""
    escalation: Escalation | None = field(default=None, repr=False)
    context: Mapping[str, Any] = field(default_factory=dict, repr=False)
    waits: Sequence[Wait] = field(default=(), repr=False)
    """The times and signals that its steps wait for."""

    @property
    def wake(self) -> float | None:
        """When the first of its waits runs out."""
        return min((wait.until for wait in self.waits if wait.until is not None), default=None)


@dataclass(frozen=True, slots=True)
class Simulation:
    """Makes a run one whose writes are only recorded."""

    mode: Literal["replay", "fork", "eval", "shadow"]
    source: str | None = None
    """The run whose recording answers calls. A replay stops where it has no answer."""
    approvals: Literal["ask", "approve", "reject"] = "ask"
    redecide: bool = False
    """Ask again what a person decided in the source."""
    results: Mapping[str, Any] = field(default_factory=dict)
    """For a tool's name, what it returns."""
    faults: Mapping[str, Literal["timeout", "error", "empty"]] = field(default_factory=dict)
    """For a tool's name, or "model", how it misbehaves."""
    offline: Sequence[str] = ()
    prompts: Mapping[str, str] = field(default_factory=dict)
    """For a worker's name, other instructions."""
    signals: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """For a signal's name, the values that come. After them, a wait for it times out at once."""


def escalation_of(status: Status, output: Any) -> Escalation | None:
    """A run needs a person if it is escalated, or has ended with `needs_human` in its output. One
    that waits may have it in its interim output."""
    flagged = isinstance(output, dict) and output.get("needs_human") is True
    if flagged and status in PAUSED:
        return "interim"
    return "open" if status == "escalated" or (flagged and status in ("done", "partial")) else None


def show_call(tool: str, args: Mapping[str, Any]) -> str:
    """A call as a person would write it."""
    return f"{tool}({', '.join(f'{name}={dumps(value)}' for name, value in args.items())})"
