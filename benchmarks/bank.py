"""A mock bank in a process of its own, which outlives the processes that call it."""

import asyncio
import random
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

from aiohttp import web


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


@contextmanager
def running():
    """Start the bank, and give its URL."""
    command = [sys.executable, __file__]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{process.stdout.readline().strip()}"
        finally:
            process.kill()


async def serve():
    runner = web.AppRunner(application(), access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(serve())
