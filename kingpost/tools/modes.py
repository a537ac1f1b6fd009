"""How a run meets the world: for real, or with its writes simulated. `replay.py` has a third."""

from collections.abc import Set
from dataclasses import replace
from typing import Any, TypeVar

from kingpost.core import events as e
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording, Track, Write
from kingpost.core.routing import GiveUp, Route, Settle
from kingpost.core.run import Approval, Simulation
from kingpost.core.tool import Hook, Tool
from kingpost.core.verdict import Verdict
from kingpost.core.worker import Worker
from kingpost.tools.attempt_log import AttemptLog

K = TypeVar("K", bound=e.Keyed)
Routing = Route | GiveUp | Settle
_OF_THE_CODE = ("has_model", "instructions")
"""Values that tell of the version under test, and not of the world."""


class Live:
    """A real run. The other modes override what they do differently."""

    real = True
    """Whether writes are made, and whether people, memory and workers' health hear of the run."""
    simulation: Simulation | None = None
    source: Recording | None = None
    """The recording that a replay or fork reads."""
    offline = False

    def recorded(self, log: AttemptLog, kind: type[K], key: str, today: str) -> K | None:
        """What stands in for a call or a value. `today` says what the code asks for."""
        return None

    def recorded_reply(self, log: AttemptLog, asked: e.ModelCalled) -> e.ModelCalled | None:
        return None

    def recorded_call(
        self, log: AttemptLog, key: str, tool: Tool, today: str, asked: bool
    ) -> e.CallEnded | None:
        """The same for a tool call. `asked` says that the source put it to a person."""
        return None

    def recorded_write(self, key: str) -> Write | None:
        return None

    def decision(self, log: AttemptLog, subject: str, request: Approval) -> e.Decided | None:
        """What is decided with nobody there."""
        return None

    def wake(self, log: AttemptLog, wait: e.Slept) -> e.Woke | None:
        """What ends a wait at once."""
        return None

    def evaluated(self, step: str, name: str) -> e.Evaluated | None:
        return None

    def out_of_service(self, offline: Set[str], failing: Set[str]) -> tuple[Set[str], Set[str]]:
        """The workers that count as offline and as failing, given those that really are."""
        return offline, failing

    def routing(self, now: Track, workers: dict[str, Worker], today: Routing) -> Routing:
        return today

    def check_attempt(self, log: AttemptLog, now: e.Result | e.Failure) -> None:
        """Raise `Diverged` if an attempt may not end so."""

    def check_end(self, plan: Plan, replay: Recording, verdict: Verdict) -> Verdict:
        return verdict

    def fault(self, name: str) -> str | None:
        """How a tool, or "model", is made to misbehave."""
        return None

    def results(self) -> dict[str, Any]:
        """What tools are made to return."""
        return {}

    def instructions(self, worker: Worker) -> str | Hook:
        return worker.instructions


class Simulated(Live):
    """A fork, eval or shadow run. It takes what it can from its source, and makes no write."""

    real = False
    simulation: Simulation

    def __init__(self, simulation: Simulation, source: Recording | None) -> None:
        self.simulation, self.source = simulation, source
        self._then = source or Recording()
        self._judges_model = simulation.mode in ("eval", "shadow")
        """Those take reads and decisions from their source, but not its model's replies."""

    def recorded(self, log: AttemptLog, kind: type[K], key: str, today: str) -> K | None:
        event = self._then.calls.get(key)
        own = self._judges_model and isinstance(event, e.Value) and event.name in _OF_THE_CODE
        return event if isinstance(event, kind) and not own else None

    def recorded_reply(self, log: AttemptLog, asked: e.ModelCalled) -> e.ModelCalled | None:
        event = self._then.calls.get(asked.key)
        return event if isinstance(event, e.ModelCalled) and not self._judges_model else None

    def recorded_call(
        self, log: AttemptLog, key: str, tool: Tool, today: str, asked: bool
    ) -> e.CallEnded | None:
        # A write goes through the gateway again, which simulates it.
        if asked or tool.writes or self.fault(tool.name) or tool.name in self.results():
            return None
        return self.recorded(log, e.CallEnded, key, today)

    def recorded_write(self, key: str) -> Write | None:
        return self._then.writes.get(key)

    def decision(self, log: AttemptLog, subject: str, request: Approval) -> e.Decided | None:
        before = None if self.simulation.redecide else self._then.requests.get(subject)
        if before and before.decided and before.decided.status != "cancelled":
            return before.decided.whole
        return self._undecided(log, request, asked=before is not None)

    def _undecided(self, log: AttemptLog, request: Approval, asked: bool) -> e.Decided | None:
        if self.simulation.approvals == "ask":
            return None
        approved = self.simulation.approvals == "approve" and request.kind != "question"
        by = self.simulation.mode
        return e.Decided(id=request.id, status="approved" if approved else "rejected", by=by)

    def wake(self, log: AttemptLog, wait: e.Slept) -> e.Woke | None:
        if before := self._then.waits.ended.get(wait.subject):
            return replace(before.whole, subject=wait.subject)
        return self._unwoken(log, wait)

    def _unwoken(self, log: AttemptLog, wait: e.Slept) -> e.Woke | None:
        woke = e.Woke(step=wait.step, subject=wait.subject, name=wait.name)
        values = self.simulation.signals.get(wait.name)
        for number, value in enumerate(values or ()):
            if (id := f"{wait.name} {number}") not in log.recording.waits.taken:
                return replace(woke, id=id, value=value)
        runs_out = not wait.name or (values is not None and wait.until is not None)
        return woke if runs_out else None

    def out_of_service(self, offline: Set[str], failing: Set[str]) -> tuple[Set[str], Set[str]]:
        return set(self.simulation.offline), set()

    def fault(self, name: str) -> str | None:
        return self.simulation.faults.get(name)

    def results(self) -> dict[str, Any]:
        return dict(self.simulation.results)

    def instructions(self, worker: Worker) -> str | Hook:
        return self.simulation.prompts.get(worker.name, worker.instructions)
