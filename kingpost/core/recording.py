"""What a run's journal says so far. Folding the same events always gives the same recording."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kingpost.core.chat import Usage
from kingpost.core.jsonish import digest
from kingpost.core.run import Approval, Effect

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Event:
    """One entry of a run's journal. docs/journal.md lists the kinds and their data."""

    run: str
    seq: int
    kind: str
    step: str
    time: float
    data: Json
    size: int = field(default=0, repr=False, compare=False)


@dataclass(slots=True)
class Write:
    """A write and what is known of it.

    "open": begun, outcome unknown. "refused" and "absent": it changed nothing.
    "error": the tool raised something that it did not foresee, so it may have done part.
    """

    intent: Event
    status: Literal["open", "ok", "refused", "absent", "error"] = "open"
    result: Any = None
    error: str = ""
    undo: Literal["open", "ok", "error"] | None = None
    undo_error: str = ""

    @property
    def key(self) -> str:
        return str(self.intent.data["write"])

    @property
    def tool(self) -> str:
        return str(self.intent.data["tool"])

    @property
    def args(self) -> Json:
        return dict(self.intent.data["args"])

    @property
    def simulated(self) -> bool:
        return bool(self.intent.data.get("simulated"))

    @property
    def stands(self) -> bool:
        """It was made, and has not been undone."""
        return self.status == "ok" and self.undo != "ok"

    def effect(self) -> Effect:
        step, time = self.intent.step, self.intent.time
        return Effect(step, self.tool, self.args, self.result, self.key, time, self.undo == "ok")


@dataclass(slots=True)
class Track:
    """One step, or one item of a fan-out."""

    routes: list[Json] = field(default_factory=list)
    routed_at: int = 0
    failures: list[Json] = field(default_factory=list)
    forgiven: int = 0
    """How many of the failures came before the latest `retry`."""
    calls: list[Event] = field(default_factory=list)
    writes: dict[str, Write] = field(default_factory=dict)
    result: Event | None = None
    ending: Json | None = None
    """Why it has no result: skipped, blocked, failed, escalated or rejected."""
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
            return str(self.ending["status"])
        return "waiting" if self.waiting else "running" if self.under_way else "pending"


