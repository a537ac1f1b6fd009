"""How a run meets the world: for real, with its writes simulated, or from a recording alone."""

from os.path import commonprefix
from typing import Any, NoReturn, TypeVar

from kingpost.core import events as e
from kingpost.core.recording import Recording, Write
from kingpost.core.run import Approval, Simulation, show_call
from kingpost.core.signals import Diverged, Stop
from kingpost.core.tool import Tool
from kingpost.core.worker import Worker
from kingpost.tools.attempt_log import AttemptLog

K = TypeVar("K", bound=e.Keyed)
UNRECORDED = "The recording ends here."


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

    def evaluated(self, step: str, name: str) -> e.Evaluated | None:
        return None

    def fault(self, name: str) -> str | None:
        """How a tool, or "model", is made to misbehave."""
        return None

    def results(self) -> dict[str, Any]:
        """What tools are made to return."""
        return {}

    def instructions(self, worker: Worker) -> str:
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
        own = self._judges_model and isinstance(event, e.Value) and event.name == "has_model"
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

    def fault(self, name: str) -> str | None:
        return self.simulation.faults.get(name)

    def results(self) -> dict[str, Any]:
        return dict(self.simulation.results)

    def instructions(self, worker: Worker) -> str:
        return self.simulation.prompts.get(worker.name, worker.instructions)


class Replay(Simulated):
    """It calls nothing, and stops where the recording has no answer."""

    offline = True
    source: Recording

    def recorded(self, log: AttemptLog, kind: type[K], key: str, today: str) -> K:
        return super().recorded(log, kind, key, today) or self.diverge(log, today)

    def recorded_reply(self, log: AttemptLog, asked: e.ModelCalled) -> e.ModelCalled:
        found = super().recorded_reply(log, asked)
        return found or self.diverge(log, _difference(asked, self.unmet(log)))

    def recorded_call(
        self, log: AttemptLog, key: str, tool: Tool, today: str, asked: bool
    ) -> e.CallEnded:
        return super().recorded(log, e.CallEnded, key, today) or self.diverge(log, today, asked)

    def _undecided(self, log: AttemptLog, request: Approval, asked: bool) -> NoReturn:
        self.diverge(log, f"asks a person ({request.summary[:300]})", asked)

    def evaluated(self, step: str, name: str) -> e.Evaluated | None:
        return self.source.tracks[step].evaluated.get(name)

    def diverge(self, log: AttemptLog, today: str, asked: bool = False) -> NoReturn:
        """End the replay. `asked` says that the original put this very thing to a person."""
        track, expected = self.source.tracks[log.step], self.unmet(log)
        failure = track.failures[log.attempt - 1] if len(track.failures) >= log.attempt else None
        if expected is None and failure and failure.cause in ("timeout", "budget", "cap"):
            raise Stop(failure.cause, failure.reason)
        if not (expected or failure or track.settled) and (asked or not track.waiting):
            raise Stop("rejected", UNRECORDED)
        then = describe(expected) if expected else "nothing more"
        raise Diverged(f'at step "{log.step}": today\'s code {today}; the recording has {then}')

    def unmet(self, log: AttemptLog) -> e.Keyed | None:
        """The first call of this attempt in the source that today's code has not made."""
        mine = (call for call in self.source.tracks[log.step].calls if call.attempt == log.attempt)
        return next((call for call in mine if call.key not in log.met), None)


def mode_of(simulation: Simulation | None, source: Recording | None) -> Live:
    if simulation is None:
        return Live()
    return (Replay if simulation.mode == "replay" else Simulated)(simulation, source)


def _difference(asked: e.ModelCalled, recorded: e.Keyed | None) -> str:
    """How today's request differs from the recorded one that stands in its place."""
    if not isinstance(recorded, e.ModelCalled):
        return "calls the model"
    for now, then in zip(asked.messages, recorded.messages, strict=False):
        if now != then:
            today, before = str(now.get("content")), str(then.get("content"))
            start = max(len(commonprefix([today, before])) - 30, 0)  # noqa: RUF071
            return (
                f"sends the model another {now['role']} message "
                f"({today[start : start + 120]!r} for {before[start : start + 120]!r})"
            )
    return "offers the model other tools, or another schema"


def describe(event: e.Keyed) -> str:
    """A recorded call, in a few words."""
    if isinstance(event, e.CallEnded):
        edited = ", as a person edited it" if event.edited else ""
        return f"the call {show_call(event.tool, event.args)[:300]}{edited}"
    return f"the value {event.name}" if isinstance(event, e.Value) else "a model call"
