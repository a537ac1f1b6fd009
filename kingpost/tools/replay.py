"""The mode that holds a run to its recording: the same routes, calls, outcomes and end."""

from os.path import commonprefix
from typing import Any, NoReturn

from kingpost.core import events as e
from kingpost.core.events import Failure, Result
from kingpost.core.jsonish import dumps
from kingpost.core.plan import Plan
from kingpost.core.recording import Recording, Track
from kingpost.core.routing import GiveUp, Route, Settle
from kingpost.core.run import Approval, show_call
from kingpost.core.signals import Diverged, Stop
from kingpost.core.tool import Tool
from kingpost.core.verdict import Verdict
from kingpost.core.waits import in_words
from kingpost.core.worker import Worker
from kingpost.tools.attempt_log import AttemptLog
from kingpost.tools.modes import K, Routing, Simulated

UNRECORDED = "The recording ends here."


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

    def _unwoken(self, log: AttemptLog, wait: e.Slept) -> NoReturn:
        self.diverge(log, f"waits {in_words(wait)}", wait.subject in self.source.waits.begun)

    def evaluated(self, step: str, name: str) -> e.Evaluated | None:
        return self.source.tracks[step].evaluated.get(name)

    def diverge(self, log: AttemptLog, today: str, asked: bool = False) -> NoReturn:
        """End the replay. `asked` says that the original put this very thing to a person."""
        track, expected = self.source.tracks[log.step], self.unmet(log)
        failure = self._failure(log)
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

    def routing(self, now: Track, workers: dict[str, Worker], today: Routing) -> Routing:
        """The recorded choice, which depended on the workers' health at the time."""
        then, at = self.source.tracks[now.id], f'at step "{now.id}":'
        if len(then.routes) > len(now.routes):
            route = then.routes[len(now.routes)].whole
            if route.worker not in workers:
                raise Diverged(f'{at} its worker "{route.worker}" is gone')
            return Route(workers[route.worker], route.reason, scratchpad=route.scratchpad or {})
        if then.result is not None and now.failures:
            return Settle(then.result.whole)
        if then.ending and then.ending.status in ("failed", "escalated", "rejected"):
            return GiveUp(then.ending.status, then.ending.reason, then.ending.work)
        if not then.settled:
            return GiveUp("rejected", UNRECORDED)
        if isinstance(today, Route):
            raise Diverged(f"{at} today's code runs it; the recording has it {then.status}")
        return today

    def check_attempt(self, log: AttemptLog, now: Result | Failure) -> None:
        failure = self._failure(log)
        if (then := failure or self.source.tracks[log.step].result) is None:
            return  # the recording stops in the middle of this attempt
        if failure and failure.cause in ("timeout", "budget") and isinstance(now, Failure):
            return
        today = f'at step "{log.step}": today\'s code ends with {_shown(now)}'
        if skipped := self.unmet(log):
            raise Diverged(f"{today} before {describe(skipped)}")
        if _essence(now) != _essence(then.whole):
            raise Diverged(f"{today}; the recording has {_shown(then)}")

    def check_end(self, plan: Plan, replay: Recording, verdict: Verdict) -> Verdict:
        for id, then in self.source.tracks.items():
            now = replay.tracks[id].status
            if then.id.name in plan.by_id and then.settled and now != then.status:
                raise Diverged(
                    f'at step "{id}": it is {now} today, and {then.status} in the recording'
                )
        if all(self.source.tracks[step.id].settled for step in plan.steps):
            return verdict
        why = "was cancelled" if self.source.end else "has not ended"
        return Verdict(
            "cancelled", f"The replay matches as far as the recording goes. That run {why}."
        )

    def _failure(self, log: AttemptLog) -> Failure | None:
        failures = self.source.tracks[log.step].failures
        return failures[log.attempt - 1] if len(failures) >= log.attempt else None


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


def _essence(end: Result | Failure) -> Any:
    return end.kind, end.value if isinstance(end, Result) else end.cause


def _shown(end: Result | Failure) -> str:
    if isinstance(end, Result):
        return f"the result {dumps(end.value)[:300]}"
    return f"the failure {end.reason[:300]!r}"
