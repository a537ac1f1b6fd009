"""What the API takes and gives, and what it hides from a token that may only view."""

from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from kingpost.checks.masking import Mask, mask, masker
from kingpost.core.jsonish import Json, plain
from kingpost.core.run import Approval, Run, Status
from kingpost.core.task import MAX_NAME
from kingpost.core.turns import Busy
from kingpost.core.verdict import awaiting
from kingpost.events import ApprovalNeeded, Finished, RunEvent
from kingpost.reports.translation import _
from kingpost.server.wording import gist
from kingpost.store.runs import RunRecord

T = TypeVar("T")
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Filter = Literal[Status, "handed_over"]

_PRIVATE = {
    *("input", "output", "reason", "results", "advice", "user", "session", "data"),
    *("args", "result", "error", "text", "draft", "value", "note", "context", "by"),
}


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Submission(_Body):
    input: str | dict[str, Any] | list[dict[str, Any]] = Field(
        description="Text, an object, or content blocks with images and files.", examples=["Hello"]
    )
    id: Name | None = Field(None, description="The same id and input again starts nothing new.")
    user: Name | None = Field(None, description="Whose memories and budget the run uses.")
    session: Name | None = Field(None, description="Runs that share one are a conversation.")
    needs: list[Name] | None = Field(
        None, max_length=100, description="Tags that choose the worker, in a team with no plan."
    )
    busy: Busy = Field("queue", description="What to do if the session has a turn under way.")
    priority: int = Field(0, ge=-1_000_000, le=1_000_000, description="A higher one goes first.")
    context: dict[str, Any] | None = Field(None, description="For tools and rules, not for models.")


class Words(_Body):
    text: str = Field(min_length=1, description="What the person says to the user.")


class Allowance(_Body):
    args: Any = Field(None, description="The arguments to change, or for a review another answer.")
    revision: int = Field(0, ge=0, description="The request's `revision` when you saw it.")


class Refusal(_Body):
    reason: str = Field("", max_length=10_000, description="The worker is told it.")


class Answer(_Body):
    value: Any = Field(
        description="The reply. For a write in doubt: true, false or the call's result.",
        examples=[True],
    )


class Signal(_Body):
    value: Any = Field(None, description="What `ctx.wait_for` gives.", examples=[{"kg": 2}])
    id: Name | None = Field(
        None, description="The same id counts once. Without one, so does the same name and value."
    )


class Resolution(_Body):
    output: Any = Field(
        description="The run's result: text, or fields that fit the type of the team's own.",
        examples=["Refunded by hand."],
    )


class Problem(BaseModel):
    detail: str


class Health(BaseModel):
    status: Literal["ok", "preparing"] = Field(
        description="While the team prepares, runs are accepted and wait."
    )


class Standing(BaseModel):
    id: str
    status: Status


class Listed(Standing):
    about: str = Field(description="A masked line from the input.")
    needs_human: bool = Field(description="It is escalated or has needs_human, and is unresolved.")
    reason: str
    version: str
    created: float
    ended: float | None
    tokens: int
    cost: float
    unpriced: bool

    @classmethod
    def of(cls, run: RunRecord) -> "Listed":
        same = {
            name: getattr(run, name) for name in ("id", "status", "version", "created", "ended")
        }
        hide = masker(run.id, run.input)
        about = _("Pruned") if run.pruned else gist(run.input, hide)
        spent: Json = {"tokens": run.usage.tokens, "cost": run.usage.cost}
        spent["unpriced"] = run.usage.unpriced
        return cls(
            about=about,
            needs_human=run.needs_person,
            reason=gist(run.reason, hide),
            **same,
            **spent,
        )


class RunPage(BaseModel):
    runs: list[Listed]
    next: str | None = Field(description="Pass it as `cursor` for more, until it is null.")


def hidden(value: T, hide: Mask = mask) -> T:
    """A dataclass with what came from users, tools and models masked. Its ids and times are left
    alone, since they could pass for phone numbers."""
    record: Any = value
    private = _PRIVATE & record.__dataclass_fields__.keys()
    private |= {"messages"} if isinstance(value, Approval) else set()
    masked: T = replace(record, **{name: hide(plain(getattr(record, name))) for name in private})
    return masked


def approval_json(request: Approval, exact: bool, hide: Mask | None = None) -> Json:
    request = request if exact else hidden(request, hide or masker(request.run, None))
    return {**plain(request), "summary": request.summary}


def run_json(run: Run, exact: bool) -> Json:
    hide = mask if exact else masker(run.id, run.input)
    asks = [approval_json(ask, exact, hide) for ask in run.approvals]
    if not exact:
        kinds = "effects", "simulated", "doubts"
        writes = {kind: [hidden(write, hide) for write in getattr(run, kind)] for kind in kinds}
        messages = {step: hidden(message, hide) for step, message in run.messages.items()}
        run = replace(hidden(run, hide), messages=messages, **writes)  # type: ignore[arg-type]
        if run.status == "waiting":
            run = replace(run, reason=awaiting((ask["summary"] for ask in asks), len(asks)))
    return {**plain(run), "approvals": asks}


def event_json(event: RunEvent, exact: bool) -> Json:
    if isinstance(event, Finished):
        return {"seq": event.seq, "run": run_json(event.run, exact)}
    if isinstance(event, ApprovalNeeded):
        return {"seq": event.seq, "approval": approval_json(event.approval, exact)}
    return dict(plain(event if exact else hidden(event)))
