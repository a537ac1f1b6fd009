"""`kingpost serve`, and the tokens that it asks for."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.options import (
    AsJson,
    Db,
    Settings,
    TeamName,
    Temporal,
    blaming,
    open_team,
    print_json,
    team_options,
    whoever,
    with_store,
    with_team,
)
from kingpost.cli.terminal import command, print_table, say, when
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.team import Team

app = typer.Typer()
tokens = typer.Typer(help="Make, list and revoke the server's tokens.", no_args_is_help=True)
app.add_typer(tokens, name="tokens")

Name = Annotated[str, typer.Argument(help="Whose it is. Decisions are recorded under this name.")]


@app.command()
def serve(
    team: TeamName,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Beyond loopback, put TLS in front.")] = "127.0.0.1",
    max_body: Annotated[int, typer.Option(min=1, help="The most bytes in a request.")] = 2_000_000,
    drain: Annotated[float, typer.Option(min=0, help="Seconds for runs at shutdown.")] = 25,
    settings: Settings = None,
    db: Db = None,
    temporal: Temporal = None,
) -> None:
    """Serve the operator's console, and the API under /api."""
    import logging

    try:
        from kingpost.server import Tokens, create_app, serving
    except ModuleNotFoundError as error:
        raise KingpostError(
            f'The server needs {error.name}. In Kingpost\'s folder, run: pip install ".[server]"'
        ) from None
    from kingpost.checks import MaskingFilter

    async def prepare(opened: "Team") -> None:
        slow = opened.services.prepare is not None
        if slow:
            say(f"Preparing {opened.name}. Runs are accepted, and wait for that.", stderr=True)
        with blaming(team):
            await opened.services.ready()
        if slow:
            say("Ready.", stderr=True)

    async def work(opened: "Team") -> None:
        handler = logging.StreamHandler()
        handler.addFilter(MaskingFilter(opened.spec.secrets))
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])
        web = create_app(opened, max_body=max_body, drain=drain)
        with serving.listen(host, port) as listening:
            place = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            url = f"http://{f'[{place}]' if ':' in place else place}:{listening.getsockname()[1]}"
            known = Tokens(opened.store.database)
            existing = await known.list()  # before any word of serving, since it may fail
            say(f"Serving {opened.name} at {url}")
            if existing:
                where = team_options(None, opened.store.database.location, None)
                make = command("tokens", "create", "NAME", "--role", "approve", *where)
                say(f"Sign in with a token. To make another: {make}")
            else:
                secret = await known.create(_first_name())
                say("Sign in with this link. Keep it: its token has every role, and is shown once.")
                say((f"{url}/signin?token={secret}", "bold"))
            await serving.serve(web, listening, prepare(opened))
        if web.state.service.preparing:
            # The team is closed, and Python would wait for a thread that may download for minutes.
            sys.stdout.flush()
            os._exit(0)

    with_team(open_team(team, settings, db, temporal), work)


def _first_name() -> str:
    try:
        return whoever(None)
    except KingpostError:  # a container's user may have no name
        return "owner"


@tokens.command()
def create(
    name: Name,
    role: Annotated[list[str], typer.Option(help="submit, view or approve. Repeat it for more.")],
    db: Db = None,
) -> None:
    """Make a token and print it. It cannot be shown again."""
    import asyncio

    from kingpost.store.store import Store
    from kingpost.store.tokens import Tokens

    database, roles = Store(db).database, [r.strip() for given in role for r in given.split(",")]

    async def work() -> str:
        try:
            return await Tokens(database).create(name, roles)
        finally:
            await database.close()

    typer.echo(asyncio.run(work()))
    say(f'Made the token "{name}" in {database.backend.name}.', stderr=True)


@tokens.command("list")
def list_(db: Db = None, json: AsJson = False) -> None:
    """List the tokens, without their secrets."""
    from kingpost.store.tokens import Tokens

    found = with_store(db, lambda store: Tokens(store.database).list())
    if json:
        return print_json(found)
    rows = [[token.name, when(token.created), ", ".join(token.roles)] for token in found]
    print_table(["Name", "Made", "Roles"], rows)


@tokens.command()
def revoke(name: Name, db: Db = None) -> None:
    """End a token at once, and sign out every browser that used it."""
    from kingpost.store.tokens import Tokens

    with_store(db, lambda store: Tokens(store.database).revoke(name))
    say(f'Revoked "{name}".')
