"""What the console's forms do."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from kingpost.checks.masking import input_id
from kingpost.control import reopening
from kingpost.core.errors import Conflict, KingpostError, NotFound
from kingpost.reports.translation import _
from kingpost.server.cards import Card, card_named, cards_named
from kingpost.server.editing import blaming, text_or_object
from kingpost.server.inbox import MOST_PICKED
from kingpost.server.parsing import read_form, read_json
from kingpost.server.rendering import address, onward
from kingpost.server.service import Approver, Id, Operator, Serving, Submitter

router = APIRouter(include_in_schema=False)


async def _form(request: Request) -> dict[str, str]:
    return read_form(await request.body())


Form = Annotated[dict[str, str], Depends(_form)]


def _done(request: Request, form: Form, run: str, did: str = "") -> Response:
    """Lead back to the card that the form was on, which says what came of it."""
    if form.get("from") == "inbox":
        return onward(request, address(open=form.get("card")))
    return onward(request, address("runs", run, did=did))


def _check_seen(card: Card, seen: str | None) -> None:
    if card.outcome:
        raise Conflict(_("Nothing was changed. %s") % card.outcome.text)
    if seen not in (None, card.seen):
        raise Conflict(_("This has changed since you saw it, so nothing was done. Look again."))


async def _close(card: Card, form: Form) -> None:
    services, output = card.team.driver.engine.version_of(card.record), card.form.read(form)
    await reopening.resolve(services, card.record.id, output, card.who.name, checked=True)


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
    card = await card_named(service, who, f"ask-{id}")
    _check_seen(card, None if action == "reject" else form.get("seen"))
    if action == "reject":
        await team.reject(id, who.name, form.get("reason", "").strip(), wait=False)
    elif action == "answer":
        value: Any = form.get("value", "")
        if not value.strip():
            raise KingpostError(_("The answer is empty."))
        value = read_json(value, _("Result")) if ask.kind == "doubt" else value
        await team.answer(id, value, who.name, wait=False)
    else:
        changed = card.form.read(form) if action == "edit" else card.form.value
        revision = read_json(form.get("revision", "0"), "The revision")
        with blaming(card.form.fields, form):
            edit = None if changed == card.form.value else changed
            await team.approve(id, who.name, edit, revision=revision, wait=False)
    return _done(request, form, ask.run)


@router.post("/picked/{action}")
async def decide_many(
    request: Request,
    service: Serving,
    who: Approver,
    action: Literal["approve", "reject"],
    form: Form,
) -> Response:
    """Decide each card whose key names a field, as it was `seen` in the summary. To approve a run
    that was handed over is to close it as it is."""
    keys = [name for name in form if name.startswith(("ask-", "run-"))]
    if len(keys) > MOST_PICKED:
        raise KingpostError(_("At most %s can be decided at once.") % MOST_PICKED)
    team, refused = service.team, []
    for card in await cards_named(service, who, keys):
        try:
            _check_seen(card, form[card.key])
            if not card.may_be_picked or (action == "reject" and not card.ask):
                raise Conflict(_("Open it, and decide it on its own."))
            if card.ask is None:
                await _close(card, {})
            elif action == "approve":
                await team.approve(card.ask.id, who.name, revision=card.ask.revision, wait=False)
            else:
                await team.reject(card.ask.id, who.name, wait=False)
        except KingpostError as error:
            refused.append(f"{card.ticket}: {error}")
    if refused:
        told = _("%s of %s were not decided.") % (len(refused), len(keys))
        raise Conflict("\n".join([told, *refused]))
    return onward(request, f"/?{urlencode({'pick': keys}, doseq=True)}")


@router.post("/runs/{id}/cancel")
async def cancel(request: Request, service: Serving, who: Operator, id: Id, form: Form) -> Response:
    await service.record(id)
    await service.team.cancel(id, who.name)
    return _done(request, form, id, "cancelled")


@router.post("/runs/{id}/retry")
async def retry(request: Request, service: Serving, who: Approver, id: Id, form: Form) -> Response:
    await service.record(id)
    await service.team.retry(id, who.name, wait=False)
    return _done(request, form, id, "retried")


@router.post("/runs/{id}/resolve")
async def resolve(
    request: Request, service: Serving, who: Approver, id: Id, form: Form
) -> Response:
    card = await card_named(service, who, f"run-{id}")
    _check_seen(card, form.get("seen"))
    await _close(card, form)
    return _done(request, form, id)


@router.post("/runs/{id}/write/{tool}")
async def write(
    request: Request, service: Serving, who: Approver, id: Id, tool: str, form: Form
) -> Response:
    card = await card_named(service, who, f"run-{id}")
    _check_seen(card, form.get("seen"))
    if (filled := card.writes.get(tool)) is None:
        raise NotFound(_('This run has no write "%s".') % tool[:100])
    driver = service.team.driver
    with blaming(filled.fields, form):
        about = tool, filled.read(form), who.name, len(card.by_hand)
        made = await reopening.write(await driver.engine.owner(id), id, *about)
    await driver.go_on(made, wait=False)
    return _done(request, form, id)


@router.post("/workers/{id}/{state}")
async def set_offline(
    request: Request, service: Serving, _who: Approver, id: Id, state: Literal["offline", "online"]
) -> Response:
    await service.team.set_offline(id, state == "offline")
    return onward(request, address("dashboard"))
