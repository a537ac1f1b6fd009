"""A mock bank in a process of its own, which outlives the processes that call it."""

import asyncio
import random
from collections import Counter

from aiohttp import web

from benchmarks.serving import served


def application():
    paid, by_key = Counter(), {}

    async def refund(request):
        """It pays at once and answers late, so that kills land between the two."""
        body = await request.json()
        if body["key"] is None or body["key"] not in by_key:
            paid[body["order_id"]] += 1
            by_key[body["key"]] = {"refunded": body["cents"]}
        await asyncio.sleep(random.uniform(0, 0.04))
        return web.json_response(by_key[body["key"]])

    async def ledger(request):
        return web.json_response(paid)

    app = web.Application()
    app.add_routes([web.post("/refund", refund), web.get("/ledger", ledger)])
    return app


def running():
    """Start the bank, and give its URL."""
    return served(__name__)
