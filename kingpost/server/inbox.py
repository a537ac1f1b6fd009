"""The inbox: the queue, and beside it one card or the summary of several."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response

from kingpost.checks.money import totals
from kingpost.server.cards import Card, cards_named
from kingpost.server.console import show
from kingpost.server.items import listed
from kingpost.server.rendering import render
from kingpost.server.service import Serving, Viewer
from kingpost.store.queries.inbox import View
from kingpost.tools.targets import Target

router = APIRouter(include_in_schema=False)

ROWS, MOST_ROWS, MOST_PICKED = 50, 500, 50


@router.get("/")
async def inbox_page(
    request: Request,
    service: Serving,
    who: Viewer,
    view: View = "",
    open: str = "",
    pick: Annotated[list[str], Query(max_length=MOST_PICKED)] = [],  # noqa: B006
    rows: Annotated[int, Query(ge=1, le=MOST_ROWS)] = ROWS,
    x_part: Annotated[str, Header()] = "",
) -> Response:
    """The script asks for the `X-Part` "pane", which leaves the list out."""
    items = [] if x_part == "pane" else await listed(service, view, rows)
    keys = pick or ([open] if open else [item.key for item in items[:1]])
    cards = await cards_named(service, who, keys)
    pane = {"card": next(iter(cards), None), "picked": pick and _summary(cards), "asked": keys}
    if x_part == "pane":
        return await asyncio.to_thread(render, request, "pane.html", **pane)
    return await show(
        request,
        service,
        "inbox.html",
        **pane,
        items=items,
        counts=await service.inbox.counts(),
        view=view,
        rows=rows if rows != ROWS else None,
        more=min(rows + ROWS, MOST_ROWS),
        most_picked=MOST_PICKED,
        reading=bool(open or pick),
    )


def _summary(cards: Sequence[Card]) -> dict[str, Any]:
    waiting = [card for card in cards if card.may_be_picked and not (card.told or card.barred)]
    asks = [card for card in waiting if card.ask]
    aims = {card.key: frozenset(Target(card.target).ids) for card in asks}
    shared = Counter(filter(None, aims.values()))
    return {
        "cards": cards,
        "waiting": waiting,
        "asks": len(asks),
        "totals": totals(card.money for card in asks),
        "unsummed": sum(card.money is None for card in asks),
        "twins": [key for key, ids in aims.items() if shared[ids] > 1],
    }
