"""Where the graph goes next. A node gives a move, and the state holds it as JSON in `next`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class ToPlanner:
    to: Literal["planner"] = "planner"


@dataclass(frozen=True)
class ToSupervisor:
    mistake: str = ""
    """What was wrong with the answer that a person just gave."""
    to: Literal["supervisor"] = "supervisor"


@dataclass(frozen=True)
class ToWorkers:
    steps: Mapping[str, Sequence[str]]
    """For each worker's name, the ids of its new steps."""
    to: Literal["workers"] = "workers"


@dataclass(frozen=True)
class ToApproval:
    approvals: Sequence[str] = ()
    mistake: str = ""
    waits: Sequence[str] = ()
    """The subjects of the sleeps and the waits for signals."""
    to: Literal["approval"] = "approval"


@dataclass(frozen=True)
class ToEnd:
    to: Literal["finish", "escalate"] = "finish"

    @classmethod
    def of(cls, status: str) -> "ToEnd":
        return cls("escalate" if status == "escalated" else "finish")


Move = ToPlanner | ToSupervisor | ToWorkers | ToApproval | ToEnd


def as_json(move: Move) -> dict[str, Any]:
    return {name: value for name, value in vars(move).items() if value}


def next_in(state: Mapping[str, Any]) -> Move:
    """The move that a state holds. With none, it is for the supervisor to choose."""
    match next := state.get("next") or {}:
        case {"to": "planner"}:
            return ToPlanner()
        case {"to": "workers", "steps": steps}:
            return ToWorkers(steps)
        case {"to": "approval"}:
            mistake = next.get("mistake", "")
            return ToApproval(next.get("approvals", ()), mistake, next.get("waits", ()))
        case {"to": "finish" | "escalate" as node}:
            return ToEnd(node)
    return ToSupervisor(next.get("mistake", ""))
