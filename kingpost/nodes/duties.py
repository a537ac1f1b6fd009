"""`must_call`: the tools that have to succeed before a step is done."""

from kingpost.core.errors import Rejected
from kingpost.tools.scope import Scope


def missing_calls(scope: Scope) -> list[str]:
    """The tools still to be called. It raises `Rejected` if one of them was refused for good."""
    if not (required := scope.context.step.must_call):
        return []
    track = scope.recording.tracks[scope.step]
    earlier = [w for w in (*track.writes.values(), *scope.inherited) if w.key not in scope.met]
    done = scope.succeeded | {write.tool for write in earlier if write.status == "ok"}
    missing = [name for name in required if name not in done]
    for event in track.calls:
        data = event.data
        if (
            data.get("status") == "rejected"
            and data["tool"] in missing
            and data["key"] in scope.met
        ):
            raise Rejected(data["error"], data.get("proposal"))
    return missing
