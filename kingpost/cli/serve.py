"""`kingpost serve`, and the tokens that it asks for."""

import os
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.option_groups import TeamArgs, group, takes_store, takes_team
from kingpost.cli.options import AsJson, blaming, login_name, print_json, team_options, with_team
from kingpost.cli.terminal import command, print_table, say, when
from kingpost.core.extras import needing

if TYPE_CHECKING:
    from kingpost.store.store import Store
    from kingpost.team import Team

app = typer.Typer()
tokens = group("tokens", "Make, list and revoke the server's tokens.")
app.add_typer(tokens)

Host = Annotated[str, typer.Option(help="Beyond loopback, put TLS in front.")]
Name = Annotated[str, typer.Argument(help="Whose it is. Decisions are recorded under this name.")]


@app.command()
@takes_team(without=["as_json"])
def serve(
    team_args: TeamArgs,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Host = "127.0.0.1",
    max_body: Annotated[int, typer.Option(min=1, help="The most bytes in a request.")] = 2_000_000,
    drain: Annotated[float, typer.Option(min=0, help="Seconds for runs at shutdown.")] = 25,
) -> None:
    """Serve the operator's console, and the API under /api."""
    with needing("server", "The server"):
        from kingpost.server import create_app
    serve_team(team_args, host, port, partial(create_app, max_body=max_body, drain=drain))


def log_masked(team: "Team") -> None:
    import logging

    from kingpost.checks import MaskingFilter

    handler = logging.StreamHandler()
    handler.addFilter(MaskingFilter(team.spec.secrets))
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])


def serve_team(
    team_args: TeamArgs, host: str, port: int, make_app: Callable[["Team"], Any]
) -> None:
    with needing("server", "The server"):
        from kingpost.server import Tokens, serving

    async def prepare(opened: "Team") -> None:
        slow = opened.services.prepare is not None
        if slow:
            say(f"Preparing {opened.name}. Runs are accepted, and wait for that.", stderr=True)
        with blaming(team_args.name):
            await opened.services.ready()
        if slow:
            say("Ready.", stderr=True)

    async def work(opened: "Team") -> None:
        log_masked(opened)
        web = make_app(opened)
        with serving.listen(host, port) as listening:
            place = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            url = f"http://{f'[{place}]' if ':' in place else place}:{listening.getsockname()[1]}"
            for version in opened.driver.engine.versions:
                version.courier.served_at = url
            known = Tokens(opened.store.database)
            existing = await known.list()  # before any word of serving, since it may fail
            say(f"Serving {opened.name} at {url}")
            if existing:
                where = team_options(None, opened.store.database.location, None)
                make = command("tokens", "create", "NAME", "--role", "approve", *where)
                say(f"Sign in with a token. To make another: {make}")
            else:
                secret = await known.create(login_name() or "owner")
                say("Sign in with this link. Keep it: its token has every role, and is shown once.")
                say((f"{url}/signin?token={secret}", "bold"))
            await serving.serve(web, listening, prepare(opened))
        if web.state.service.preparing:
            # The team is closed, and Python would wait for a thread that may download for minutes.
            sys.stdout.flush()
            os._exit(0)

    with_team(team_args.open(), work)


@tokens.command()
@takes_store(create=True)
async def create(
    store: "Store",
    name: Name,
    role: Annotated[list[str], typer.Option(help="submit, view or approve. Repeat it for more.")],
    group: Annotated[
        list[str] | None, typer.Option(help="A group that it approves for. Repeat it for more.")
    ] = None,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    from kingpost.store.tokens import Tokens

    roles, groups = (
        [x.strip() for each in given for x in each.split(",")] for given in (role, group or [])
    )
    typer.echo(await Tokens(store.database).create(name, roles, groups))
    say(f'Made the token "{name}" in {store.database.backend.name}.', stderr=True)


@tokens.command("list")
@takes_store()
async def list_(store: "Store", json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    from kingpost.store.tokens import Tokens

    found = await Tokens(store.database).list()
    if json:
        return print_json(found)
    rows = [[t.name, when(t.created), ", ".join(t.roles), ", ".join(t.groups)] for t in found]
    print_table(["Name", "Made", "Roles", "Groups"], rows)


@tokens.command()
@takes_store()
async def revoke(store: "Store", name: Name) -> None:
    """End a token at once, and sign out every browser that used it."""
    from kingpost.store.tokens import Tokens

    await Tokens(store.database).revoke(name)
    say(f'Revoked "{name}".')
