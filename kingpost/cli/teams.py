"""Commands about a team itself: start one, draw it, and see or change who is working."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import print_json
from kingpost.cli.terminal import command, print_output, print_table, say
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.team import Team

app = typer.Typer()


@app.command()
def init(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A bundled team, such as desk.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the project goes.")],
) -> None:
    """Start a project from a bundled team. It never overwrites a file."""
    from kingpost.teams.scaffold import scaffold

    files = scaffold(name, folder)
    for file in files:
        say(str(file))
    say(f"\nEdit {folder / 'team.py'}, and run it:")
    if (tickets := folder / "tickets.csv") in files:
        say("  ", command("batch", str(folder / "team.py"), str(tickets), "--out", "results.csv"))
    else:
        say("  ", command("run", str(folder / "team.py"), "your goal"))


@app.command()
@takes_team(without=["db", "temporal"])
def graph(team_args: TeamArgs) -> None:
    """Print a team's graph as a Mermaid diagram."""
    drawing = team_args.open().graph.get_graph()
    if team_args.as_json:
        edges = [
            {"source": edge.source, "target": edge.target, "conditional": edge.conditional}
            for edge in drawing.edges
        ]
        print_json({"nodes": list(drawing.nodes), "edges": edges})
    else:
        print_output(drawing.draw_mermaid().rstrip())


@app.command()
@takes_team(without=["temporal"])
def workers(
    team_args: TeamArgs,
    offline: Annotated[
        list[str] | None, typer.Option(metavar="WORKER", help="Take it out, in every process.")
    ] = None,
    online: Annotated[list[str] | None, typer.Option(metavar="WORKER", help="Put it back.")] = None,
) -> None:
    """List a team's workers and their health, or take one offline."""
    if both := set(offline or ()) & set(online or ()):
        raise KingpostError(f'Give "{min(both)}" to --offline or to --online, not both.')
    changes = dict.fromkeys(offline or (), True) | dict.fromkeys(online or (), False)
    found = team_args.do(lambda team: _workers(team, changes), prepared=False, create=True)
    if team_args.as_json:
        return print_json(found)
    print_table(
        ["WORKER", "HEALTH", "KIND", "COST", "TAGS", "TOOLS"],
        (
            [w["name"], w["health"], w["kind"], f"{w['cost']:g}"]
            + [", ".join(w[names]) for names in ("tags", "tools")]
            for w in found
        ),
    )


async def _workers(team: "Team", changes: dict[str, bool]) -> list[dict[str, Any]]:
    for worker in changes:
        team.spec.require_worker(worker)
    for worker, offline in changes.items():
        await team.set_offline(worker, offline)
    stored = team.store.database.backend.exists()
    health = {
        row.name: "offline" if row.offline else "failing" if row.failing else "up"
        for row in (await team.store.roster.workers(team.name) if stored else ())
    }
    return [
        {
            "name": worker.name,
            "health": health.get(worker.name, "up"),
            "kind": "code" if worker.run else "model",
            "cost": worker.cost,
            "tags": sorted(worker.tags),
            "tools": [tool.name for tool in worker.tools],
        }
        for worker in team.spec.workers
    ]
