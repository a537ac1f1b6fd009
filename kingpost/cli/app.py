"""The list of commands. Each module keeps its heavy imports inside its commands."""

from typing import Annotated

import typer

from kingpost.cli import (
    approvals,
    audit,
    batch,
    chat,
    check,
    cluster,
    evals,
    mcp,
    memory,
    records,
    recovery,
    rollout,
    run,
    runs,
    serve,
    teams,
    try_model,
    waiting,
    watch,
)

# Plain help, since Rich's takes longer to import than all the rest.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.add_typer(teams.app)
app.add_typer(run.app)
app.add_typer(chat.app)
app.add_typer(batch.app)
app.add_typer(evals.app)
app.add_typer(runs.app)
app.add_typer(approvals.app)
app.add_typer(waiting.app)
app.add_typer(recovery.app)
app.add_typer(check.app)
app.add_typer(records.app)
app.add_typer(serve.app)
app.add_typer(mcp.app)
app.add_typer(cluster.app)
app.add_typer(watch.app)
app.add_typer(try_model.app)
app.add_typer(rollout.app, name="rollout")
app.add_typer(audit.app, name="audit")
app.add_typer(memory.app, name="memory")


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
