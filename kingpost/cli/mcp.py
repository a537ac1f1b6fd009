"""`kingpost mcp`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import blaming, json_object, with_team
from kingpost.cli.serve import Host, log_masked, serve_team
from kingpost.core.extras import needing

if TYPE_CHECKING:
    from kingpost.team import Team

app = typer.Typer()


@app.command()
@takes_team(without=["as_json"])
def mcp(
    team_args: TeamArgs,
    tools: Annotated[
        bool, typer.Option("--tools", help="Offer its guarded tools, and not the team.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Serve HTTP, with the console and tokens.")
    ] = None,
    host: Host = "127.0.0.1",
    user: Annotated[str | None, typer.Option(help="Whom the runs are for.")] = None,
    context: Annotated[str, typer.Option(metavar="JSON", help="For its tools and rules.")] = "{}",
) -> None:
    """Serve a team to an MCP client, on standard input and output or at /api/mcp."""
    with needing("server,mcp", "The MCP server"):
        from mcp.server.stdio import stdio_server

        from kingpost.server.app import DRAIN_SECONDS, create_app
        from kingpost.server.mcp import Offer
        from kingpost.server.service import Service
    options: dict[str, Any] = {"user": user, "context": json_object(context, "The context")}
    options["serves"] = "tools" if tools else "team"

    def with_mcp(team: "Team") -> Any:
        web = create_app(team)
        web.include_router(Offer(web.state.service, **options).router())
        return web

    async def on_stdio(team: "Team") -> None:
        log_masked(team)
        service = Service(team, DRAIN_SECONDS)
        server = Offer(service, **options).server("mcp")
        async with stdio_server() as (reading, writing):
            with blaming(team_args.name), redirect_stdout(sys.stderr):
                await team.services.ready()
                await server.run(reading, writing, server.create_initialization_options())
                await service.sweeper.drain()

    if port is not None:
        return serve_team(team_args, host, port, with_mcp)
    with redirect_stdout(sys.stderr):  # where the protocol is, the team's file must not print
        team = team_args.open()
    with_team(team, on_stdio)
