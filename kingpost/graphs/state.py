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
        str | None, _about("Optional. The same id again continues or returns that run.")
    ]
    user: Annotated[str | None, _about("Optional. Whose memories the run reads and adds to.")]
    session: Annotated[str | None, _about("Optional. The conversation that it belongs to.")]


class StudioInput(Input, total=False):
    """A task for the team, or a stored run to step through."""

    replay: Annotated[
        str | None,
        _about("In place of input: the id of a stored run, to replay offline with no real write."),
    ]


class Output(TypedDict, total=False):
    """How the run stands."""

    output: Annotated[Any, _about("The last step's result.")]
    status: Annotated[str, _about("waiting, done, partial, escalated, failed or cancelled.")]
    reason: Annotated[str, _about("Why it has that status.")]
    run: Annotated[str, _about("The run's id.")]


class State(Input, Output, total=False):
    """Editing `input`, `plan`, `steps`, `results` or `scratchpads` makes a fork. `at` is the
    place in the run's journal, and `next` is where the supervisor sent the graph."""

    plan: Any
    steps: dict[str, Any]
    results: dict[str, Any]
    scratchpads: dict[str, Any]
    at: int
    next: dict[str, Any]


class StudioState(State, StudioInput, total=False):
    """`thread` is where the state was written. A copy of that thread is a fork."""

    thread: str


class Assignment(TypedDict):
    """What a worker's node is sent: the ids of its new steps, and whether it is the only one."""

    take: list[str]
    alone: bool
