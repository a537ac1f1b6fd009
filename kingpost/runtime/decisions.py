"""A person's decision: checked against what was asked, then stored if it is the first."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.events import Decided
from kingpost.core.jsonish import Json, dumps
from kingpost.core.outputs import stored, validated
from kingpost.core.people import check_may_approve, is_among, named
from kingpost.core.recording import Recording
from kingpost.core.run import Approval
from kingpost.core.task import BY_HAND
from kingpost.core.validation import LIST, require
from kingpost.runtime import directory
from kingpost.runtime.deploys import worker_asking
from kingpost.runtime.edits import edited
from kingpost.runtime.nesting import check_reachable
from kingpost.runtime.services import Services
from kingpost.runtime.variables import nobodys, within
from kingpost.store import approvals
from kingpost.store.redaction import Redaction
from kingpost.store.runs import RunRecord, read_record
from kingpost.store.store import Store
from kingpost.store.tokens import Tokens

Action = Literal["approve", "reject", "answer"]
_YES_NO = {"yes": True, "true": True, "是": True, "no": False, "false": False, "否": False}


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    by: str
    value: Any = None
    note: str = ""
    groups: Collection[str] | None = None
    """The person's groups. None means those of the token that has their name."""
    revision: int | None = None
    """The revision of the request that they saw. None means the present one."""


class Standing(NamedTuple):
    """A request as the database has it, its latest edit if it waits for others, and its run."""

    request: Approval
    edit: Json | None
    record: RunRecord


async def standing(store: Store, id: str) -> Standing:
    def read(conn: Connection) -> Standing | None:
        if (found := approvals.find(conn, id)) and (record := read_record(conn, found[0].run)):
            return Standing(*found, record)
        return None

    if (found := await store.database.read(read)) is None:
        raise store.approvals.missing(id)
    return found


async def decide(
    services: Services, id: str, decision: Decision, known: Standing | None = None
) -> Approval:
    """Store a decision or one signature of several, or raise and leave the request as it was."""
    store = services.store
    named(decision.by)
    request, edit, record = known or await standing(store, id)
    if decision.revision is None:
        decision = replace(decision, revision=request.revision)
    while request.status == "pending":
        check_reachable(record)
        services = directory.owner(services, record)
        if decision.action == "reject":
            services.check_owner(record)
        else:
            await services.check_fit(record, approving=id)
        # A user may answer a question, but a model's answer could be its own go-ahead.
        is_open = request.kind == "question" and not is_among(decision.by, record.proposers)
        if decision.action != "reject" and not is_open:
            await _check_approver(services, request, record, decision)
        status, data = await _outcome(services, request, edit, decision)
        # After an edit the others have to sign again, so they are told again.
        again = (
            status == "pending" and data["revision"] > request.revision and record.mode == "live"
        )
        notices = (
            services.courier.notices(replace(request, revision=data["revision"])) if again else []
        )
        if await store.approvals.decide(request, status, data, *notices):
            store.leases.nudge(request.run)
            if notices:
                services.courier.wake()
            return request
        request, edit, record = await standing(store, id)
    late = {"expired": "has passed its deadline", "cancelled": "was withdrawn when its run ended"}
    state = late.get(request.status, f"was already {request.status} by {request.by}")
    raise Conflict(f'Approval "{id}" {state}. This decision changes nothing.')


async def _check_approver(
    services: Services, request: Approval, record: RunRecord, decision: Decision
) -> None:
    by, groups = decision.by, decision.groups
    if groups is None:
        groups = await Tokens(services.store.database).groups_of(by) if request.group else ()
    require("A decision", {"groups": groups}, {"groups": LIST})
    by_hand = record.options.get(BY_HAND)
    for run in [record, await services.store.runs.record(by_hand["run"])] if by_hand else [record]:
        check_may_approve(request, by, groups, run.as_given("user"), run.options)
        for step in run.within:
            check_may_approve(request, by, groups, step["user"], step)
    if decision.revision != request.revision:
        raise Conflict(
            f'Approval "{request.id}" is at revision {request.revision}, and now asks: '
            f"{request.summary[:1000]} {request.signatures} To approve that, give its revision."
        )


async def _outcome(
    services: Services, request: Approval, edit: Json | None, decision: Decision
) -> tuple[str, Json]:
    """The request's status after a decision, and what is stored with it."""
    by, redaction = decision.by, Redaction(services.spec.secrets)
    value = await _value(services, request, decision.action, decision.value)
    decided = Decided(id=request.id, status="approved", by=by, note=decision.note)
    signed, revision = request.signed, request.revision
    if decision.action == "reject":
        decided.status = "rejected"
    elif request.kind != "call":
        decided.value = value
    else:
        before = redaction.restore(Decided.of(edit)).whole if edit else None
        editing = partial(edited, services, request, value, before)
        new = None if value is None else await within(nobodys(), editing())
        if new:
            decided.value, decided.identity = new.shown, new.identity
            decided.exact = new.unless_shown()
        elif is_among(by, signed):
            raise Conflict(f'{by} has already approved "{request.id}". {request.signatures}')
        elif before:
            decided = replace(before, by=by, note=decision.note)
        if request.approvers > 1:
            signed, revision = ([by], revision + 1) if new else ([*signed, by], revision)
    decided.signed, decided.revision = signed, revision
    data = redaction.strike(decided, dumps(decided.data))[0].data
    if decided.status == "rejected" or not 0 < len(signed) < request.approvers:
        return decided.status, data
    return "pending", {"signed": signed, "revision": revision} | (
        {"edit": data} if revision else {}
    )


async def _value(services: Services, request: Approval, action: Action, value: Any) -> Any:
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
        if value is None:
            return None
        recording = Recording(await services.store.runs.events(request.run))
        output = worker_asking(services.spec, recording, request).output
        return stored(output, validated(output, value))
    if action == "answer":
        raise KingpostError(f"{request.summary} Approve it or reject it.")
    if value is None:
        return None
    if not isinstance(value, dict):
        raise KingpostError("Edited arguments are a mapping from their names to their values.")
    return value
