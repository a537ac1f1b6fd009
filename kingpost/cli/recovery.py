"""Commands for a run that went wrong: replay it, retry it, undo it, close it or recover it."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import (
    By,
    RunId,
    json_object,
    login_name,
    pairs,
    print_json,
    text_or_json,
    whoever,
)
from kingpost.cli.outcomes import exit_unless_sound
from kingpost.cli.terminal import masked, one_line, print_table, say
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.core.run import Run
    from kingpost.team import Team

app = typer.Typer()


@app.command()
@takes_team()
def replay(
    team_args: TeamArgs,
    id: RunId,
    checkpoint: Annotated[str | None, typer.Option(help="An id from `kingpost history`.")] = None,
    state: Annotated[
        str | None,
        typer.Option(metavar="JSON|FILE", help="Fork with this input, plan, steps or results."),
    ] = None,
    prompt: Annotated[
        list[str] | None, typer.Option(metavar="WORKER=FILE", help="Fork with other instructions.")
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Fork, and call models where the recording has no reply.")
    ] = False,
) -> None:
    """Play a run again from its recording, or fork it. Neither ever writes."""
    from kingpost.core.jsonish import plain
    from kingpost.core.run import show_call
    from kingpost.files import read_text

    prompts = {worker: read_text(file) for worker, file in pairs(prompt, "--prompt").items()}
    edits = None if state is None else _state(state)

    async def work(team: "Team") -> tuple["Run", "Run"]:
        new = await team.replay(id, checkpoint, state=edits, prompts=prompts, live=live)
        return await team.store.runs.get(id), new

    original, new = team_args.as_begun(id).do(work, prepared=False)
    difference = masked(_difference(original, new))
    if team_args.as_json:
        print_json({**plain(new), "same": not difference, "difference": difference or None})
    else:
        team_args.tell(new)
        for effect in new.simulated:
            call = one_line(show_call(effect.tool, masked(effect.args)), 200)
            say(f"Simulated, not made: {call}", stderr=True)
        if not new.diverged:
            verdict = difference or f"The same result as run {original.id}."
            say((one_line(verdict), "red" if difference else "green"), stderr=True)
    if new.mode != "replay":  # a fork is meant to differ
        exit_unless_sound(new)
    elif difference:
        raise typer.Exit(1)


def _state(given: str) -> dict[str, Any]:
    from kingpost.files import read_data

    if given.lstrip().startswith("{"):
        return json_object(given, "--state")
    if not isinstance(state := read_data(given), dict):
        raise KingpostError(f'{given} must hold an object, such as {{"results": {{...}}}}.')
    return state


def _difference(original: "Run", new: "Run") -> str:
    if new.diverged:
        return new.reason
    # What a person did to the run afterwards is not the code's doing, and is not played again.
    by_hand = original.status == "cancelled" or original.escalation == "resolved"
    if new.status != original.status and not by_hand:
        return f"It is {new.status}, and run {original.id} is {original.status}."
    for step, result in original.results.items():
        if new.results.get(step) != result:
            return f'The result of step "{step}" differs from that in run {original.id}.'
    if new.output != original.output and not by_hand:
        return f"The output differs from that of run {original.id}."
    return ""


@app.command()
@takes_team()
def retry(team_args: TeamArgs, id: RunId, by: By = None) -> None:
    """Do what is missing from a run that did not end done."""
    exit_unless_sound(team_args.on_run(id, lambda team: team.retry(id, by or login_name())))


@app.command()
@takes_team()
def undo(
    team_args: TeamArgs,
    id: RunId,
    by: By = None,
    by_hand: Annotated[
        bool,
        typer.Option("--by-hand", help="Those whose undo failed were reversed some other way."),
    ] = False,
) -> None:
    """Undo a finished run's writes, the latest first. Exits 1 if any still stands."""
    run = team_args.on_run(id, lambda team: team.undo(id, whoever(by), by_hand=by_hand))
    if not all(effect.undone for effect in run.effects):
        raise typer.Exit(1)


@app.command()
@takes_team()
def resolve(
    team_args: TeamArgs,
    id: RunId,
    output: Annotated[str, typer.Argument(metavar="OUTPUT", help="Text or JSON.")],
    by: By = None,
) -> None:
    """Close a run that is escalated, or that asks for a person, with your own result."""
    value = text_or_json(output)
    team_args.tell(team_args.do(lambda team: team.resolve(id, value, whoever(by)), prepared=False))


@app.command()
@takes_team()
def recover(team_args: TeamArgs) -> None:
    """Continue the runs that a crash left, and those past a deadline or a sleep."""
    runs = team_args.do(lambda team: team.recover())
    found = [{"id": run.id, "status": run.status, "reason": masked(run.reason)} for run in runs]
    if team_args.as_json:
        print_json(found)
    elif found:
        print_table(["RUN", "STATUS", "REASON"], (list(run.values()) for run in found))
    else:
        say("No run needs recovering.")
