"""Plays many seeds, and shrinks a case that breaks a promise."""

import copy
import json
import shlex
from collections import Counter

from tests.simulation.cases import REQUIRED, generate
from tests.simulation.judge import judge
from tests.simulation.schedule import play

SHRINK_TRIES = 250


def play_seeds(world, seeds, seen: Counter):
    """Yields (seed, case, broken) for each failure. `seen` counts what the schedules held."""
    for seed in seeds:
        case = generate(seed)
        ledger = play(world, case, seed)
        seen.update(_contents(ledger))
        seen["delegated"] += "parents" in case or "delegated" in str(case["steps"])
        if broken := judge(case, ledger):
            yield seed, case, broken


def _contents(ledger):
    yield "schedules"
    yield from ("writes" for _ in ledger.effects())
    yield from ("undos" for _ in ledger.of("undo", changed=True))
    yield from (entry["kind"] for entry in ledger.of("received", "awake"))
    yield from ("deaths" for _ in ledger.of("died"))
    yield from ("service faults" for entry in ledger.of("call", "undo") if entry["fault"])
    yield from (f"{fault['how']} {fault['point']}" for fault in ledger.of("fault"))
    yield from (f"move {move['do']}" for move in ledger.of("move"))
    yield from (f"ended {seen['status']}" for seen in ledger.runs().values())


def shrink(case, fails, tries=SHRINK_TRIES):
    """Leave out one part after another, the largest first, for as long as the case `fails`."""
    kept = set()
    for _ in range(tries):
        paths = sorted((path for path in _parts(case) if path not in kept), key=len)
        if not paths:
            break
        path, smaller = paths[0], copy.deepcopy(case)
        holder = smaller
        for key in path[:-1]:
            holder = holder[key]
        del holder[path[-1]]
        if fails(smaller):
            case = smaller
        else:
            kept.add(path)
    return case


def _parts(value, path=()):
    """The paths of all that can be left out. A list's are in order, so those before stay valid."""
    if isinstance(value, list | dict):
        for key, part in enumerate(value) if isinstance(value, list) else value.items():
            if key not in REQUIRED:
                yield (*path, key)
            yield from _parts(part, (*path, key))


def report(world, seed, case, broken, tries=SHRINK_TRIES):
    """What was broken, and the command that plays the smallest case that breaks it too."""
    last = broken

    def fails(smaller):
        nonlocal last
        found = judge(smaller, play(world, smaller)) if smaller["steps"] else None
        if found is None or found.promise != broken.promise:
            return False
        last = found
        return True

    small = shlex.quote(json.dumps(shrink(case, fails, tries)))
    where = " --postgres" if world.postgres else ""
    return (
        f"Seed {seed} breaks {last.promise}: {last.how}\n"
        f"python -m benchmarks.simulation{where} --case {small}"
    )
