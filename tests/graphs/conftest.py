import pytest

from tests.graphs import shop


@pytest.fixture
def books(tmp_path):
    return shop.Books(tmp_path)


@pytest.fixture
async def team(tmp_path):
    async with shop.build(tmp_path) as team:
        yield team
