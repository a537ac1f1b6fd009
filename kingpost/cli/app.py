"""The list of commands. Each module keeps its heavy imports inside its commands."""

from importlib import import_module
from typing import Annotated

import typer

_MODULES = (
    *("teams", "run", "chat", "batch", "evals", "runs", "approvals", "waiting", "recovery"),
    *("check", "records", "serve", "mcp", "cluster", "watch", "try_model"),
    *("rollout", "audit", "memory"),
)
"""In the order of the help. A module whose `app` has a name is a group of commands."""
# Plain help, since Rich's takes longer to import than all the rest.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in _MODULES:
    app.add_typer(import_module(f"kingpost.cli.{module}").app)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"kingpost {version('kingpost')}")
        raise typer.Exit


@app.callback()
def kingpost(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Run teams of agents on work that has consequences.

    To try it: kingpost init desk d && kingpost batch d/team.py d/tickets.csv --out results.csv
    """
