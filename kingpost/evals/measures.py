"""What one run's row and journal say about it. Nothing here needs an expected answer."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import merge
from typing import Any

from kingpost.core import events as e
from kingpost.core.events import Event
from kingpost.core.jsonish import Json, digest
from kingpost.core.recording import Recording
from kingpost.evals.sources import given_to, names_in, not_given, unsupported
from kingpost.evals.statistics import Tally
from kingpost.store.runs import RunRecord

Values = Mapping[str, Tally]
"""A run's tally for each metric that applies to it."""

HANDED_ON = ("unsure", "handback")
"""Failures by which a worker passes a step to a better one, as it is meant to."""
BLAMELESS = ("done", "rejected", *HANDED_ON)
"""The endings of an attempt that do not count against its worker."""
FAILED_CALLS = ("error", "refused")
AFTER_A_PAUSE = (e.Decided, e.Retried, e.UndoRequested, e.Resolved, e.Woke, e.Crashed)
"""The events before which a run was waiting or down, not working."""


@dataclass(frozen=True, slots=True)
class Call:
    """A tool call. It is `idle` if it repeats one of the same attempt to no effect."""

    step: str
    tool: str
    args: Json
    status: str
    idle: bool = False


@dataclass(frozen=True, slots=True)
class AttemptMeasures:
    """One worker's attempt at a step. `ending` is "done" or the kind of its failure, and `queued`
    is the time that it spent waiting for a slot, a rate limit or a retry."""

    step: str
    worker: str
    ending: str
    seconds: float
    queued: float
    tokens: int


@dataclass(frozen=True, slots=True)
class Measures:
    """One run, measured. `values` is what `summarise` and `compare` take. `writes` is a hash of
    the writes that it made, and `answer` one of those, its status and its output."""

    values: Values
    calls: Sequence[Call] = ()
    attempts: Sequence[AttemptMeasures] = ()
    unsupported: Sequence[str] = ()
    writes: str = ""
    answer: str = ""
    given: frozenset[str] = field(default=frozenset(), repr=False)
    """The ids and addresses that the run was given or looked up."""
    not_given: frozenset[str] = field(default=frozenset(), repr=False)
    """Those that it gave out without having been given them."""


def one(value: float) -> Tally:
    """The tally of something that a run has once."""
    return float(value), 1.0


def untimed(values: Values) -> Values:
    """The values less latency, since a run that is played from a recording reads in no time."""
    return {name: tally for name, tally in values.items() if name != "latency"}


def measure(
    record: RunRecord,
    events: Sequence[Event],
    *,
    facts: bool = True,
    known: Any = None,
    below: Sequence[Event] = (),
) -> Measures:
    """Measure a run that has ended or is waiting. `facts=False` skips the costly part, which
    traces its output to its sources; `known` is a further source. The calls and requests in
    `below`, its children's events, count as its own."""
    recording = Recording(events)
    calls, attempts = calls_of(events, below), attempts_of(events)
    asks = [ask for ask in recording.asks.values() if ask.kind in ("call", "review")]
    asked = any(isinstance(x, e.Asked) and x.request.kind in ("call", "review") for x in below)
    decided = [a for a in asks if a.status in ("approved", "rejected") and a.by != record.mode]
    granted = sum(ask.status == "approved" and ask.value is None for ask in decided)
    checks = {event.check for event in events if isinstance(event, e.CheckFailed)}
    misfit = any(isinstance(event, e.Failure) and event.misfit for event in events)
    invented = any(isinstance(event, e.Called) and event.ungrounded for event in events)
    tries = Counter(attempt.step for attempt in attempts if attempt.ending not in HANDED_ON)
    redone = any(isinstance(event, e.Retried | e.UndoRequested | e.Undo) for event in events)
    usage = record.usage if record.pruned else recording.usage
    values = {
        "completion": one(record.status == "done" and record.escalation != "resolved"),
        "cancellation": one(record.status == "cancelled"),
        "escalation": one(record.escalation is not None),
        "tokens": one(usage.tokens),
    }
    # A model with no known price is not a free one, and must not pass a gate on cost.
    if not usage.unpriced:
        values["cost"] = one(usage.cost)
    found = Measures(values, calls, attempts)
    if record.pruned:
        return found
    values |= tool_values(calls, attempts)
    values |= {
        "tool_failures": (sum(call.status in FAILED_CALLS for call in calls), len(calls)),
        "idle_repeats": (sum(call.idle for call in calls), len(calls)),
        "ungrounded_drafts": one(invented or bool(checks & {"ungrounded", "claim"})),
        "format_compliance": one(not misfit and "format" not in checks),
        "approval_rate": one(bool(asks) or asked),
        "approvals_granted": (granted, len(decided)),
        "rework": one(redone or granted < len(decided) or max(tries.values(), default=0) > 1),
        "latency": one(working_time(record, events)),
    }
    if not facts:
        return found
    problems = unsupported(record, events, recording, known)
    values["ungrounded"] = one(bool(problems))
    own = [write.effect() for write in recording.writes.values() if write.status == "ok"]
    made = sorted(digest(w.tool, w.args) for w in (*own, *recording.children.effects))
    return replace(
        found,
        unsupported=problems,
        writes=digest(made),
        answer=digest(record.status, record.output, made)[:12],
        given=names_in(given_to(record, events, writes=False)),
        not_given=not_given(record, events, recording, known),
    )


