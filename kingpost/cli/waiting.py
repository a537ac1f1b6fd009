"""Commands for time and events: send a signal, and list the schedules."""

from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import By, RunId, print_json, text_or_json, whoever
from kingpost.cli.outcomes import exit_unless_sound
from kingpost.cli.terminal import print_table, say, when

if TYPE_CHECKING:
    from kingpost.core.run import Run
    from kingpost.team import Team

app = typer.Typer()


@app.command()
@takes_team()
def signal(
    team_args: TeamArgs,
    run: RunId,
    event: Annotated[str, typer.Argument(metavar="NAME", help="What `ctx.wait_for` names.")],
    value: Annotated[str | None, typer.Argument(metavar="[VALUE]", help="Text or JSON.")] = None,
    id: Annotated[
        str | None, typer.Option(help="The delivery's id. By default, a repeat is the same value.")
    ] = None,
    by: By = None,
) -> None:
    """Send a run a signal, and continue it. An early one is kept, and a repeat counts once."""

    async def work(team: "Team") -> "Run":
        given = None if value is None else text_or_json(value)
        await team.signal(run, event, given, id=id, by=whoever(by))
        return await team.wait(run)

    exit_unless_sound(team_args.on_run(run, work))


@app.command()
@takes_team()
def schedules(team_args: TeamArgs) -> None:
    """List a team's schedules, with their next and last runs. `serve` or a worker runs them."""
    found = team_args.do(lambda team: team.scheduled(), prepared=False, create=True)
    if team_args.as_json:
        print_json(found)
    elif found:
        rows = (
            [s.name, s.cron, s.timezone, s.next and when(s.next), s.last_run, s.last_status]
            for s in found
        )
        heads = ["NAME", "CRON", "ZONE", "NEXT", "LAST RUN", "STATUS"]
        print_table(heads, ([cell or "" for cell in row] for row in rows))
    else:
        say("The team has no schedules.")
