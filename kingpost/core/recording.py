"""What a run's journal says so far. Folding the same events always gives the same recording."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from typing import Any, Literal

from kingpost.core import events as e
from kingpost.core.alerts import STRANDED
from kingpost.core.chat import Usage
from kingpost.core.children import Children
from kingpost.core.jsonish import Json
from kingpost.core.run import OF_DECISION, Approval, Effect
from kingpost.core.step_id import StepId
from kingpost.core.waits import Waits

_KEPT = ("done", "running")
"""The steps whose refused calls a retry does not make again."""
PROGRESS = (
    e.Asked,
    e.Decided,
    e.Slept,
    e.Woke,
    e.OfCall,
    e.ModelCalled,
    e.Result,
    e.Failure,
    e.Retried,
    e.UndoRequested,
)


@dataclass(slots=True, eq=False)
class Write:
    """A write and what is known of it. "open": it was begun, and is in doubt unless it is under
    way. "refused" and "absent": it changed nothing."""

    intent: e.Intent
    status: Literal["open", "ok", "refused", "absent"] = "open"
    outcome: e.Outcome | None = None
    undo: e.Undo | None = None

    @property
    def key(self) -> str:
        return self.intent.write

    @property
    def tool(self) -> str:
        return self.intent.tool

    @property
    def args(self) -> Json:
        return dict(self.intent.args)

    @property
    def result(self) -> Any:
        return self.outcome.result if self.outcome else None

    @property
    def simulated(self) -> bool:
        return self.intent.simulated

    @property
    def undone(self) -> bool:
        return self.undo is not None and self.undo.status == "ok"

    @property
    def stands(self) -> bool:
        """It was made, and has not been undone."""
        return self.status == "ok" and not self.undone

    def effect(self) -> Effect:
        step, time = str(self.intent.step), self.intent.time
        return Effect(step, self.tool, self.args, self.result, self.key, time, self.undone)


@dataclass(slots=True, eq=False)
class Request:
    """A request to a person, as it was put and as it was decided."""

    asked: e.Asked
    decided: e.Decided | None = None
    waiting: list[str] = field(default_factory=list)
    """The steps that wait for it."""
    unmade: str = ""
    """Why the approved call did not happen, if it was tried."""


@dataclass(slots=True)
class Track:
    """One step, or one item of a fan-out."""

    id: StepId
    routes: list[e.Routed] = field(default_factory=list)
    failures: list[e.Failure] = field(default_factory=list)
    forgiven: int = 0
    """How many of the failures came before the latest `retry`."""
    evaluated: dict[str, e.Evaluated] = field(default_factory=dict)
    calls: list[e.Keyed] = field(default_factory=list)
    writes: dict[str, Write] = field(default_factory=dict)
    requests: list[Request] = field(default_factory=list)
    waits: list[str] = field(default_factory=list)
    """The subjects of its sleeps and its waits for signals."""
    insertions: tuple[int, ...] = ()
    """Where the journal stood each time that changed code put something ahead of its entries."""
    result: e.Result | None = None
    ending: e.Ending | None = None
    waiting: bool = False

    @property
    def settled(self) -> bool:
        return self.result is not None or self.ending is not None

    @property
    def under_way(self) -> bool:
        return not self.settled and len(self.routes) > len(self.failures)

    @property
    def status(self) -> str:
        if self.result is not None:
            return "done"
        if self.ending is not None:
            return self.ending.status
        return "waiting" if self.waiting else "running" if self.under_way else "pending"

    def reopen(self) -> None:
        self.ending, self.forgiven, self.waiting = None, len(self.failures), False

    def discard(self) -> None:
        """Drop a result, so that the step is done again as a new attempt."""
        if len(self.routes) > len(self.failures):
            self.failures.append(e.Failure(cause="discarded", reason="It is done again."))
        self.result = None
        self.reopen()


class _Tracks(dict[str, Track]):
    def __missing__(self, id: str) -> Track:
        return self.setdefault(id, Track(StepId(id)))


class Recording:
    """The state of a run, built by applying its events in order."""

    def __init__(self, events: Iterable[e.Event] = ()) -> None:
        self.seq = self.size = 0
        self.plans: list[e.Planned] = []
        self.tracks = _Tracks()
        self.calls: dict[str, e.Keyed] = {}
        """Finished model calls, tool calls and values, by the hash of what was asked."""
        self.writes: dict[str, Write] = {}
        self.writes_of: defaultdict[str, dict[str, Write]] = defaultdict(dict)
        """The same by step, with those of a fan-out's items under its id."""
        self.begun: list[Write] = []
        """Every try of a write, in order."""
        self.asks: dict[str, Approval] = {}
        """The latest request to a person about each subject."""
        self.requests: dict[str, Request] = {}
        """The events behind each of those."""
        self.pending: dict[str, str] = {}
        """The subject of each undecided request, by its id."""
        self._deadlines: list[tuple[float, str]] = []
        self.asked = 0
        self.waits, self.children = Waits(), Children()
        self.overruled: dict[str, list[Request]] = {}
        """For each tool, its calls that a person rejected or edited, or that expired."""
        self.unheeded: dict[str, Request] = {}
        """By subject, the decided calls that have since been neither made nor given up."""
        self.refusals: list[e.CallEnded] = []
        self.proposed: dict[str, e.Proposed] = {}
        self.told: dict[str, list[e.Told]] = {}
        """The calls of an agent outside the team, and what has become of each."""
        self.scratchpads: dict[str, Json] = {}
        self.usage = Usage()
        self.changes = 0
        """Grows whenever the world may have changed under a cached read."""
        self.turn = 0
        self.end: e.Ended | None = None
        self.undone = False
        self.undo_request: e.UndoRequested | None = None
        self.resolved: e.Resolved | None = None
        self.retried_at = 0
        self.deploys: list[e.Deployed] = []
        self.just_refused = False
        """Whether a request was rejected or has expired since the run was last at rest."""
        self.strandings: tuple[str, ...] = ()
        """The reasons why it could not go on that people have been told since then."""
        self.relisted: dict[str, int] = {}
        """When each fan-out was last begun afresh, after which its items may have moved."""
        self.cached: e.Cached | None = None
        self.to_revise = ""
        """Why the planner should look at the remaining steps, if it should."""
        self.crashed_at = 0.0
        self.crashes, self.isolated = 0, False
        """How many processes have died on it since it last moved on, and whether it ran alone."""
        for event in events:
            self.apply(event)

    @property
    def doubts(self) -> list[Write]:
        return [write for write in self.writes.values() if write.status == "open"]

    @property
    def deadline(self) -> float | None:
        """When the first of its open requests expires."""
        while self._deadlines and self._deadlines[0][1] not in self.pending:
            heappop(self._deadlines)
        return self._deadlines[0][0] if self._deadlines else None

    @property
    def paused_as(self) -> Literal["waiting", "sleeping"] | None:
        """The run's status once it has nothing else to do, if anything is still to come."""
        children = self.children.paused.values()
        if self.pending or (children and any(child.requests for child in children)):
            return "waiting"
        return "sleeping" if self.waits.open or children else None

    @property
    def wake(self) -> float | None:
        """When the first of its waits runs out, or time moves one of its children on."""
        return min(filter(None, (self.waits.wake, self.children.wake)), default=None)

    def is_awaited(self, subject: str) -> bool:
        if subject in self.children:
            return subject in self.children.paused
        ask = self.asks.get(subject)
        return ask.status == "pending" if ask else subject in self.waits.open

    def apply(self, event: e.Event) -> None:
        self.seq = max(self.seq, event.seq)
        self.size += event.size
        if isinstance(event, PROGRESS):
            self.crashes, self.isolated = 0, False
        if isinstance(event, e.Billed):
            self.usage += event.usage
        elif isinstance(event, e.Keyed):
            self._apply_call(event)
        elif event.step:
            self._apply_to_step(event, self.tracks[event.step])
        else:
            self._apply_to_run(event)

    def _apply_call(self, event: e.Keyed) -> None:
        track = self.tracks[event.step]
        match event:
            case e.Intent():
                self.writes.pop(event.write, None)  # a second try goes to the end of the order
                write = self.writes[event.write] = track.writes[event.write] = Write(event)
                self.writes_of[event.step.name][event.write] = write
                self.begun.append(write)
                self.changes += 1
                return
            case e.CheckFailed():
                self.calls[event.key] = event
                return
            case e.ModelCalled(recorded=False):
                self.usage += event.reply.usage
            case e.Outcome():
                write = self.writes[event.write]
                write.outcome, self.changes = event, self.changes + 1
                # Format 1 let a run go on after an unforeseen "error", which is a doubt.
                if event.status in ("ok", "refused", "absent"):
                    write.status = event.status
                if event.status == "absent":
                    self.calls.pop(event.key, None)
                    return
            case e.Called(status="rejected"):
                self.refusals.append(event)
        if self.unheeded and isinstance(event, e.CallEnded):
            self._heed(event, track)
        self.calls[event.key] = event
        track.calls.append(event)

    def _heed(self, event: e.CallEnded, track: Track) -> None:
        shared = [self.unheeded[event.subject]] if event.subject in self.unheeded else []
        for request in (*track.requests, *shared):
            asked = request.asked
            ask = self.asks.get(asked.subject)
            if asked.subject not in self.unheeded or ask is None or ask.tool != event.tool:
                continue
            wanted = (request.decided and request.decided.identity) or asked.identity
            # Format 1 names neither a subject nor an identity.
            same = wanted == event.identity if wanted else event.args in (ask.args, ask.value)
            if event.subject == asked.subject or same:
                request.unmade = event.error
                if event.status in ("ok", "rejected"):
                    del self.unheeded[asked.subject]

    def _apply_to_step(self, event: e.Event, track: Track) -> None:
        match event:
            case e.Routed():
                track.routes.append(event)
                self.turn = event.turn
            case e.Result():
                track.result, self.to_revise = event, event.revise or self.to_revise
                if event.scratchpad is not None:
                    self.scratchpads[event.worker] = event.whole.scratchpad or {}
            case e.Failure():
                track.failures.append(event)
            case e.Ending():
                track.ending, self.to_revise = event, event.revise or self.to_revise
            case e.Evaluated():
                track.evaluated[event.name] = event
            case e.Waiting():
                track.waiting = True
                if event.inserted:
                    track.insertions += (event.inserted,)
                for subject in event.on:
                    if subject in self.requests:
                        self.requests[subject].waiting.append(track.id)
            case e.Proposed():
                self.proposed[event.call], self.end = event, None
                track.result, track.waiting = None, False  # the same attempt goes on
            case e.Told():
                self.told.setdefault(event.call, []).append(event)
            case e.Undo():
                self.writes[event.write].undo, self.undone = event, True
            case e.Asked():
                self.asks[event.subject] = event.request
                self.requests[event.subject] = request = Request(event, waiting=[track.id])
                track.requests.append(request)
                self.pending[event.request.id] = event.subject
                self.asked += 1
                if event.request.deadline is not None:
                    heappush(self._deadlines, (event.request.deadline, event.request.id))
            case e.Decided():
                self._decide(event, self.pending.pop(event.id))
            case e.Slept():
                self.waits.begin(event)
                track.waits.append(event.subject)
            case e.Woke():
                self.waits.end(event)
                track.waiting, self.changes = False, self.changes + 1
            case e.Delegated():
                self.children.apply(event)
                self.undone = self.undone or event.undoing
                self.changes += 1
                track.waiting = track.waiting and event.subject in self.children.paused
                if event.usage and not event.recorded:
                    self.usage += event.usage
        if self.children.paused and isinstance(event, e.Result | e.Ending):
            self.children.abandon(track.id)
        if track.waits and track.settled:
            self.waits.abandon(track.waits)

    def _decide(self, event: e.Decided, subject: str) -> None:
        request = self.requests[subject]
        ask = self.asks[subject] = replace(
            self.asks[subject], status=event.status, **{n: getattr(event, n) for n in OF_DECISION}
        )
        request.decided, self.changes = event, self.changes + 1
        self.just_refused |= event.status in ("rejected", "expired")
        for step in request.waiting:
            self.tracks[step].waiting = False
        if ask.kind == "call":
            self.unheeded[subject] = request
            if ask.status != "approved" or ask.value is not None:
                self.overruled.setdefault(ask.tool or "", []).append(request)

    def _apply_to_run(self, event: e.Event) -> None:
        match event:
            case e.Planned():
                self.plans.append(event)
                self.to_revise = ""
                for step in event.reopened:
                    self.tracks[step].reopen()
                    self.tracks[step].evaluated.clear()
            case e.Evaluated():
                self.tracks[event.step].evaluated[event.name] = event
            case e.Edited():
                self.scratchpads.update(event.scratchpads)
                for step in event.again:
                    self.tracks[step].discard()
                for track in self.tracks.values():
                    if track.id:
                        track.evaluated.clear()
            case e.Cached():
                self.cached = event
            case e.Deployed():
                self.deploys.append(event)
                for wait in self.waits.open.values():
                    if wait.name:  # today's code may wait for another signal, or for none
                        self.tracks[wait.step].waiting = False
            case e.Paused():
                self.just_refused, self.strandings = False, ()
            case e.Alerted() if event.about == STRANDED:
                self.strandings += (event.message,)
            case e.Crashed():
                if event.children_moved:
                    self.crashes, self.isolated = 0, False
                self.crashes, self.crashed_at = self.crashes + 1, event.time
            case e.Isolated():
                self.isolated = True
            case e.Ended():
                self.end = event
            case e.UndoRequested():
                self.end, self.undo_request = None, event
            case e.Resolved():
                self.resolved = event
            case e.Retried():
                self._retry(event)

    def _retry(self, event: e.Retried) -> None:
        self.end, self.retried_at, self.just_refused = None, event.seq, False
        self.relisted |= dict.fromkeys(event.relisted, event.seq)
        for track in self.tracks.values():
            track.reopen()
            if self.relisted.get(track.id.name) == event.seq:
                track.evaluated.clear()
        for step in event.again:
            self.tracks[step].discard()
        # What nobody decided may be asked again; what a person decided still binds.
        self.asks = {k: a for k, a in self.asks.items() if a.status not in ("expired", "cancelled")}
        self.requests = {subject: self.requests[subject] for subject in self.asks}
        self.overruled = {
            tool: [request for request in requests if request.asked.subject in self.asks]
            for tool, requests in self.overruled.items()
        }
        self.unheeded.clear()
        self.waits.forget_timeouts(self._may_wait_again)
        self.refusals = [r for r in self.refusals if self.tracks[r.step].status in _KEPT]

    def _may_wait_again(self, timeout: e.Woke) -> bool:
        """A timeout stands once its step has acted on it."""
        track = self.tracks[timeout.step]
        wrote = any(write.intent.seq > timeout.seq for write in track.writes.values())
        return track.status not in _KEPT and not wrote
