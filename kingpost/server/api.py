"""The HTTP API. Each route's docstring is its entry on the OpenAPI page."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST

from kingpost.control.scheduling import Scheduled
from kingpost.control.story import story_of
from kingpost.core.errors import Halted, NotFound
from kingpost.core.run import Approval, Run
from kingpost.server import schemas, sessions, sse
from kingpost.server.cards import card_named
from kingpost.server.rendering import address, as_json, root
from kingpost.server.schemas import approval_json, run_json
from kingpost.server.service import (
    Approver,
    Id,
    Operator,
    Service,
    Serving,
    Submitter,
    Viewer,
    sees_all,
)

_REFUSALS = {
    400: "The address is malformed.",
    401: "The token is missing, unknown or revoked.",
    403: "The token lacks the role, or its holder may not approve this.",
    404: "There is no such run or approval.",
    409: "It comes too late, twice, or against changed code.",
    413: "The body is too large.",
    422: "The request is not valid.",
    429: "The queue is full. See Retry-After.",
    503: "The server is shutting down, or its database cannot be used.",
}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"description": meaning, "model": schemas.Problem}
    for status, meaning in _REFUSALS.items()
}
_LAST_EVENT = 2**31 - 1

Wait = Annotated[
    float, Query(ge=0, le=60, description="Seconds to wait for the run to end or pause.")
]
Limit = Annotated[int, Query(ge=1, le=1000)]
Text = Annotated[str, Query(max_length=300, description="Text in the id, the user or the input.")]
Cursor = Annotated[str | None, Query(max_length=400, description="An earlier page's `next`.")]

# The guard checks tokens. This only declares them in the OpenAPI document.
_bearer = Depends(HTTPBearer(auto_error=False))
guarded = APIRouter(prefix="/api", dependencies=[_bearer], responses=_PROBLEMS)
router = APIRouter()


def _gives(media: str, each: str) -> dict[str, Any]:
    content = {media: {"schema": {"type": each}}}
    return {"response_class": Response, "responses": {200: {"content": content}}}


async def _run(service: Service, run: Run, wait: float, exact: bool = True) -> Response:
    return as_json(run_json(await service.rested(run, wait), exact))


@guarded.post("/runs", status_code=202, response_model=Run, tags=["Runs"])
async def submit(
    request: Request, service: Serving, who: Submitter, task: schemas.Submission, wait: Wait = 0
) -> Response:
    """Store a run and start it. Once it is accepted, it survives a restart. Role: submit."""
    run = await service.submit(**dict(task), by=who.name)
    response = await _run(service, run, wait)
    response.status_code = 202
    response.headers["Location"] = root(request) + address("api", "runs", run.id)
    return response


@guarded.get("/runs", tags=["Runs"])
async def list_runs(
    service: Serving,
    who: Viewer,
    q: Text = "",
    status: schemas.Filter | None = None,
    cursor: Cursor = None,
    limit: Limit = 50,
    session: Annotated[str | None, Query(min_length=1, max_length=300)] = None,
    user: sessions.User = None,
) -> schemas.RunPage:
    """The newest runs, masked. A long search may give a short page with a `next`. Role: view."""
    page = await service.search(who, q, status, cursor, limit, session=session, user_id=user)
    return schemas.RunPage(runs=[*map(schemas.Listed.of, page.runs)], next=page.next)


@guarded.get("/runs/{id}", response_model=Run, tags=["Runs"])
async def get_run(service: Serving, who: Viewer, id: Id, wait: Wait = 0) -> Response:
    """A run, with its output, its writes and what it waits for. Role: view."""
    await service.record(id)
    return await _run(service, await service.team.store.runs.get(id), wait, sees_all(who))


@guarded.get("/runs/{id}/trace", response_model=dict[str, Any], tags=["Runs"])
async def trace(service: Serving, _: Viewer, id: Id) -> Response:
    """Every step, attempt and call of a run, masked. Role: view."""
    await service.record(id)
    return as_json(await asyncio.to_thread(story_of, *await service.team.store.runs.load(id)))


@guarded.get("/runs/{id}/events", tags=["Runs"], **_gives("text/event-stream", "object"))
async def events(
    service: Serving,
    who: Viewer,
    id: Id,
    after: Annotated[int, Query(ge=0, le=_LAST_EVENT, description="An event's id.")] = 0,
    last_event_id: Annotated[int, Header(ge=0, le=_LAST_EVENT)] = 0,
) -> Response:
    """Server-sent events, from the run's start or after a given one: step_started, tokens,
    withdrawn, tool_called, approval_needed, step_finished, and last finished. Role: view."""
    if (await service.record(id)).pruned:
        raise NotFound(f'Run "{id}" was pruned, and its events with it.')
    return sse.response(service, who, sse.frames(service, who, id, max(after, last_event_id)))


@router.post("/api/ag-ui", include_in_schema=False)
async def ag_ui(
    request: Request,
    service: Serving,
    who: Submitter,
    _: Viewer,
    user: sessions.User = None,
    tenant: sessions.User = None,
) -> Response:
    from kingpost.server.ag_ui import Turn  # the protocol's models are slow to import

    turn = Turn(service, await request.body(), user, tenant)
    await turn.accept(who.name)
    return sse.response(service, who, turn.frames())


@guarded.post("/runs/{id}/cancel", tags=["Runs"])
async def cancel(service: Serving, who: Operator, id: Id) -> schemas.Standing:
    """Stop a run. The writes that it has made stand. Role: submit or approve."""
    await service.record(id)
    return schemas.Standing(id=id, status=(await service.team.cancel(id, who.name)).status)


@guarded.post("/runs/{id}/signals/{name}", response_model=Run, tags=["Runs"])
async def signal(
    service: Serving,
    who: Submitter,
    id: Id,
    name: Id,
    body: schemas.Signal | None = None,
    wait: Wait = 0,
) -> Response:
    """Send a run a signal. An early one is kept, and a repeat counts once. Role: submit."""
    await service.record(id)
    value, delivery = (body.value, body.id) if body else (None, None)
    run = await service.team.signal(id, name, value, id=delivery, by=who.name, wait=False)
    return await _run(service, run, wait)


@guarded.get("/schedules", tags=["Runs"])
async def list_schedules(service: Serving, _: Viewer) -> list[Scheduled]:
    """The team's schedules, with their next times and latest runs. Role: view."""
    return await service.team.scheduled()


