"""Runs a benchmark's mock service in a process of its own, on a free loopback port."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from aiohttp import web


@contextmanager
def served(module):
    """Start the `application()` of a module, and give its URL."""
    command, root = [sys.executable, "-m", __name__, module], Path(__file__).parent.parent
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as process:
        try:
            yield f"http://127.0.0.1:{process.stdout.readline().strip()}"
        finally:
            process.kill()


async def serve(module):
    runner = web.AppRunner(import_module(module).application(), access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1]))