class Recording:
    """The state of a run, built by applying its events in order."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.seq = self.size = 0
        self.plans: list[Event] = []
        self.tracks: defaultdict[str, Track] = defaultdict(Track)
        self.calls: dict[str, Event] = {}
        """Finished model calls, tool calls and values, by the hash of what was asked."""
        self.writes: dict[str, Write] = {}
        self.writes_of: defaultdict[str, dict[str, Write]] = defaultdict(dict)
        """The same by step, with those of a fan-out's items under its id."""
        self.asks: dict[str, Approval] = {}
        """The latest request to a person about each subject."""
        self.pending: dict[str, str] = {}
        """The subject of each undecided request, by its id."""
        self.asked = 0
        self.overruled: dict[str, Approval] = {}
        """Calls that a person rejected or edited, or that expired, by tool and arguments."""
        self.refusals: list[Event] = []
        self.scratchpads: dict[str, Json] = {}
        self.usage = Usage()
        self.changes = 0
        """Grows whenever the world may have changed under a cached read."""
        self.turn = 0
        self.waited_at = 0
        self.end: Event | None = None
        self.undone = False
        self.recalled_by: str | None = None
        """Who asked for the finished run to be undone."""
        self.retried_at = 0
        self.relisted: dict[str, int] = {}
        """When each fan-out was last begun afresh, after which its items may have moved."""
        self.cached: Json | None = None
        self.to_revise = ""
        """Why the planner should look at the remaining steps, if it should."""
        for event in events:
            self.apply(event)

    def apply(self, event: Event) -> None:
        self.seq = max(self.seq, event.seq)
        self.size += event.size
        if handler := getattr(self, f"_on_{event.kind}", None):
            handler(event, event.data)

    def _finished(self, event: Event) -> None:
        self.calls[event.data["key"]] = event
        self.tracks[event.step].calls.append(event)

    def _on_plan(self, event: Event, data: Json) -> None:
        self.plans.append(event)
        self.to_revise = ""
        for step in data.get("reopened", ()):
            _reopen(self.tracks[step])

    def _on_route(self, event: Event, data: Json) -> None:
        self.tracks[event.step].routes.append(data)
        self.tracks[event.step].routed_at = event.seq
        self.turn = data["turn"]

    def _on_failure(self, event: Event, data: Json) -> None:
        self.tracks[event.step].failures.append(data)

    def _on_result(self, event: Event, data: Json) -> None:
        self.tracks[event.step].result = event
        self.to_revise = data.get("revise", self.to_revise)
        if "scratchpad" in data:
            self.scratchpads[data["worker"]] = data["scratchpad"]

    def _on_edit(self, event: Event, data: Json) -> None:
        self.scratchpads.update(data["scratchpads"])
        for step in data["again"]:
            _discard(self.tracks[step])

    def _on_ending(self, event: Event, data: Json) -> None:
        self.tracks[event.step].ending = data
        self.to_revise = data.get("revise", self.to_revise)

    def _on_wait(self, event: Event, data: Json) -> None:
        self.tracks[event.step].waiting = True
        self.waited_at = event.seq

    def _on_value(self, event: Event, data: Json) -> None:
        self._finished(event)

    def _on_check(self, event: Event, data: Json) -> None:
        self.calls[data["key"]] = event

    def _on_model(self, event: Event, data: Json) -> None:
        self._finished(event)
        if not data.get("recorded"):
            self.usage += Usage(**data["reply"]["usage"])

    def _on_call(self, event: Event, data: Json) -> None:
        self._finished(event)
        if data["status"] == "rejected":
            self.refusals.append(event)

    def _on_intent(self, event: Event, data: Json) -> None:
        key = data["write"]
        self.writes.pop(key, None)  # a second try takes its place at the end of the order
        self.writes[key] = self.tracks[event.step].writes[key] = Write(event)
        self.writes_of[event.step.partition("[")[0]][key] = self.writes[key]
        self.changes += 1

    def _on_outcome(self, event: Event, data: Json) -> None:
        write = self.writes[data["write"]]
        write.status, write.result = data["status"], data.get("result")
        write.error = data.get("error", "")
        self.changes += 1
        if write.status != "absent":
            self._finished(event)

    def _on_undo(self, event: Event, data: Json) -> None:
        write = self.writes[data["write"]]
        write.undo, write.undo_error = data["status"], data.get("error", "")
        self.undone = True

    def _on_ask(self, event: Event, data: Json) -> None:
        self.asks[data["subject"]] = Approval(**data["request"])
        self.pending[data["request"]["id"]] = data["subject"]
        self.asked += 1

    def _on_decision(self, event: Event, data: Json) -> None:
        subject = self.pending.pop(data["id"])
        ask = self.asks[subject] = replace(self.asks[subject], **data)
        if ask.kind == "call" and (ask.status != "approved" or ask.value is not None):
            self.overruled[digest(ask.tool, ask.args)] = ask
        self.tracks[event.step].waiting = False
        self.changes += 1

    def _on_cached(self, event: Event, data: Json) -> None:
        self.cached = data

    def _on_end(self, event: Event, data: Json) -> None:
        self.end = event

    def _on_recall(self, event: Event, data: Json) -> None:
        self.end, self.recalled_by = None, data["by"]

    def _on_retry(self, event: Event, data: Json) -> None:
        self.end, self.retried_at = None, event.seq
        for track in self.tracks.values():
            _reopen(track)
        for step in data.get("again", ()):
            _discard(self.tracks[step])
        self.relisted |= dict.fromkeys(data.get("relisted", ()), event.seq)
        # What nobody decided may be asked again; what a person decided still binds.
        undecided = ("expired", "cancelled")
        self.asks = {k: a for k, a in self.asks.items() if a.status not in undecided}
        self.overruled = {k: a for k, a in self.overruled.items() if a.status not in undecided}
        self.refusals = [e for e in self.refusals if self.tracks[e.step].result is not None]


def _reopen(track: Track) -> None:
    track.ending, track.forgiven = None, len(track.failures)


def _discard(track: Track) -> None:
    """Drop a result, so that the step is done again as a new attempt."""
    if len(track.routes) > len(track.failures):
        track.failures.append({"kind": "discarded", "worker": "", "reason": "It is done again."})
    track.result = None
    _reopen(track)
