import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.cluster.conftest import postgres, temporal  # noqa: F401
from tests.server.browser import chromium, signed_in
from tests.server.helpdesk import helpdesk
from tests.server.serving import deployed, shop


def pytest_generate_tests(metafunc):
    """Whatever is tested in a browser is tested on a cluster too."""
    if "browser" in metafunc.fixturenames:
        metafunc.parametrize("backend", ["sqlite", "cluster"], indirect=True)


@pytest.fixture
def backend(request, db, tmp_path, monkeypatch):
    """The settings of a team on SQLite, or on Postgres with Temporal."""
    if getattr(request, "param", "sqlite") == "sqlite":
        return {"db": db}
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    servers = [request.getfixturevalue(name) for name in ("postgres", "temporal")]
    return {"db": servers[0].database(), "temporal": servers[1].address}


@pytest.fixture
async def serve(backend):
    """Serves the team that `build(db=, temporal=)` gives."""
    async with AsyncExitStack() as stack:
        yield lambda build: stack.enter_async_context(deployed(build, **backend))


@pytest.fixture
def held():
    return asyncio.Event()


@pytest.fixture
async def site(serve, bank, held):
    return await serve(lambda **where: shop(bank=bank, held=held, **where))


@pytest.fixture
async def desk(serve, bank):
    return await serve(lambda **where: helpdesk(bank, **where))


@pytest.fixture
async def browser(serve):
    async with chromium() as launched:
        yield launched


@pytest.fixture
async def visit(browser):
    """Opens a site, signed in. The options are those of a Playwright context."""
    async with AsyncExitStack() as stack:
        yield lambda site, **options: stack.enter_async_context(signed_in(browser, site, **options))


@pytest.fixture
async def page(site, visit):
    return await visit(site)
