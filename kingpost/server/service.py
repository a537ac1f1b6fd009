"""What the API and the console share: one team, and who is asking."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, HTTPException, Path, Request
from pydantic import AfterValidator

from kingpost.checks import mask
from kingpost.core.errors import Halted, KingpostError, NotFound
from kingpost.core.run import Approval, Run
from kingpost.server.metrics import Metrics
from kingpost.server.reviews import Reviews
from kingpost.server.sweeper import Sweeper
from kingpost.store.queries.figures import Figures
from kingpost.store.queries.inbox import Inbox
from kingpost.store.queries.search import SEARCH_SECONDS, Page, Search
from kingpost.store.runs import RunRecord
from kingpost.store.tokens import Token, Tokens
from kingpost.team import Team

CALLER, COOKIE = "kingpost.caller", "kingpost.cookie"
"""Where the guard leaves the token, and the cookie if one was used, in the ASGI scope."""


class Service:
    """One team's runs. Those of other teams in the same database are reported as not found."""

    def __init__(self, team: Team, drain: float) -> None:
        self.team = team
        self.tokens = Tokens(team.store.database)
        self.figures = Figures(team.store.database, team.name)
        self._search = Search(team.store.database, team.name)
        self.inbox = Inbox(team.store.database, team.name)
        self.sweeper = Sweeper(team, drain)
        self.reviews = Reviews(team.store)
        self.metrics = Metrics(team, self.figures, self.inbox)
        self.preparing = False

    async def record(self, id: str) -> RunRecord:
        with suppress(NotFound):
            record = await self.team.store.runs.record(id)
            if self.team.name in (record.team, *(caller["team"] for caller in record.callers)):
                return record
        raise NotFound(f'There is no run "{id[:300]}".')

    async def request(self, id: str) -> Approval:
        with suppress(NotFound):
            request = await self.team.store.approvals.get(id)
            await self.record(request.run)
            return request
        raise NotFound(f'There is no approval "{id[:100]}".')

    async def submit(self, input: Any, **options: Any) -> Run:
        if self.sweeper.closing.is_set():
            raise Halted("The server is shutting down. Nothing was stored; send it again.")
        if options.get("needs") is not None and self.team.spec.plan is not None:
            raise KingpostError('This team follows its plan, and "needs" would bypass it.')
        if options.get("id") in (".", ".."):
            raise KingpostError('An address cannot hold the id "." or "..". Use another.')
        return await self.team.submit(input, **options)

    def told(self, error: Exception) -> str:
        """An error for a client. Where the database lies is the operator's business."""
        place = self.team.store.database.backend.name
        return str(error).replace(f" in {place}", "").replace(f" {place}", "")

    async def rested(self, run: Run, seconds: float) -> Run:
        """The run once it has ended or paused, or as it stands after `seconds` or at shutdown."""
        if not seconds or run.status != "running":
            return run

        async def rest() -> None:
            with suppress(KingpostError):  # the look-up below meets it again if it lasts
                async for _ in self.team.events(run.id):
                    pass

        waits = [*map(asyncio.ensure_future, (rest(), self.sweeper.closing.wait()))]
        try:
            await asyncio.wait(waits, timeout=seconds, return_when="FIRST_COMPLETED")
        finally:
            for task in waits:
                task.cancel()
        return await self.team.store.runs.get(run.id)

    async def search(
        self,
        who: Token,
        text: str,
        status: str | None,
        cursor: str | None,
        limit: int,
        **equal: Any,
    ) -> Page:
        """A token that sees runs masked could otherwise spell out an address, a letter at a time,
        from what matches or from how long that takes."""
        text, masked = text.strip(), not sees_all(who)
        if masked and any(mask(value) != value for value in equal.values()):
            raise HTTPException(403, f'The token "{who.name}" cannot search for masked values.')
        page, _ = await asyncio.gather(
            self._search.page(text, status, cursor, limit, masked, **equal),
            asyncio.sleep(SEARCH_SECONDS if masked and text else 0),
        )
        return replace(page, runs=await self.figures.with_spend(page.runs))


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
