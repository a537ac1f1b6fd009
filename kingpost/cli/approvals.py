"""Commands for the person who decides."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.option_groups import Limit, OnlyTeam, TeamArgs, takes_store, takes_team
from kingpost.cli.options import (
    AsJson,
    By,
    json_object,
    pairs,
    print_json,
    text_or_json,
    whoever,
)
from kingpost.cli.outcomes import exit_unless_sound, tell_request
from kingpost.cli.runs import gist
from kingpost.cli.terminal import say
from kingpost.core.errors import KingpostError, NotFound

if TYPE_CHECKING:
    from kingpost.core.run import Approval, Run
    from kingpost.store.store import Store
    from kingpost.team import Team

app = typer.Typer()

Id = Annotated[str, typer.Argument(metavar="ID", help="An id from `kingpost approvals`.")]


@app.command()
@takes_store()
async def approvals(
    store: "Store",
    team: OnlyTeam = None,
    limit: Limit = 100,
    as_json: AsJson = False,
) -> None:
    """List what waits for a person, the oldest first, exactly as it was asked."""
    found = await store.approvals.pending(team=team, limit=limit + 1)
    if as_json:
        print_json([{**asdict(request), "summary": request.summary} for request in found[:limit]])
    elif not found:
        say("Nothing waits for a person.")
    else:
        inputs = {id: gist((await store.runs.record(id)).input) for id in {r.run for r in found}}
        for request in found[:limit]:
            tell_request(request, stderr=False)
            say((f"  input: {inputs[request.run]}", "dim"))
            say()
        say("Decide with `kingpost approve`, `reject` or `answer`, each followed by TEAM ID.")
    if found[limit:]:
        say(f"These are the oldest {limit:,}. A higher --limit lists more.", stderr=True)


@app.command()
@takes_team()
def approve(
    team_args: TeamArgs,
    id: Id,
    arg: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Change one of the call's arguments."),
    ] = None,
    args: Annotated[
        str | None, typer.Option(metavar="JSON", help="Change several, as a JSON object.")
    ] = None,
    by: By = None,
    revision: Annotated[
        int, typer.Option(min=0, help="The one that you saw, if another approver has edited it.")
    ] = 0,
) -> None:
    """Allow a call or an answer, as it is or edited, and continue its run."""
    typed, given = pairs(arg, "--arg"), {} if args is None else json_object(args, "--args")

    async def work(team: "Team") -> "Run":
        edit = _edited(await _request(team, id), given, typed)
        return await team.approve(id, whoever(by), edit, revision=revision)

    exit_unless_sound(team_args.on_run(id, work))


async def _request(team: "Team", id: str) -> "Approval":
    """The request with this id. A run's id is refused: it may by now wait for something else."""
    try:
        return await team.store.approvals.get(id)
    except NotFound as error:
        try:
            run = await team.store.runs.get(id)
        except NotFound:
            raise NotFound(f"{error} `kingpost approvals` lists what waits.") from None
    waits = "; ".join(f"{request.id} ({request.summary})" for request in run.approvals)
    hint = f"It waits for: {waits}" if waits else f"It is {run.status}, and waits for nobody."
    raise NotFound(f"\"{id}\" is a run's id, not a request's. {hint}")


def _edited(request: "Approval", given: dict[str, Any], typed: dict[str, str]) -> Any:
    if not given and not typed:
        return None
    before = request.draft if request.kind == "review" else request.args or {}
    if not isinstance(before, dict):
        raise KingpostError("This answer has no fields. Give a new one with `kingpost answer`.")
    # What was text stays text, though it may look like a number.
    edits = {k: v if isinstance(before.get(k), str) else text_or_json(v) for k, v in typed.items()}
    return {**before, **given, **edits}


@app.command()
@takes_team()
def reject(
    team_args: TeamArgs,
    id: Id,
    reason: Annotated[str, typer.Option(help="Why. The worker is told.")] = "",
    by: By = None,
) -> None:
    """Refuse a call, an answer or a question, and continue its run without it."""

    async def work(team: "Team") -> "Run":
        await _request(team, id)
        return await team.reject(id, whoever(by), reason)

    exit_unless_sound(team_args.on_run(id, work))


@app.command()
@takes_team()
def answer(
    team_args: TeamArgs,
    id: Id,
    value: Annotated[
        str, typer.Argument(metavar="VALUE", help="Text or JSON. For a write in doubt, yes or no.")
    ],
    by: By = None,
) -> None:
    """Reply to a question, settle a write in doubt, or rewrite an answer under review."""

    async def work(team: "Team") -> "Run":
        request = await _request(team, id)
        text = request.kind == "review" and isinstance(request.draft, str)
        return await team.answer(id, value if text else text_or_json(value), whoever(by))

    exit_unless_sound(team_args.on_run(id, work))
