"""`kingpost check`: whether the stored runs would go on under today's code."""

import json
import os
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli import options
from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.terminal import masked, one_line, say
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.store.store import Store
    from kingpost.team import Team

app = typer.Typer()

_LATER = (((400 * 24 + 13) * 60) + 37) * 60 + 11
"""Seconds by which the second pass is ahead: every part of a date or a time then differs."""


@app.command()
@takes_team(without=["temporal"])
def check(
    team_args: TeamArgs,
    sample: Annotated[int, typer.Option(min=0, help="How many finished runs to try too.")] = 100,
    into: Annotated[Path | None, typer.Option(hidden=True)] = None,
    later: Annotated[int, typer.Option(hidden=True)] = 0,
) -> None:
    """Try today's code on the stored runs, offline and with no write. Exits 1 if one could not go
    on, or if a worker takes time or randomness past ctx."""
    if into is not None:
        return _one_pass(team_args, sample, into, later)
    first, second = _two_passes(team_args, sample)
    report: dict[str, Any] = {
        "tried": dict(Counter(trial["status"] for trial in first)),
        "runs": [
            {"id": trial["run"], "status": trial["status"], "problems": masked(trial["problems"])}
            for trial in first
            if trial["problems"]
        ],
        "workers": _unsteady(first, second),
        "unsure": [trial["run"] for trial in first if trial["unsure"]],
    }
    if team_args.as_json:
        options.print_json(report)
    else:
        _tell(**report)
    if report["runs"] or report["workers"]:
        raise typer.Exit(1)


def _tell(tried: dict[str, int], runs: Any, workers: Any, unsure: Any) -> None:
    for run in runs:
        stands = f'Run "{run["id"]}" ({run["status"]}) could not go on: '
        say((stands, "red"), one_line("; ".join(run["problems"]), 1000))
    for worker in workers:
        say(
            (f'Worker "{worker["name"]}" takes time or randomness past ctx: ', "red"),
            f"from one process to the next, {', '.join(worker['differs'])} differs, as in run "
            f'"{worker["runs"][0]}". Use ctx.now(), ctx.uuid(), ctx.random() or ctx.once(), and '
            "sort sets.",
        )
    if unsure:
        say(
            f'{len(unsure)} runs, such as "{unsure[0]}", make a new call before their open '
            "request, so they were tried only that far."
        )
    counts = ", ".join(f"{count:,} {status}" for status, count in tried.items()) or "no runs"
    sound = ("Each can go on.", "green") if tried and not (runs or workers) else ""
    say(f"Tried {counts}. ", sound)


def _unsteady(first: Any, second: Any) -> list[dict[str, Any]]:
    """The workers that asked for other things in one process than in the other."""
    differs, runs = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    others = {trial["run"]: trial["traces"] for trial in second}
    for trial in first:
        for point in trial["traces"].keys() & others.get(trial["run"], {}).keys():
            (worker, asked), (_, again) = trial["traces"][point], others[trial["run"]][point]
            for what, _ in set(map(tuple, asked)) ^ set(map(tuple, again)):
                differs[worker].add(what)
                runs[worker].add(trial["run"])
    return [
        {"name": w, "differs": sorted(differs[w]), "runs": sorted(runs[w])} for w in sorted(runs)
    ]


def _two_passes(team_args: TeamArgs, sample: int) -> list[Any]:
    """A hash seed is fixed when Python starts, so each pass is a process."""
    from concurrent.futures import ThreadPoolExecutor
    from tempfile import TemporaryDirectory

    def one(seed: int) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "kingpost", "check", team_args.name, f"--sample={sample}"]
        command += [f"--set={pair}" for pair in team_args.settings or ()]
        command += [f"--db={team_args.db}"] * bool(team_args.db)
        command += [f"--into={folder}/{seed}", f"--later={_LATER * (seed - 1)}"]
        env = {**os.environ, "PYTHONHASHSEED": str(seed)}
        return subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")

    with TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        for done in threads.map(one, (1, 2)):
            if done.returncode:
                sys.stderr.write(done.stderr)
                raise typer.Exit(2)
        return [json.loads(Path(folder, seed, "trials.json").read_bytes()) for seed in "12"]


def _one_pass(team_args: TeamArgs, sample: int, folder: Path, later: int) -> None:
    import time_machine

    from kingpost.control.checking import try_runs
    from kingpost.core.jsonish import dumps

    async def work(team: "Team") -> None:
        with options.blaming(team_args.name):
            for version in team.driver.engine.versions:
                await version.ready()
        try:
            trials = await try_runs(team.driver.engine, store, sample)
        finally:
            await store.database.close()
        (folder / "trials.json").write_bytes(dumps(trials).encode())

    folder.mkdir()
    with time_machine.travel(time.time() + later):
        team = team_args.open(runs=False)
        store = _unchanged(team.store, folder)
        team.relocate(db=folder / "scratch.db")  # for whatever its `prepare` writes
        options.with_team(team, work)


def _unchanged(store: "Store", folder: Path) -> "Store":
    """The store or, if opening it would bring it to a newer format, a copy."""
    import sqlite3
    from contextlib import closing

    from kingpost.store import format
    from kingpost.store.backends import Sqlite
    from kingpost.store.faults import translated
    from kingpost.store.store import Store

    options.require_database(store)
    backend = store.database.backend
    with translated(backend.name), (engine := backend.connect()).connect() as conn:
        version = format.stored_version(conn, backend.name, format.MIGRATIONS)
    engine.dispose()
    if version > len(format.MIGRATIONS):
        return Store(store.database.location)
    if not isinstance(backend, Sqlite):
        raise KingpostError(
            f"{backend.name} has an older format, and check changes nothing. Restore a copy, "
            "upgrade that by listing it with `kingpost runs --db`, and check the copy."
        )
    path = folder / "copy.db"
    with closing(sqlite3.connect(backend.path)) as old, closing(sqlite3.connect(path)) as copy:
        old.backup(copy)
    return Store(path)
