"""What the console's forms do."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response

from kingpost.checks import mask
from kingpost.checks.masking import input_id
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.recording import Recording
from kingpost.server.editing import edited, text_or_object
from kingpost.server.inbox import draft_of, editable
from kingpost.server.parsing import read_form, read_json
from kingpost.server.rendering import address, onward
from kingpost.server.service import Approver, Id, Operator, Serving, Submitter, Viewer

router = APIRouter(include_in_schema=False)


async def _form(request: Request) -> dict[str, str]:
    return read_form(await request.body())


Form = Annotated[dict[str, str], Depends(_form)]


def _done(request: Request, form: Form, did: str, run: str) -> Response:
    """Redirect to the page that the form was on."""
    if form.get("from") != "inbox":
        return onward(request, address("runs", run, did=did))
    place = {name: form.get(name) for name in ("after_ask", "after_run")}
    return onward(request, address(**place, did=did, run=run))


@router.post("/new")
async def submit(request: Request, service: Serving, who: Submitter, form: Form) -> Response:
    team = service.team
    if team.required:
        names = dict.fromkeys([*team.required, *team.columns])
        input: Any = {name: form[f".{name}"] for name in names if form.get(f".{name}", "").strip()}
        if missing := [name for name in team.required if name not in input]:
            raise KingpostError(f'"{missing[0]}" is empty.')
    else:
        input = text_or_object(form.get("input", ""), "The input")
    # An input's own id is its run's, so that a ticket that is entered twice is worked on once.
    run = await service.submit(input, id=input_id(input) or form.get("id") or None, by=who.name)
    return onward(request, address("runs", run.id))


@router.get("/approvals/{id}")
async def card(request: Request, service: Serving, _: Viewer, id: Id) -> Response:
    """Where a notification's link leads. It holds no run's id, which may be personal."""
    ask = await service.request(id)
    return onward(request, f"{address('runs', ask.run)}#ask-{ask.id}")


@router.post("/approvals/{id}/{action}")
async def decide(
    request: Request,
    service: Serving,
    who: Approver,
    id: Id,
    action: Literal["approve", "edit", "reject", "answer"],
    form: Form,
) -> Response:
    ask, team = await service.request(id), service.team
    if action == "reject":
        await team.reject(id, who.name, form.get("reason", "").strip(), wait=False)
    elif action == "answer":
        value: Any = form.get("value", "")
        if not value.strip():
            raise KingpostError("The answer is empty.")
        value = read_json(value, "The result") if ask.kind == "doubt" else value
        await team.answer(id, value, who.name, wait=False)
    else:
        changed = edited(editable(ask), form) if action == "edit" else editable(ask)
        args = None if changed == editable(ask) else changed
        seen = read_json(form.get("revision", "0"), "The revision")
        await team.approve(id, who.name, args, revision=seen, wait=False)
    did = {"reject": "rejected", "answer": "answered"}.get(action, "approved")
    return _done(request, form, did, ask.run)


@router.post("/runs/{id}/cancel")
async def cancel(request: Request, service: Serving, who: Operator, id: Id, form: Form) -> Response:
    await service.record(id)
    await service.team.cancel(id, who.name)
    return _done(request, form, "cancelled", id)


@router.post("/runs/{id}/retry")
async def retry(request: Request, service: Serving, who: Approver, id: Id, form: Form) -> Response:
    await service.record(id)
    await service.team.retry(id, who.name, wait=False)
    return _done(request, form, "retried", id)


@router.post("/runs/{id}/resolve")
async def resolve(
    request: Request, service: Serving, who: Approver, id: Id, form: Form
) -> Response:
    record = await service.record(id)
    if not record.needs_person:
        raise Conflict(f'Run "{id}" is {record.status}, and needs nobody. {mask(record.reason)}')
    draft = draft_of(record, Recording(await service.team.store.runs.events(id)))
    if draft is None:
        output = text_or_object(form.get("output", ""), "The result")
    else:
        output = edited(draft, form)
    await service.team.resolve(id, output, who.name)
    return _done(request, form, "resolved", id)


@router.post("/workers/{id}/{state}")
async def set_offline(
    request: Request, service: Serving, _: Approver, id: Id, state: Literal["offline", "online"]
) -> Response:
    await service.team.set_offline(id, state == "offline")
    return onward(request, address("dashboard"))
