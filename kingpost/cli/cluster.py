"""`kingpost worker` and `kingpost copy`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import AsJson, print_json, with_team
from kingpost.core.extras import needing

if TYPE_CHECKING:
    from kingpost.team import Team

app = typer.Typer()


@app.command()
@takes_team(without=["as_json"])
def worker(
    team_args: TeamArgs,
    slots: Annotated[int, typer.Option(help="How many runs this process works on at once.")] = 100,
    drain: Annotated[
        float, typer.Option(help="Seconds that runs get to reach a pause, after SIGTERM or Ctrl-C.")
    ] = 25,
) -> None:
    """Take a team's runs from Temporal, until stopped."""
    import asyncio
    import signal

    with needing("cluster", "A worker"):
        from kingpost.cluster.worker import work

    async def serve(opened: "Team") -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()

        def on_signal(number: int, _: object) -> None:
            signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
            loop.call_soon_threadsafe(stop.set)

        def on_ready() -> None:
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, on_signal)
            place = opened.store.database.backend.name
            typer.echo(f'Working for "{opened.name}" on {place}, with {slots} slots.')

        await work(opened, stop, slots=slots, drain=drain, on_ready=on_ready)

    with_team(team_args.open(), serve)


@app.command()
def copy(
    source: Annotated[str, typer.Argument(metavar="FILE", help="A SQLite database.")],
    target: Annotated[str, typer.Argument(metavar="URL", help="An empty Postgres database.")],
    as_json: AsJson = False,
) -> None:
    """Copy a SQLite database into Postgres, where its waiting runs can go on."""
    from kingpost.store import copying
    from kingpost.store.database import Database

    old, new = Database(source), Database(target)
    counts = copying.copy(old, new)
    if as_json:
        print_json(counts)
    else:
        typer.echo(
            f"Copied {counts['runs']:,} runs, {sum(counts.values()):,} rows in all, to "
            f"{new.backend.name}.\n{old.backend.name} can still be read, and takes no more work."
        )
