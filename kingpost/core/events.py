"""The events of a run's journal, a class for each kind. docs/journal.md describes them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, Self, dataclass_transform

from kingpost.core.chat import ChatMessage, Reply, Usage
from kingpost.core.errors import StoreError
from kingpost.core.jsonish import Json, plain
from kingpost.core.run import Approval, Effect, Status
from kingpost.core.signals import Cause
from kingpost.core.step_id import NO_STEP, StepId

Unfinished = Literal["skipped", "blocked", "rejected", "escalated", "failed"]

_BY_KIND: dict[str, type["Event"]] = {}
_NESTED: dict[str, Callable[[Any], Any]] = {
    "reply": Reply.from_json,
    "usage": lambda data: Usage(**data),
    "request": lambda data: Approval(**data),
    "asked": lambda data: [Approval(**each) for each in data],
    **dict.fromkeys(("effects", "doubts"), lambda data: [Effect(**each) for each in data]),
}


@dataclass(kw_only=True)
class _Header:
    step: StepId = NO_STEP
    run: str = ""
    seq: int = 0
    time: float = 0.0
    size: int = field(default=0, repr=False, compare=False)
    unredacted: Any = field(default=None, repr=False, compare=False)


@dataclass_transform(kw_only_default=True)
@dataclass(kw_only=True)
class Event(_Header):
    """One entry of a journal, which gives it its `run`, `seq` and `time`. Each subclass is a
    dataclass, and `stored_as` gives the fields that have another name in `data`."""

    kind: ClassVar[str]
    _layout: ClassVar[Mapping[str, tuple[str, Any]]]
    struck: Sequence[str] = field(default=(), repr=False)
    """What is needed to put back the credentials that were struck out of it."""

    def __init_subclass__(cls, kind: str = "", **stored_as: str) -> None:
        dataclass(kw_only=True)(cls)
        own = fields(cls)[len(fields(_Header)) :]
        cls._layout = {stored_as.get(f.name, f.name): (f.name, f.default) for f in own}
        if kind:
            cls.kind, _BY_KIND[kind] = kind, cls

    def __copy__(self) -> Self:
        """Every event is copied as it is journalled; the general way is several times slower."""
        new = object.__new__(type(self))
        new.__dict__.update(self.__dict__)
        return new

    @property
    def whole(self) -> Self:
        """The event with its credentials in place, for the team's own code and nobody else."""
        return self.unredacted or self

    @property
    def data(self) -> Json:
        """Its own fields as plain JSON."""
        data: Json = plain(self.stored())
        return data

    @classmethod
    def of(cls, data: Json, **header: Any) -> Self:
        """The event that has this `data`."""
        layout = cls._layout
        given = {
            layout[key][0]: _NESTED[key](value) if key in _NESTED else value
            for key, value in data.items()
            if key in layout
        }
        return cls(**given, **header)

    def stored(self) -> Json:
        """Its own fields under their stored names, less those that have their default."""
        values = vars(self)
        return {
            key: values[name]
            for key, (name, default) in self._layout.items()
            if values[name] is not default and (values[name] or default or default is None)
        }


def decode(run: str, seq: int, kind: str, step: str, time: float, data: Json, size: int) -> Event:
    """A stored event as its class."""
    if kind not in _BY_KIND:
        raise StoreError(
            f'The journal of run "{run}" has an event of the unknown kind "{kind[:40]}". It may '
            "come from a newer Kingpost. It was not changed."
        )
    return _BY_KIND[kind].of(data, run=run, seq=seq, step=StepId(step), time=time, size=size)


def kinds_of(classes: tuple[type[Event], ...]) -> list[str]:
    return [kind for kind, each in _BY_KIND.items() if issubclass(each, classes)]


class Planned(Event, kind="plan", expands="step"):
    plan: Json
    source: Literal["team", "run", "alone", "session", "model", "open", "revision", "edit"]
    reason: str = ""
    reopened: Sequence[str] = ()
    expands: str = ""
    ending: Json | None = None
    """The status and reason of the open step, if no plan could be written for it."""


class Evaluated(Event, kind="evaluated"):
    """The value of a step's `each`, `when`, `args` or `select`, or the run's key for hashes."""

    name: Literal["each", "when", "args", "select", "hash_key"]
    value: Any


