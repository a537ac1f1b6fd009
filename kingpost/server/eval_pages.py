"""The console's pages of evaluations, comparisons and canaries. Their figures are the reports'."""

import asyncio

from fastapi import APIRouter, Request, Response

from kingpost.core.errors import NotFound
from kingpost.evals import Evaluation, compare_evaluations, load_evaluation
from kingpost.evals.reporting import comparison_report, evaluation_report
from kingpost.reports.translation import _
from kingpost.server.console import show
from kingpost.server.reviews import heading
from kingpost.server.service import Id, Service, Serving, Viewer
from kingpost.store.evals import Evals
from kingpost.store.rollouts import Rollouts

router = APIRouter(prefix="/evals", include_in_schema=False)


async def _evaluation(service: Service, id: str) -> Evaluation:
    found = await load_evaluation(service.team.store, id)
    if found.team != service.team.name:
        raise NotFound(f'There is no evaluation "{id[:100]}".')
    return found


@router.get("")
async def overview(request: Request, service: Serving, who: Viewer) -> Response:
    evals, team = Evals(service.team.store.database), service.team.name
    return await show(
        request,
        service,
        "evals.html",
        rollouts=await Rollouts(service.team.store.database).list(team),
        evaluations=await evals.list(team=team),
        comparisons=await evals.comparisons(team=team, limit=20),
    )


@router.get("/compare")
async def comparison(
    request: Request, service: Serving, who: Viewer, baseline: str, candidate: str
) -> Response:
    old, new = await _evaluation(service, baseline), await _evaluation(service, candidate)
    report = await asyncio.to_thread(
        lambda: comparison_report(old, new, compare_evaluations(old, new))
    )
    return await show(request, service, "report.html", report=report)


@router.get("/rollouts/{id}")
async def rollout(request: Request, service: Serving, who: Viewer, id: Id) -> Response:
    state = await Rollouts(service.team.store.database).get(service.team.name, id)
    if report := await service.reviews.report(state):
        return await show(request, service, "report.html", report=report)
    report = heading(state).note(_("Comparing the two versions…"))
    return await show(request, service, "report.html", report=report, unfinished=True)


@router.get("/{id}")
async def evaluation(request: Request, service: Serving, who: Viewer, id: Id) -> Response:
    report = await asyncio.to_thread(evaluation_report, await _evaluation(service, id))
    return await show(request, service, "report.html", report=report)