@guarded.post("/runs/{id}/retry", response_model=Run, tags=["Runs"])
async def retry(service: Serving, who: Approver, id: Id, wait: Wait = 0) -> Response:
    """Do what is missing from a run that did not end done. Role: approve."""
    await service.record(id)
    return await _run(service, await service.team.retry(id, who.name, wait=False), wait)


@guarded.post("/runs/{id}/resolve", response_model=Run, tags=["Runs"])
async def resolve(service: Serving, who: Approver, id: Id, body: schemas.Resolution) -> Response:
    """Close a run that is escalated or has needs_human, with a person's result. Role: approve."""
    card = await card_named(service, who, f"run-{id}")
    if not card.outcome and card.record.needs_person:
        card.form.check_reports(body.output)
    return await _run(service, await service.team.resolve(id, body.output, who.name), 0)


@guarded.get("/approvals", response_model=list[Approval], tags=["Approvals"])
async def list_approvals(
    service: Serving,
    who: Viewer,
    limit: Limit = 100,
    after: Annotated[str, Query(max_length=100, description="An earlier page's last id.")] = "",
) -> Response:
    """The requests that wait for a person, oldest first. Role: view."""
    found = await service.inbox.requests(after, limit)
    return as_json([approval_json(request, sees_all(who)) for request in found])


@guarded.get("/approvals/{id}", response_model=Approval, tags=["Approvals"])
async def get_approval(service: Serving, who: Viewer, id: Id) -> Response:
    """A request, with its decision and who made it. Role: view."""
    return as_json(approval_json(await service.request(id), sees_all(who)))


@guarded.post("/approvals/{id}/approve", response_model=Run, tags=["Approvals"])
async def approve(
    service: Serving, who: Approver, id: Id, body: schemas.Allowance | None = None, wait: Wait = 0
) -> Response:
    """Allow a call or an answer, as it is or edited. Role: approve."""
    await service.request(id)
    args, revision = (body.args, body.revision) if body else (None, 0)
    run = await service.team.approve(id, who.name, args, revision=revision, wait=False)
    return await _run(service, run, wait)


@guarded.post("/approvals/{id}/reject", response_model=Run, tags=["Approvals"])
async def reject(
    service: Serving, who: Approver, id: Id, body: schemas.Refusal | None = None, wait: Wait = 0
) -> Response:
    """Refuse a call, an answer or a question. Role: approve."""
    await service.request(id)
    run = await service.team.reject(id, who.name, body.reason if body else "", wait=False)
    return await _run(service, run, wait)


@guarded.post("/approvals/{id}/answer", response_model=Run, tags=["Approvals"])
async def answer(
    service: Serving, who: Approver, id: Id, body: schemas.Answer, wait: Wait = 0
) -> Response:
    """Reply to a question, or say whether a write in doubt happened. Role: approve."""
    await service.request(id)
    return await _run(
        service, await service.team.answer(id, body.value, who.name, wait=False), wait
    )


@router.get("/metrics", include_in_schema=False)
@guarded.get("/metrics", tags=["Server"], **_gives("text/plain", "string"))
async def metrics(service: Serving, _: Viewer) -> Response:
    """Prometheus metrics, also at /metrics. Role: view."""
    text = await service.metrics.text(len(service.sweeper.troubles()))
    return Response(text, media_type=CONTENT_TYPE_LATEST)


guarded.include_router(sessions.router)
router.include_router(guarded)


@router.api_route("/health", methods=["GET", "HEAD"], include_in_schema=False)
@router.get("/api/health", tags=["Server"], responses={503: _PROBLEMS[503]})
async def health(service: Serving) -> schemas.Health:
    """Whether the server takes runs and can read its database. Also at /health. No token."""
    if service.sweeper.closing.is_set():
        raise Halted("The server is shutting down.")
    try:
        await service.tokens.find("")
    except Halted:
        raise Halted("The database cannot be used. The server's log says why.") from None
    return schemas.Health(status="preparing" if service.preparing else "ok")


@router.get("/openapi.json", include_in_schema=False)
@router.get("/api/openapi.json", include_in_schema=False)
async def document(request: Request) -> Response:
    return as_json({**request.app.openapi(), "servers": [{"url": root(request) or "/"}]})
