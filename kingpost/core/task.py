"""`Task`: what a run is asked to do."""

import os
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypedDict, get_args
from urllib.parse import quote

from kingpost.core.attachments import Attachment, take_out
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, as_text, dumps, loads
from kingpost.core.plan import Plan
from kingpost.core.run import Simulation
from kingpost.core.turns import Busy

MAX_INPUT = 8_000_000
"""Characters of JSON."""
MAX_CONTEXT = 64_000
MAX_NAME = 300
BY_HAND = "by_hand"
"""The stored option of a run that is one person's write: the call, and the results before it."""


def new_id() -> str:
    return os.urandom(10).hex()


def require_name(what: str, value: Any) -> None:
    if not (isinstance(value, str) and 0 < len(value) <= MAX_NAME and value.isprintable()):
        raise KingpostError(
            f"{what} is printable text of 1 to {MAX_NAME} characters, not {repr(value)[:80]}."
        )


Proposal = Literal["input", "call"]


class Extras(TypedDict, total=False):
    """The fields of `Task` that `Team.run` takes only by name."""

    priority: int
    busy: Busy
    simulation: Simulation | None
    row: str | None
    by: str | None
    proposed: Proposal | None
    context: Mapping[str, Any] | None


class Options(Extras, total=False):
    """All the fields of `Task` but its input."""

    id: str | None
    plan: Plan | None
    needs: Collection[str] | None
    user: str | None
    session: str | None


@dataclass(frozen=True, slots=True)
class Task:
    """The arguments of `Team.run` as one value, for `Team.batch`."""

    input: Any
    _: KW_ONLY
    id: str | None = None
    plan: Plan | None = None
    needs: Collection[str] | None = None
    user: str | None = None
    session: str | None = None
    priority: int = 0
    """Among waiting runs, a higher number goes first."""
    busy: Busy = "queue"
    """What to do if its session has a turn under way."""
    simulation: Simulation | None = None
    row: str | None = None
    """Names the row of a file that it came from. A write that an earlier run made for the same
    row goes to a person."""
    by: str | None = None
    """Who submits it, if that is not its `user`. They are not one of a tool's named approvers."""
    proposed: Proposal | None = None
    """Says that a model outside the team wrote the input, so that it puts nothing on record and
    its sender cannot approve. With "call", the input is a tool call to make."""
    context: Mapping[str, Any] | None = None
    """JSON that is kept with the run for its tools and rules, and never shown to a model."""

    def checked_input(self) -> str:
        """The input as JSON, or an error that says why the task cannot be run."""
        return self.checked()[0]

    def checked(self) -> tuple[str, list[Attachment]]:
        """The same, with the images and files whose labels stand in that JSON."""
        for name in ("id", "user", "session", "row", "by"):
            if (value := getattr(self, name)) is not None:
                require_name(f"A run's {name}", value)
        if not isinstance(self.priority, int) or abs(self.priority) > 1_000_000:
            raise KingpostError("A run's priority is a whole number within a million of 0.")
        if self.busy not in get_args(Busy):
            raise KingpostError(
                f'busy={self.busy!r:.60} has to be "queue", "interrupt" or "reject".'
            )
        if self.plan is not None and self.needs is not None:
            raise KingpostError("Give a run plan= or needs=, not both.")
        if self.input is None:
            raise KingpostError("A run needs an input: text or a dict.")
        text, files = take_out(dumps(self.input), is_input=True)
        if len(text) > MAX_INPUT:
            raise KingpostError(
                f"The input has {len(text):,} characters, and the limit is {MAX_INPUT:,}. "
                "Pass the name of a file, and let a tool read it."
            )
        return text, files

    def checked_context(self) -> Json:
        """The context as plain JSON."""
        if self.context is None:
            return {}
        if not isinstance(self.context, Mapping):
            raise KingpostError(f"A run's context is a dict, not {type(self.context).__name__}.")
        try:
            text = dumps(dict(self.context))
        except KingpostError as error:
            raise KingpostError(
                f"A run's context is stored, so it has to be JSON. {error} Make a pool or a client "
                "in Team(deps=)."
            ) from None
        if len(text) > MAX_CONTEXT:
            raise KingpostError(
                f"The context has {len(text):,} characters, and the limit is {MAX_CONTEXT:,}."
            )
        context: Json = loads(text)
        return context


def tenant_of(context: Mapping[str, Any]) -> str | None:
    """A context's "tenant" as text with no slash in it, if it names one."""
    tenant = context.get("tenant")
    return None if tenant in (None, "") else quote(as_text(tenant), safe="")
