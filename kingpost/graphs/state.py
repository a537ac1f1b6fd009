"""The graph's input, state and output. All of it is plain JSON."""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class Input(TypedDict):
    input: str | dict[str, Any]
    run_id: NotRequired[str | None]
    user: NotRequired[str | None]
    session: NotRequired[str | None]


class Output(TypedDict, total=False):
    output: Any
    status: str
    reason: str
    run: str


class State(Input, Output, total=False):
    """Editing `input`, `plan`, `steps`, `results` or `scratchpads` makes a fork. `at` is the
    place in the run's journal, and `next` is where the supervisor sent the graph."""

    plan: Any
    steps: dict[str, Any]
    results: dict[str, Any]
    scratchpads: dict[str, Any]
    at: int
    next: dict[str, Any]


class Assignment(TypedDict):
    """What a worker's node is sent: the ids of its new steps."""

    take: list[str]
