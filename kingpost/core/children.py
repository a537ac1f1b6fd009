"""The runs that a run has delegated to, as its journal has them."""

from dataclasses import astuple, dataclass, field, replace
from typing import Any

from kingpost.core.chat import Usage
from kingpost.core.events import Delegated
from kingpost.core.run import OPEN, PAUSED, Approval, Effect, Run, Wait, show_call

MAX_DEPTH = 8
"""How many steps a run may be nested inside."""


@dataclass(slots=True, eq=False)
class Child:
    """A child run as its parent last saw it. Its own children's requests and writes are its too."""

    last: Delegated
    requests: dict[str, Approval] = field(default_factory=dict)
    effects: dict[str, Effect] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)

    def __str__(self) -> str:
        return f'Run "{self.last.child}" of the team "{self.last.team}"'

    @property
    def is_own(self) -> bool:
        """Whether this run may drive, cancel and undo it."""
        return not (self.last.apart or self.last.recorded)

    @property
    def waits(self) -> list[Wait]:
        return [Wait(str(self.last.step), *wait) for wait in self.last.waits]

    @property
    def due(self) -> float | None:
        """When time alone will move it on."""
        times = [*(ask.deadline for ask in self.requests.values()), *(w.until for w in self.waits)]
        return min(filter(None, times), default=None)

    @property
    def standing(self) -> list[Effect]:
        return [effect for effect in self.effects.values() if not effect.undone]

    @property
    def shortfall(self) -> str:
        """Why its parent cannot be `done`, if it cannot."""
        last = self.last
        if last.status in OPEN:
            return f"{self} had not ended, and was {last.status}."
        harmless = last.inspected or (last.status == "failed" and not self.standing)
        ended = f"{self} ended {last.status}. {last.reason}"
        return "" if last.status == "done" or harmless else ended

    def news(self, **changes: Any) -> Delegated:
        """An event that changes only these."""
        same: dict[str, Any] = {"asked": (), "closed": (), "effects": (), "usage": None}
        return replace(self.last.whole, **{**same, "struck": (), "unredacted": None, **changes})

    def seen(self, run: Run, at: int) -> Delegated:
        """The event that brings it up to date with the run, whose journal ends `at` that place."""
        step, asks = str(self.last.step), {ask.id: ask for ask in run.approvals}
        made = (replace(effect, step=step) for effect in (*run.effects, *run.simulated))
        pairs = zip(astuple(run.usage), astuple(self.usage), strict=True)
        spent = Usage(*(new if isinstance(new, bool) else new - old for new, old in pairs))
        return self.news(
            status=run.status,
            reason=run.reason,
            output=None if run.status in OPEN else run.output,
            at=at,
            usage=spent if run.usage != self.usage else None,
            asked=[ask for id, ask in asks.items() if id not in self.requests],
            closed=[id for id in self.requests if id not in asks],
            waits=[[wait.signal, wait.since, wait.until] for wait in run.waits],
            effects=[effect for effect in made if self.effects.get(effect.key) != effect],
            doubts=[replace(doubt, step=step) for doubt in run.doubts],
        )


class Children(dict[str, Child]):
    """Each is known by its subject, which is the same in every attempt, replay and fork."""

    def __init__(self) -> None:
        self.paused: dict[str, Child] = {}
        """Those that a step waits for."""

    def apply(self, event: Delegated) -> None:
        child = self.setdefault(event.subject, Child(event))
        child.last, child.usage = event, child.usage + (event.usage or Usage())
        for id in event.closed:
            del child.requests[id]
        child.requests |= {ask.id: ask for ask in event.asked}
        child.effects |= {effect.key: effect for effect in event.effects}
        if event.status in PAUSED and child.is_own:
            self.paused[event.subject] = child
        else:
            self.paused.pop(event.subject, None)

    def abandon(self, step: str) -> None:
        """Stop waiting for the children that a step has ended without."""
        self.paused = {s: child for s, child in self.paused.items() if child.last.step != step}

    @property
    def requests(self) -> list[Approval]:
        return [ask for child in self.paused.values() for ask in child.requests.values()]

    @property
    def waits(self) -> list[Wait]:
        return [wait for child in self.paused.values() for wait in child.waits]

    @property
    def wake(self) -> float | None:
        return min(filter(None, (child.due for child in self.paused.values())), default=None)

    @property
    def effects(self) -> list[Effect]:
        return [effect for child in self.values() for effect in child.effects.values()]

    @property
    def doubts(self) -> list[Effect]:
        return [doubt for child in self.values() for doubt in child.last.doubts]


def calls_of(effects: list[Effect]) -> str:
    return "; ".join(show_call(effect.tool, effect.args)[:300] for effect in effects[:10])