class Ending(Event, kind="ending"):
    """Why a step has no result."""

    status: Unfinished
    reason: str
    work: Any = None
    items: int | None = None
    revise: str = ""


class OfAttempt(Event):
    worker: str = ""
    attempt: int = 0


class Routed(OfAttempt, kind="route"):
    reason: str
    turn: int
    again: bool = False
    scratchpad: Json | None = None


class Result(OfAttempt, kind="result", value="data"):
    value: Any
    tags: Sequence[str] = ()
    confidence: float | None = None
    scratchpad: Json | None = None
    facts: Sequence[Json] = ()
    revise: str = ""
    missing: int = 0
    """How many items of a fan-out have no result."""
    seconds: float | None = None


class Failure(OfAttempt, kind="failure", cause="kind"):
    cause: Cause
    reason: str
    needs: Sequence[str] | None = None
    work: Any = None
    result: Json | None = None
    """The data of an unsure result, which stands if no other worker does better."""
    misfit: bool = False
    """The result did not fit its type."""
    traceback: str = ""
    seconds: float | None = None


class Waiting(OfAttempt, kind="wait"):
    on: Sequence[str] = ()
    """The subjects of the requests, sleeps and signals that the step waits for."""
    seconds: float | None = None
    inserted: int | None = None
    """If changed code has put something ahead of older entries: where the journal stood before."""


class Keyed(OfAttempt):
    """What an attempt that starts again finds by its `key`, and does not do again."""

    key: str = ""


class Value(Keyed, kind="value"):
    name: str
    value: Any


class CheckFailed(Keyed, kind="check"):
    check: str
    problems: Sequence[str]


class Said(OfAttempt, kind="said"):
    """A sentence of a draft that passed the checks, and was released to the run's listeners."""

    message: str
    text: str


class ModelCalled(Keyed, kind="model"):
    messages: Sequence[ChatMessage]
    continues: str
    reply: Reply
    tools: Sequence[str] | None = None
    force: Sequence[str] = ()
    settings: Json | None = None
    prompt: str | None = None
    error: str = ""
    sent: Sequence[ChatMessage] | None = None
    files: Sequence[str] = ()
    """The ids of the images and files that the model was shown."""
    recorded: bool = False


class Billed(OfAttempt, kind="billed"):
    """What was paid for a model call that was stopped before it had a usable reply."""

    usage: Usage


class ProviderFailed(OfAttempt, kind="outage"):
    """A model call met its first error that may pass, and waits to be tried again."""

    provider: str
    error: str


class OfCall(Keyed):
    tool: str
    args: Json
    identity: str = ""
    """A hash that is equal for the same call. Format 1 has none."""
    edited: bool = False
    write: str = ""
    subject: str = ""
    """That of the request to a person about this call, if there was one."""


class Intent(OfCall, kind="intent"):
    exact: Json | None = None
    """The arguments' exact values, if `args` does not give them."""
    simulated: bool = False


class CallEnded(OfCall):
    """ "refused" and "absent" mean that nothing was changed; "invalid" and "rejected", that the
    call was not made."""

    status: Literal["ok", "invalid", "rejected", "refused", "absent", "error"]
    result: Any = None
    error: str = ""
    shown: str = ""
    """What a model is told in place of `error` or `result`."""
    seconds: float | None = None
    retries: int = 0
    cached: bool = False
    repeat: bool = False
    settled: str | None = None
    ungrounded: bool = False
    disputed: Sequence[list[Any]] = ()
    """The path and value of each argument that had no source."""
    proposal: Json | None = None
    expired: bool = False


class Called(CallEnded, kind="call"):
    """A read, a repeat, or a call that was not made."""


class Outcome(CallEnded, kind="outcome"):
    """The end of a write that has an `Intent`."""


class Proposed(Event, kind="proposed"):
    """A call that an agent outside the team has put to its guard."""

    call: str
    tool: str
    args: Json
    sources: Sequence[Json] = ()
    """What its model had seen, less the sources of the turn's earlier calls."""
    being_read: Sequence[str] = ()
    reads: bool = False
    """The agent has a tool that may look things up."""


