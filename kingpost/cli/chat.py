"""`kingpost chat`: a conversation with a team in the terminal."""

import sys
from contextlib import aclosing
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import By
from kingpost.cli.terminal import masked, one_line, say, visible

if TYPE_CHECKING:
    from kingpost.core.run import Run
    from kingpost.core.task import Task
    from kingpost.team import Team

app = typer.Typer()


@app.command()
@takes_team()
def chat(
    team_args: TeamArgs,
    user: Annotated[str | None, typer.Option(help="Whose memories and budget to use.")] = None,
    session: Annotated[str | None, typer.Option(help="The conversation to go on with.")] = None,
    by: By = None,
) -> None:
    """Talk to a team, a line at a time. Ctrl-D ends the conversation."""
    from kingpost.cli.live import read_line
    from kingpost.core.jsonish import dumps
    from kingpost.core.task import Task, new_id

    name, out = f"chat-{new_id()[:8]}" if session is None else session, sys.stdout
    Task("", user=user, session=name).checked_input()

    async def talk(team: "Team") -> None:
        say((f"To go on later, give --session {one_line(name)}", "dim"), stderr=True)
        while (line := await read_line("> " if sys.stdin.isatty() else "")) is not None:
            if line := line.removeprefix("\ufeff"):
                task = Task(line, user=user, session=name)
                run = await _turn(team, task, by, None if team_args.as_json else out)
                if team_args.as_json:
                    print(dumps(run), file=out, flush=True)

    team_args.do(talk, create=True)


async def _turn(team: "Team", task: "Task", by: str | None, out: TextIO | None) -> "Run":
    """Print the answer as it comes. At a terminal, the person there decides on its requests."""
    from kingpost import events
    from kingpost.cli.live import put_request
    from kingpost.core.jsonish import as_text

    def show(text: str) -> None:
        if out:
            print(visible(text), end="", file=out, flush=True)

    stream, shown = team.stream(task.input, user=task.user, session=task.session), ""
    while True:
        async with aclosing(stream):
            async for event in stream:
                if isinstance(event, events.Tokens):
                    show(event.text)
                    shown += event.text
                elif isinstance(event, events.Withdrawn | events.StepStarted) and shown:
                    show(" [withdrawn]\n" if isinstance(event, events.Withdrawn) else "\n")
                    shown = ""
        assert isinstance(event, events.Finished)
        run = event.run
        request = next((ask for ask in run.approvals if ask.kind != "question"), None)
        if request is None or not await put_request(team, request, by):
            break
        if (await team.store.approvals.get(request.id)).status == "pending":
            break
        stream = team.events(run.id, event.seq)
    questions = [ask.reason for ask in run.approvals if ask.kind == "question"]
    answer = "\n".join(questions) or ("" if run.output is None else as_text(run.output))
    if shown or answer:
        show("\n" * bool(shown) + ("" if answer == shown or not answer else f"{answer}\n"))
    if not questions and (run.status != "done" or run.output is None):
        say((f"Run {run.id}: {run.status}. {one_line(masked(run.reason))}", "yellow"), stderr=True)
    return run
