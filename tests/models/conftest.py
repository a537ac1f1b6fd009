from contextlib import AsyncExitStack

import pytest

from kingpost.models.gateway import ModelGateway
from kingpost.models.model import Model
from tests.provider import Provider


@pytest.fixture
async def gateway():
    gateway = ModelGateway()
    yield gateway
    await gateway.aclose()


@pytest.fixture
async def serve():
    """Start a provider with a script. Returns it, and a model that it serves."""
    async with AsyncExitStack() as stack:

        async def start(script, *, latency=0.0, capacity=None, name="m", **settings):
            provider = Provider(script, latency=latency, capacity=capacity)
            await stack.enter_async_context(provider)
            return provider, Model(name, provider.url, **settings)

        yield start


@pytest.fixture
def quick_backoff(monkeypatch):
    monkeypatch.setattr("kingpost.models.endpoint._FIRST_BACKOFF", 0.005)
