"""The console's pages."""

import asyncio
import re
import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Request, Response

from kingpost.checks import mask
from kingpost.control.story import story_of
from kingpost.core.jsonish import digest
from kingpost.core.recording import Recording
from kingpost.core.task import new_id
from kingpost.reports.translation import N_, _
from kingpost.server import dashboard, diagrams
from kingpost.server.api import Cursor, Text
from kingpost.server.cards import cards_of
from kingpost.server.rendering import render
from kingpost.server.run_facts import beside_story
from kingpost.server.schemas import Filter, Listed
from kingpost.server.service import Id, Service, Serving, Submitter, Viewer
from kingpost.server.timeline import timeline
from kingpost.server.wording import MANY
from kingpost.store.queries.figures import STATUSES

router = APIRouter(include_in_schema=False)

CARDS, RUNS, STEPS = 20, 50, 50
NOTICES = {
    "retried": N_("The team is trying again."),
    "cancelled": N_("Cancelled."),
}
PageNumber = Annotated[int, Query(ge=1, le=50_000)]


async def show(request: Request, service: Service, template: str, /, **values: Any) -> Response:
    """A page in the console's frame, with word of what the last form did."""
    shared = {
        "backlog": await service.inbox.backlog(MANY + 1),
        "notice": _(NOTICES.get(request.query_params.get("did", ""), "")),
    }
    return await asyncio.to_thread(render, request, template, **shared, **values)


@router.get("/runs")
async def runs_page(
    request: Request,
    service: Serving,
    who: Viewer,
    q: Text = "",
    status: Filter | Literal[""] = "",
    cursor: Cursor = None,
) -> Response:
    found = await service.search(who, q, status, cursor, RUNS)
    return await show(
        request,
        service,
        "runs.html",
        runs=[*map(Listed.of, found.runs)],
        wakes={run.id: run.wake for run in found.runs},
        next=found.next,
        size=RUNS,
        statuses=STATUSES,
        q=q,
        status=status,
        cursor=cursor,
    )


@router.get("/runs/{id}")
async def run_page(
    request: Request,
    service: Serving,
    who: Viewer,
    id: Id,
    page: PageNumber = 1,
    x_seen: Annotated[str, Header()] = "",
) -> Response:
    record, trouble = await service.record(id), mask(service.sweeper.troubles().get(id, ""))
    # The clock counts too, since the page tells how much time is left.
    standing = digest(record.status, trouble, time.time() // (5 if record.ended is None else 20))
    seen = re.fullmatch(rf"{standing}:([0-9]{{1,9}})", x_seen)
    if seen and not await service.team.store.runs.events(id, int(seen[1])):
        return Response(status_code=204)
    record, events = await service.team.store.runs.load(id)
    state = f"{standing}:{events[-1].seq if events else 0}"

    recording = await asyncio.to_thread(Recording, events)
    cards = await cards_of(service, who, record, recording, CARDS)
    facts = await beside_story(service, record, recording)
    facts["can_retry"] &= all(card.may_retry for card in cards)

    def lay_out() -> dict[str, Any]:
        story = story_of(record, events)
        steps = story["steps"][(page - 1) * STEPS : page * STEPS]
        return {
            "run": story,
            "steps": steps,
            "columns": diagrams.columns(story["steps"]),
            "timeline": timeline(story, steps, facts["is_held"]),
            "cards": cards,
        }

    values = {"state": state, "trouble": trouble, "page": page, "size": STEPS}
    values |= {"drawn": diagrams.MOST_DRAWN, **facts}
    return await show(request, service, "run.html", **values, **await asyncio.to_thread(lay_out))


@router.get("/new")
async def new_page(request: Request, service: Serving, _: Submitter) -> Response:
    # The id is chosen now, so that a form sent twice makes one run.
    return await show(request, service, "new.html", id=new_id())


@router.get("/dashboard")
async def dashboard_page(
    request: Request, service: Serving, _: Viewer, period: dashboard.Period = "day"
) -> Response:
    return await show(
        request,
        service,
        "dashboard.html",
        period=period,
        windows=dashboard.WINDOWS,
        troubles=(troubles := service.sweeper.troubles()),
        trouble=mask(next(iter(troubles.values()), "")),
        **await dashboard.figures(service, period),
    )


@router.get("/docs")
async def reference_page(request: Request, service: Serving) -> Response:
    origin = f"{request.scope['scheme']}://{request.headers.get('Host', '')}"
    return await show(request, service, "docs.html", api=request.app.openapi(), origin=origin)
