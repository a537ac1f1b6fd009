"""A person's decision: checked against what was asked, then stored if it is the first."""

from typing import Any, Literal

from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.events import Decided
from kingpost.core.jsonish import dumps
from kingpost.core.outputs import stored, validated
from kingpost.core.run import Approval
from kingpost.runtime.edits import edited
from kingpost.runtime.nesting import check_reachable
from kingpost.runtime.services import Services
from kingpost.store.redaction import Redaction

Action = Literal["approve", "reject", "answer"]
_YES_NO = {"yes": True, "true": True, "是": True, "no": False, "false": False, "否": False}


async def decide(
    services: Services, id: str, action: Action, by: str, value: Any = None, note: str = ""
) -> Approval:
    """Store a decision, or raise and leave the request as it was."""
    store, by = services.store, named(by)
    request = await store.approvals.get(id)
    if request.status == "pending":
        check_reachable(record := await store.runs.record(request.run))
        await services.check_unchanged(record)
        status: Literal["rejected", "approved"] = "rejected" if action == "reject" else "approved"
        decided = Decided(id=id, status=status, by=by, note=note)
        decided.value = _value(services, request, action, value)
        if request.kind == "call" and decided.value is not None:
            new = await edited(services, request, value)
            decided.value = new and new.shown
            if new:
                decided.identity, decided.exact = new.identity, new.unless_shown()
        decided, _ = Redaction(services.spec.secrets).strike(decided, dumps(decided.data))
        if await store.approvals.decide(request, status, decided.data):
            store.leases.nudge(request.run)
            return request
        request = await store.approvals.get(id)
    late = {"expired": "has passed its deadline", "cancelled": "was withdrawn when its run ended"}
    state = late.get(request.status, f"was already {request.status} by {request.by}")
    raise Conflict(f'Approval "{id}" {state}. This decision changes nothing.')


def named(by: str) -> str:
    if not isinstance(by, str) or not by.strip():
        raise KingpostError("Say who decides, with by=.")
    return by


def _value(services: Services, request: Approval, action: Action, value: Any) -> Any:
    worker = services.spec.by_name[request.worker]
    if request.kind == "doubt":
        value = _YES_NO.get(value.strip().lower()) if isinstance(value, str) else value
        if action != "answer" or not isinstance(value, bool | dict):
            raise KingpostError(
                f"{request.summary} Find out, and answer true or false, or with the call's result."
            )
        return value
    if action == "reject":
        return None
    if request.kind == "question":
        if action != "answer" or value is None:
            raise KingpostError(f'"{request.reason}" is a question, so answer it with a value.')
        return value
    if request.kind == "review":
        return None if value is None else stored(worker.output, validated(worker.output, value))
    if action == "answer":
        raise KingpostError(f"{request.summary} Approve it or reject it.")
    if value is None:
        return None
    if not isinstance(value, dict):
        raise KingpostError("Edited arguments are a mapping from their names to their values.")
    return value
