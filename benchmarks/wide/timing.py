"""How a feature is timed: each way in gets a fresh copy of the same seeded folder."""

import gc
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from kingpost.core.jsonish import as_text
from kingpost.teams import load_team

HERE = Path(__file__).resolve().parent
DB, RUN = "runs.db", "R-1"
WAYS = ("api", "command", "peer")
FIRST = "Please refund order ORD999999."


class Wrong(Exception):
    """What was timed did not do its job."""


@dataclass
class Given:
    """What a seed leaves, beside the files in the working folder."""

    size: int
    settings: dict[str, str] = field(default_factory=dict)
    input: Any = None
    team: str = str(HERE / "teams.py")
    id: str = RUN
    target: str = ""

    def open(self):
        return load_team(self.team, self.settings, db=DB)


@dataclass
class Feature:
    """`api(team, given)` says whether its result was right. `command` gets the input on stdin,
    and has to print what `says` holds. `peer(saver, given)` prepares, and returns what to time."""

    name: str
    about: str
    unit: str
    sizes: tuple[int, ...]
    seed: Callable
    api: Callable
    command: str = ""
    says: str = ""
    peer: Callable | None = None
    target: Callable | None = None
    """A context manager that gives a maker of targets, for a feature that needs a server."""


class Bench:
    def __init__(self, folder, ways, elapsed):
        self.folder, self.ways, self.elapsed, self.seeded = folder, ways, elapsed, {}

    async def measure(self, feature):
        """The seconds at each size, for the API, the command and LangGraph."""
        times = {way: [] for way in WAYS}
        with feature.target() if feature.target else nullcontext(str) as new_target:
            for way in (way for way in self.ways if getattr(feature, way)):
                # A first pass pays for imports, which only the command pays for every time.
                unpaid = () if way == "command" else feature.sizes[:1]
                for size in (*unpaid, *feature.sizes):
                    folder, given = await self.seed(feature.seed, size)
                    given.target = new_target()
                    with self.copy_of(folder):
                        times[way].append(await getattr(self, way)(feature, given))
                del times[way][: len(unpaid)]
        return times.values()

    async def seed(self, seed, size):
        if (seed, size) not in self.seeded:
            (folder := self.folder / str(len(list(self.folder.iterdir())))).mkdir()
            with chdir(folder):
                self.seeded[seed, size] = folder, await seed(size)
        return self.seeded[seed, size]

    @contextmanager
    def copy_of(self, folder):
        copy = shutil.copytree(folder, self.folder / "work")
        try:
            with chdir(copy):
                yield
        finally:
            shutil.rmtree(copy)

    async def api(self, feature, given):
        async with given.open() as team:
            await team.services.ready()
            await team.approvals(limit=1)
            assert team.graph
            if team.spec.model:
                await team.run(FIRST, needs=[])
            return await self.timed("The API", lambda: feature.api(team, given))

    async def peer(self, feature, given):
        async with AsyncSqliteSaver.from_conn_string("peer.db") as saver:
            await saver.setup()
            return await self.timed("LangGraph", await feature.peer(saver, given))

    async def timed(self, who, work):
        clock = time.perf_counter if self.elapsed else time.process_time
        # Otherwise a feature would pay for collecting over all that earlier ones imported.
        gc.collect()
        gc.freeze()
        started = clock()
        right = await work()
        took = clock() - started
        if not right:
            raise Wrong(f"{who} gave a wrong result.")
        return took

    async def command(self, feature, given):
        words = [word.format(**vars(given)) for word in shlex.split(feature.command)]
        if "{team}" in feature.command:
            words += [f"--set={key}={value}" for key, value in given.settings.items()]
        # An installed package has its bytecode.
        env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        before, started = os.times(), time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "kingpost", *words],
            input=as_text(given.input),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**env, "KINGPOST_DB": DB, "PYTHONPATH": str(HERE.parents[1])},
        )
        elapsed, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
        if done.returncode or feature.says.format(**vars(given)) not in done.stdout:
            raise Wrong(f"The command exited with {done.returncode}: {done.stdout[-1000:]}")
        return elapsed if self.elapsed else cpu
