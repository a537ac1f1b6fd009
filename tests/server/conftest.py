import asyncio

import pytest

from tests.server.serving import serving, shop


@pytest.fixture
def held():
    return asyncio.Event()


@pytest.fixture
async def site(db, bank, held):
    async with serving(shop(db, bank, held)) as site:
        yield site
