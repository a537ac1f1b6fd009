"""`must_call`: the tools that have to succeed before a step is done."""

from collections.abc import Sequence
from dataclasses import dataclass

from kingpost.core.errors import Escalate, Rejected
from kingpost.core.events import Called, CheckFailed
from kingpost.runtime.agent.toolset import Toolset
from kingpost.tools.scope import Scope

_SPARE_NUDGES = 3


def missing_calls(scope: Scope) -> list[str]:
    """The tools still to be called. It raises `Rejected` if one of them was refused for good."""
    if not (required := scope.context.step.must_call):
        return []
    track = scope.recording.tracks[scope.step]
    earlier = [w for w in (*track.writes.values(), *scope.inherited) if w.key not in scope.met]
    done = scope.succeeded | {write.tool for write in earlier if write.status == "ok"}
    missing = [name for name in required if name not in done]
    for event in track.calls:
        refused = isinstance(event, Called) and event.status == "rejected" and event
        if refused and refused.tool in missing and refused.key in scope.met:
            raise Rejected(refused.error, refused.proposal)
    return missing


@dataclass(frozen=True, slots=True)
class Nudge:
    """What a model is told, and the tools of which it then has to call one, if any."""

    text: str
    tools: Sequence[str]


class MustCall:
    """Forces a model to call its step's required tools, after it answers early or errs."""

    def __init__(self, scope: Scope, toolset: Toolset | None) -> None:
        self._scope, self._toolset, self.times = scope, toolset, 0

    def hides_mistakes(self) -> bool:
        """Whether to leave an invalid call out of the history. Only the first one is left out."""
        return self._toolset is not None and not self.times and bool(missing_calls(self._scope))

    def nudge(self) -> Nudge | None:
        scope, toolset = self._scope, self._toolset
        if toolset is None or not (missing := missing_calls(scope)):
            return None
        self.times += 1
        if self.times > _SPARE_NUDGES + len(scope.context.step.must_call):
            raise Escalate(f"The step must call {', '.join(missing)}, and the model did not.")
        scope.note_once(CheckFailed(check="must_call", problems=missing))
        # A model that has looked nothing up would have to invent the write's arguments.
        reads = [name for name in toolset.names if name in scope.worker.reads]
        blind = self.times == 1 and reads and not scope.succeeded and missing[0] not in reads
        wanted = reads if blind else missing[:1]
        toolset.require(wanted)
        how = "Look up the facts that it needs, then call it." if blind else "Call it now."
        return Nudge(f"{toolset.alias(missing[0])} has not been done yet. {how}", wanted)
