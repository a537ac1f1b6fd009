"""`kingpost run`: one task, shown as it happens."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import By, json_object
from kingpost.cli.outcomes import exit_unless_sound
from kingpost.cli.terminal import complain
from kingpost.core.errors import Halted, KingpostError

app = typer.Typer()


@app.command()
@takes_team()
def run(
    team_args: TeamArgs,
    goal: Annotated[
        str, typer.Argument(metavar="GOAL", help="Text, a JSON object, or - to read stdin.")
    ],
    id: Annotated[str | None, typer.Option(help="The same id again continues that run.")] = None,
    user: Annotated[str | None, typer.Option(help="Whose memories and budget to use.")] = None,
    session: Annotated[str | None, typer.Option(help="The conversation it is part of.")] = None,
    context: Annotated[
        str | None, typer.Option(metavar="JSON", help="For its tools and rules.")
    ] = None,
    attach: Annotated[
        list[Path] | None, typer.Option(help="An image, PDF or text file to give with the goal.")
    ] = None,
    by: By = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no events.")] = False,
) -> None:
    """Run one task, with its events live and its output on stdout."""
    from kingpost.cli.live import attend
    from kingpost.core.task import Task, new_id

    goal = _piped() if goal == "-" else goal
    if not goal.strip():
        raise KingpostError("The goal is empty. Give text or a JSON object.")
    input = json_object(goal, "The goal") if goal.lstrip().startswith("{") else goal
    if attach:
        from kingpost.cli.attaching import with_attachments

        input = with_attachments(input, attach)
    given = {} if context is None else json_object(context, "The context")
    task = Task(input, id=new_id() if id is None else id, user=user, session=session, context=given)
    task.checked_input()
    resumes = f"The same command {'again' if id else f'with --id {task.id}'} resumes."
    try:
        ended = team_args.do(lambda team: attend(team, task, by, quiet), create=True)
    except Halted as error:
        complain(f"{error} {resumes}")
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        complain(f"Stopped. {resumes}")
        raise
    team_args.tell(ended)
    exit_unless_sound(ended)


def _piped() -> str:
    from kingpost.core.task import MAX_INPUT

    most = 4 * MAX_INPUT  # bytes, of which a character has up to four
    if len(given := sys.stdin.buffer.read(most + 1)) > most:
        raise KingpostError(f"The goal is longer than {MAX_INPUT:,} characters. Shorten it.")
    try:
        return given.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise KingpostError("The goal on stdin is not UTF-8. Save it as UTF-8.") from None