class Told(OfAttempt, kind="told"):
    """What that agent is told of a call, or the subject of the request that it `waits_for`."""

    call: str
    text: str = ""
    ok: bool = False
    raised: bool = False
    waits_for: str = ""


class Undo(OfAttempt, kind="undo"):
    write: str
    tool: str
    args: Json
    status: Literal["open", "ok", "error"]
    error: str = ""


class Asked(Event, kind="ask"):
    subject: str
    request: Approval
    identity: str = ""
    exact: Json | None = None
    instead: bool = False
    """The step has not come back to an earlier request of this kind, which was decided."""


class Decided(Event, kind="decision"):
    id: str
    status: Literal["approved", "rejected", "expired", "cancelled"]
    by: str | None = None
    value: Any = None
    note: str = ""
    identity: str = ""
    exact: Json | None = None
    """With `identity`, for arguments that a person edited."""
    signed: Sequence[str] = ()
    """Who had approved it, if it needs more than one person."""
    revision: int = 0


class Slept(OfAttempt, kind="sleep"):
    """A step begins to wait `until` a time, for a signal of this `name`, or for the earlier."""

    subject: str
    name: str = ""
    until: float | None = None
    branch: str = ""
    """Which of the step's tasks waits, if not its own. A sleep there also has its `length`."""
    length: str | None = None
    seconds: float | None = None
    """How long the code asked to sleep, if it gave no moment."""


class Woke(Event, kind="wake"):
    """The end of that wait: by the signal with this `id`, or else by the clock."""

    subject: str = ""
    name: str = ""
    id: str = ""
    value: Any = None
    by: str | None = None


class Delegated(OfAttempt, kind="delegate"):
    """How a child run stands, with its journal `at` that place. `asked`, `closed`, `effects` and
    `usage` hold only what is new since the last event of this `subject`."""

    subject: str
    child: str
    team: str
    status: Status = "running"
    reason: str = ""
    output: Any = None
    at: int = 0
    asked: Sequence[Approval] = ()
    closed: Sequence[str] = ()
    waits: Sequence[list[Any]] = ()
    """The signal, start and end of each."""
    effects: Sequence[Effect] = ()
    doubts: Sequence[Effect] = ()
    usage: Usage | None = None
    inspected: bool = False
    """The step's code is given the whole run, and judges its end for itself."""
    apart: bool = False
    """The step began the run, which could not be made its child."""
    recorded: bool = False
    """It is the child of the run that is being replayed or forked."""
    undoing: bool = False


class Alerted(Event, kind="alert", about="kind"):
    about: str
    worker: str
    message: str


class Cached(Event, kind="cached", source="run"):
    source: str
    output: Any


class Edited(Event, kind="edit"):
    again: Sequence[str]
    scratchpads: Json


class Deployed(Event, kind="deploy"):
    """The run goes on under another version of its team."""

    before: str
    after: str
    changes: Sequence[str] = ()
    newly_idempotent: Sequence[str] = ()
    """The tools whose earlier calls may have been made without their key."""
    altered: Sequence[str] = ()
    """The tools that a worker has lost, or that take other arguments."""


class Crashed(Event, kind="crash"):
    """The process that held the run died."""

    children_moved: bool = False
    """Its children have made progress since the last time."""


class Isolated(Event, kind="isolate"):
    """The run goes on while no other run that is suspected of the crashes does."""


class Paused(Event, kind="pause"):
    approvals: int


class Ended(Event, kind="end"):
    status: Status
    reason: str
    diverged: bool = False
    by: str | None = None
    """Who cancelled it."""


class Retried(Event, kind="retry"):
    by: str | None = None
    again: Sequence[str] = ()
    relisted: Sequence[str] = ()
    """The steps whose inputs may change, so that their expressions are worked out anew."""


class UndoRequested(Event, kind="recall"):
    by: str
    by_hand: bool = False
    """A person has reversed the writes whose undo failed."""
    cause: str = ""
    """For a child run: its parent, and the place of the request there."""
    unattended: bool = False
    """The parent has failed, so no person is asking for an undo to be tried again."""


class Resolved(Event, kind="resolve"):
    by: str
    output: Any
