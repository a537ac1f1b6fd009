"""A simulated process's clocks, which jump so that nothing has to be waited for."""

import asyncio
import time

_ahead = {"wall": 0.0, "monotonic": 0.0}


def install():
    """Call it before Kingpost is imported."""
    wall, monotonic, sleep = time.time, time.monotonic, asyncio.sleep
    time.time = lambda: wall() + _ahead["wall"]
    time.monotonic = lambda: monotonic() + _ahead["monotonic"]
    asyncio.sleep = lambda delay, result=None: sleep(delay / 50, result)


def set_to(timestamp):
    _ahead["wall"] += timestamp - time.time()


def skip(seconds):
    for name in _ahead:
        _ahead[name] += seconds


def minute():
    """A number that differs from one move of a schedule to the next."""
    return int(time.time() // 60)
