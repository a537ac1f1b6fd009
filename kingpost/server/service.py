"""What the API and the console share: one team, and who is asking."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, HTTPException, Path, Request
from pydantic import AfterValidator

from kingpost.checks import mask
from kingpost.core.errors import Halted, KingpostError, NotFound
from kingpost.core.jsonish import dumps
from kingpost.core.run import Approval, Run
from kingpost.server.keeper import Keeper
from kingpost.server.metrics import Metrics
from kingpost.server.reviews import Reviews
from kingpost.store.figures import Figures, Page
from kingpost.store.runs import RunRecord
from kingpost.store.tokens import Token, Tokens
from kingpost.team import Team

CALLER, COOKIE = "kingpost.caller", "kingpost.cookie"
"""Where the guard leaves the token, and the cookie if one was used, in the ASGI scope."""


class Service:
    """Other teams' runs in the same database do not exist, as far as it says."""

    def __init__(self, team: Team, drain: float) -> None:
        self.team = team
        self.tokens = Tokens(team.store.database)
        self.figures = Figures(team.store.database, team.name)
        self.keeper = Keeper(team, drain)
        self.reviews = Reviews(team.store)
        self.metrics = Metrics(team, self.figures)

    async def record(self, id: str) -> RunRecord:
        with suppress(NotFound):
            if (record := await self.team.store.runs.record(id)).team == self.team.name:
                return record
        raise NotFound(f'There is no run "{id[:300]}".')

    async def request(self, id: str) -> Approval:
        with suppress(NotFound):
            request = await self.team.store.approvals.get(id)
            await self.record(request.run)
            return request
        raise NotFound(f'There is no approval "{id[:100]}".')

    async def submit(self, input: Any, **options: Any) -> Run:
        if self.keeper.closing.is_set():
            raise Halted("The server is shutting down. Nothing was stored; send it again.")
        if options.get("needs") is not None and self.team.spec.plan is not None:
            raise KingpostError('This team follows its plan, and "needs" would bypass it.')
        if options.get("id") in (".", ".."):
            raise KingpostError('An address cannot hold the id "." or "..". Use another.')
        return await self.team.submit(input, **options)

    async def retry(self, id: str) -> Run:
        await self.record(id)
        return await self.team.retry(id, wait=False)

    async def rested(self, run: Run, seconds: float) -> Run:
        """The run once it has ended or paused, or as it stands after `seconds`."""
        if not seconds or run.status != "running":
            return run
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), aclosing(self.team.events(run.id)) as events:
                async for _ in events:
                    pass
        return await self.team.store.runs.get(run.id)

    async def search(
        self, who: Token, text: str, status: str | None, cursor: str | None, limit: int
    ) -> Page:
        page = await self.figures.search(text := text.strip(), status, cursor, limit)
        if sees_all(who) or not text:
            return page

        # Otherwise a masked address could be spelt out, one search a letter.
        def shows(run: RunRecord) -> bool:
            shown = dumps([run.id, mask(run.user), mask(run.input)])
            return dumps(text)[1:-1].lower() in shown.lower()

        return replace(page, runs=await asyncio.to_thread(lambda: [*filter(shows, page.runs)]))


def sees_all(who: Token) -> bool:
    """Approvers must see the exact call, and submitters the exact output."""
    return who.may("submit", "approve")


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def _with_role(*roles: str) -> Any:
    async def caller(request: Request) -> Token:
        who: Token = request.scope[CALLER]
        if not who.may(*roles):
            raise HTTPException(
                403, f'The token "{who.name}" needs the role {" or ".join(roles)} for this.'
            )
        return who

    return Depends(caller)


Serving = Annotated[Service, Depends(_service)]
Viewer = Annotated[Token, _with_role("view")]
Submitter = Annotated[Token, _with_role("submit")]
Approver = Annotated[Token, _with_role("approve")]
Operator = Annotated[Token, _with_role("submit", "approve")]
Id = Annotated[str, Path(), AfterValidator(unquote)]
"""The guard leaves "/" and "%" escaped in a path, so that an id may hold them."""
