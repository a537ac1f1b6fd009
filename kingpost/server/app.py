"""`create_app`: the API and the console, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from kingpost.core.errors import KingpostError
from kingpost.server import (
    actions,
    api,
    console,
    conversations,
    errors,
    eval_pages,
    files,
    inbox,
    signin,
)
from kingpost.server.guard import Guard
from kingpost.server.service import Service
from kingpost.team import Team

MAX_BODY = 2_000_000
DRAIN_SECONDS = 25.0


def create_app(team: Team, *, max_body: int = MAX_BODY, drain: float = DRAIN_SECONDS) -> FastAPI:
    """An app to serve, or to mount under any prefix. A request may hold `max_body` bytes, and at
    shutdown the runs under way get `drain` seconds to finish."""
    if max_body < 1 or not drain >= 0:
        raise KingpostError("max_body is 1 byte or more, and drain is 0 seconds or more.")
    app = FastAPI(
        title=f"Kingpost: {team.name}",
        version=version("kingpost"),
        lifespan=running,
        openapi_url=None,
        redirect_slashes=False,
        # FastAPI's own spans and logs would export sign-in links, searches and errors unmasked.
        telemetry={"tracing": False, "logs": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service = Service(team, drain)
    for router in (api.router, signin.router, console.router, actions.router, eval_pages.router):
        app.include_router(router)
    for router in (inbox.router, conversations.router, files.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    errors.install(app)
    app.add_middleware(Guard, service=service, max_body=max_body)
    return app


@asynccontextmanager
async def running(app: FastAPI) -> AsyncIterator[None]:
    """The app's lifespan: it continues orphaned runs, and at its end drains and closes the team.
    A mounted app is given no lifespan, so enter this in the host's."""
    service: Service = app.state.service
    engine = service.team.driver.engine
    service.sweeper.open()
    engine.is_swept = True
    try:
        yield
    finally:
        engine.is_swept = False
        await service.sweeper.drain()
        await service.team.aclose()
