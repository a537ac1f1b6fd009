"""The console's pages of conversations, where a person reads one or answers in the team's place.
A session is named by its hashed id, so that no address shows whose it is."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from kingpost.checks.masking import Mask, mask
from kingpost.control import sessions as control
from kingpost.core.chat import ChatMessage
from kingpost.core.errors import Conflict, KingpostError, NotFound
from kingpost.memory.transcript import messages
from kingpost.reports.translation import _
from kingpost.server.console import show
from kingpost.server.parsing import read_form
from kingpost.server.rendering import address, onward
from kingpost.server.service import Approver, Service, Serving, Viewer, sees_all
from kingpost.server.wording import gist
from kingpost.store import attachments
from kingpost.store.memory import conversations, sessions

router = APIRouter(prefix="/conversations", include_in_schema=False)

LISTED, TURNS = 50, 30


async def _row(service: Service, id: str) -> Any:
    team = service.team
    if row := await team.store.database.read(lambda conn: conversations.named(conn, team.name, id)):
        return row
    raise NotFound(_("There is no such conversation. It may have been pruned."))


def _shown(turns: Sequence[sessions.Turn], hide: Mask) -> Iterator[ChatMessage]:
    """What was said, and for the calls between two sayings only the tools' names."""
    for turn in turns:
        said = (message for message in messages(turn) if message["role"] != "tool")
        for calling, row in groupby(said, lambda message: bool(message.get("tool_calls"))):
            some = list(row)
            if calling:
                tools = dict.fromkeys(c["function"]["name"] for m in some for c in m["tool_calls"])
                some = [{**some[0], "role": "tool", "content": ", ".join(tools)}]
            yield from ({**message, "content": hide(message["content"])} for message in some)


@router.get("")
async def overview(
    request: Request,
    service: Serving,
    who: Viewer,
    before: Annotated[float | None, Query(allow_inf_nan=False)] = None,
    held: bool = False,
) -> Response:
    team = service.team
    found = await team.store.database.read(
        lambda conn: conversations.recent(conn, team.name, before or math.inf, held, LISTED + 1)
    )
    listed = []
    for row, turns in found[:LISTED]:
        said = [m for m in _shown(turns, str) if m["role"] in ("user", "assistant")][-1:]
        listed.append(
            {
                "row": row,
                "names": mask([row.user_id, row.name]),
                "gist": gist(said[0]["content"]) if said else "",
                "is_unanswered": bool(row.person and said and said[0]["role"] == "user"),
            }
        )
    next = found[LISTED - 1][0].updated if found[LISTED:] else None
    values = {"listed": listed, "held": held, "before": before, "next": next}
    return await show(request, service, "conversations.html", **values)


@router.get("/{id}")
async def conversation(
    request: Request,
    service: Serving,
    who: Viewer,
    id: str,
    until: Annotated[int, Query(ge=0, le=2**62)] = 0,
) -> Response:
    row, database = await _row(service, id), service.team.store.database
    session, last = conversations.session_of(row), min(until or row.last, row.last)
    turns = await database.read(lambda c: sessions.latest(c, session, last, TURNS + 1))
    earlier, turns = turns[:-TURNS], turns[-TURNS:]
    ids = [turn.run for turn in turns if turn.run]
    hide: Mask = (lambda same: same) if sees_all(who) else mask
    return await show(
        request,
        service,
        "conversation.html",
        row=row,
        names=hide([row.user_id, row.name]),
        messages=[*_shown(turns, hide)],
        files=await database.read(lambda conn: attachments.listed(conn, ids)),
        asks=await database.read(lambda conn: sessions.requests(conn, session, "")),
        earlier=earlier[0].number if earlier else None,
        until=until,
    )


@router.post("/{id}/{action}")
async def act(
    request: Request,
    service: Serving,
    who: Approver,
    id: str,
    action: Literal["take-over", "say", "release"],
) -> Response:
    row, store, form = await _row(service, id), service.team.store, read_form(await request.body())
    session = conversations.session_of(row)
    # Each button was drawn for one holder, and must not act on another's conversation.
    if row.person not in (form.get("holder") or None, None if action == "release" else who.name):
        raise Conflict(_("Someone else has this conversation now, so nothing was done."))
    if action == "take-over":
        await control.take_over(store, session, who.name)
    elif action == "release":
        await control.release(store, session)
    elif row.person != who.name:
        raise Conflict(_("Take the conversation over before you reply."))
    elif not (text := form.get("text", "").strip()):
        raise KingpostError(_("The reply is empty."))
    else:
        said = await control.transcript(store, session, row.last - 1)
        # A form that is sent twice says it once.
        if [(m.get("by"), m["content"]) for m in said] != [(who.name, text)]:
            await control.say(store, session, text, who.name)
    return onward(request, address("conversations", id))