def tool_values(
    calls: Sequence[Call],
    attempts: Sequence[AttemptMeasures],
    astray: Collection[int] = (),
    excused: Collection[str] = (),
) -> dict[str, Tally]:
    """Precision and waste. `astray` numbers the calls that a case says were not needed, and
    `excused` names the steps that it gives reason to fail."""
    useless = sum(c.idle or c.status == "invalid" or n in astray for n, c in enumerate(calls))
    failed = sum(
        attempt.ending not in BLAMELESS and attempt.step not in excused for attempt in attempts
    )
    return {
        "tool_precision": (len(calls) - useless, len(calls)),
        "wasted_steps": (useless + failed, len(calls) + len(attempts)),
    }


def calls_of(events: Sequence[Event], below: Sequence[Event] = ()) -> list[Call]:
    """Each tool call in order, with any that still waits for its approval."""
    calls: list[Call] = []
    seen: set[tuple[str, Any, str]] = set()
    waiting: dict[str, Call] = {}
    for event in merge(events, below, key=lambda event: event.time):
        if isinstance(event, e.Asked) and (ask := event.request).kind == "call":
            waiting[ask.id] = Call(ask.step, ask.tool or "", ask.args or {}, "waiting")
        elif isinstance(event, e.Decided):
            waiting.pop(event.id, None)
        elif isinstance(event, e.CallEnded) and event.status != "absent":
            mark = (
                event.run + event.step,
                event.attempt,
                digest(event.tool, event.args, event.result),
            )
            idle = isinstance(event, e.Called) and (mark in seen or event.repeat)
            if isinstance(event, e.Outcome):
                seen.clear()  # after a write, the same read may tell something new
            elif event.status == "ok":
                seen.add(mark)
            calls.append(Call(str(event.step), event.tool, event.args, event.status, idle))
    return calls + list(waiting.values())


def attempts_of(events: Sequence[Event]) -> list[AttemptMeasures]:
    """Each attempt that has ended, in that order."""
    attempts: list[AttemptMeasures] = []
    began: dict[str, float] = {}
    spent = Counter[str]()
    for event in events:
        step = str(event.step)
        if isinstance(event, e.Routed | e.Decided):
            began[step] = event.time
        elif isinstance(event, e.ModelCalled) and not event.recorded:
            spent[step] += event.reply.usage.tokens
        elif isinstance(event, e.Result | e.Failure) and step in began:
            seconds = event.seconds or 0.0
            queued = max(event.time - began.pop(step) - seconds, 0.0)
            ending = event.cause if isinstance(event, e.Failure) else "done"
            tokens = spent.pop(step, 0)
            attempts.append(AttemptMeasures(step, event.worker, ending, seconds, queued, tokens))
    return attempts


def working_time(record: RunRecord, events: Sequence[Event]) -> float:
    """Seconds from the run's start to its end or pause, less those spent paused or down."""
    total, last = 0.0, record.created
    for event in events:
        if not isinstance(event, AFTER_A_PAUSE):
            total += max(event.time - last, 0.0)
        last = event.time
    return total
