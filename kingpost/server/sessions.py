"""The API's routes for sessions. A session that has a user is named with `?user=`."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from kingpost.checks import mask
from kingpost.control import sessions
from kingpost.server import schemas
from kingpost.server.rendering import as_json
from kingpost.server.service import Approver, Id, Serving, Viewer, sees_all

User = Annotated[str | None, Query(min_length=1, max_length=300, description="Whose it is.")]
_UNMASKED = ("role", "turn", "run", "time", "worker", "tool_call_id")

router = APIRouter(prefix="/sessions/{id}", tags=["Sessions"])


@router.get("/transcript", response_model=list[dict[str, Any]])
async def transcript(
    service: Serving,
    who: Viewer,
    id: Id,
    user: User = None,
    after: Annotated[int, Query(ge=0, le=2**62, description="An earlier page's last turn.")] = 0,
    turns: Annotated[int, Query(ge=1, le=1000, description="How many turns.")] = 1000,
) -> Response:
    """A session's messages, oldest first. Role: view."""
    session = await sessions.session_meant(service.team.store, service.team.name, id, user)
    found = await sessions.transcript(service.team.store, session, after, turns)
    if not sees_all(who):
        found = [{k: v if k in _UNMASKED else mask(v) for k, v in m.items()} for m in found]
    return as_json(found)


@router.post("/take-over", status_code=204)
async def take_over(service: Serving, who: Approver, id: Id, user: User = None) -> None:
    """Answer in the team's place. It is silent until the session is released. Role: approve."""
    await service.team.take_over(id, by=who.name, user=user)


@router.post("/say", status_code=204)
async def say(
    service: Serving, who: Approver, id: Id, body: schemas.Words, user: User = None
) -> None:
    """Add a person's words to the transcript. Role: approve."""
    await service.team.say(id, body.text, by=who.name, user=user)


@router.post("/release", status_code=204)
async def release(service: Serving, _: Approver, id: Id, user: User = None) -> None:
    """Hand a session back to the team. Role: approve."""
    await service.team.release(id, user=user)
