"""The graph's input, state and output. All of it is plain JSON."""

from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict


def _about(description: str) -> Any:
    return Field(description=description)


class Input(TypedDict, total=False):
    """A task for the team."""

    input: Annotated[str | dict[str, Any], _about("The task, as text or as an object.")]
    run_id: Annotated[
        str | None, _about("Optional. A stored run's id continues or returns it, with no input.")
    ]
    user: Annotated[str | None, _about("Optional. Whose memories the run reads and adds to.")]
    session: Annotated[str | None, _about("Optional. The conversation that it belongs to.")]
    run_context: Annotated[
        dict[str, Any] | None, _about("Optional. JSON for tools and rules, which no model sees.")
    ]
    busy: Annotated[
        str | None,
        _about("Optional. If the session has a turn under way: queue, interrupt or reject."),
    ]


class StudioInput(Input, total=False):
    """A task for the team, or a stored run to step through."""

    replay: Annotated[
        str | None,
        _about("In place of input: the id of a stored run, to replay offline with no real write."),
    ]


class Output(TypedDict, total=False):
    """How the run stands."""

    output: Annotated[Any, _about("The last step's result.")]
    status: Annotated[
        str, _about("waiting, sleeping, done, partial, escalated, failed or cancelled.")
    ]
    reason: Annotated[str, _about("Why it has that status.")]
    run: Annotated[str, _about("The run's id.")]
    simulated: Annotated[bool, _about("True for a fork or a replay, which makes no real write.")]


class Routing(TypedDict, total=False):
    """All that an edge reads: the last node's move, as `kingpost.core.moves` writes it."""

    next: dict[str, Any]


class State(Input, Output, Routing, total=False):
    """Editing `input`, `plan`, `steps`, `results` or `scratchpads` makes a fork. `at` is the
    place in the run's journal."""

    plan: Any
    steps: dict[str, Any]
    results: dict[str, Any]
    scratchpads: dict[str, Any]
    at: int


class StudioState(State, StudioInput, total=False):
    """`thread` is where the run began, which tells a copy of that thread from the original."""

    thread: str


class Assignment(TypedDict):
    """What a worker's node is sent."""

    take: list[str]
    """The ids of its new steps."""
    alone: bool
    """No other worker's node is in this superstep."""
    reports: bool
    """It updates the state, which only one node of a superstep may do."""
