"""Commands that look at stored runs, or stop one. They need no team."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kingpost.cli.option_groups import Limit, OnlyTeam, takes_store
from kingpost.cli.options import AsJson, By, RunId, login_name, print_json
from kingpost.cli.terminal import coloured, console, masked, one_line, print_table, say, when

if TYPE_CHECKING:
    from kingpost.store.store import Store

app = typer.Typer()

Full = Annotated[bool, typer.Option("--full", help="Cut no long value short.")]
_Status = Literal[
    "running", "waiting", "sleeping", "done", "partial", "escalated", "failed", "cancelled"
]
_WIDTH = 200


@app.command()
@takes_store()
async def runs(
    store: "Store",
    status: Annotated[
        _Status | None, typer.Option(metavar="STATUS", help="Such as waiting or failed.")
    ] = None,
    team: OnlyTeam = None,
    mode: Annotated[
        Literal["live", "replay", "fork", "eval", "shadow"] | None,
        typer.Option(metavar="MODE", help="live, replay, fork, eval or shadow."),
    ] = None,
    user: Annotated[str | None, typer.Option(help="Only this user's runs.")] = None,
    search: Annotated[str | None, typer.Option(help="Text in the id or the input.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List runs, the newest first."""
    from kingpost.control.story import facts_of

    found = await store.runs.list(
        status=status, team=team, mode=mode, user=user, containing=search, limit=limit + 1
    )
    if as_json:
        print_json([facts_of(run) for run in found[:limit]])
    elif not found:
        say("No runs.")
    else:
        rows = (
            [r.id, r.team, r.mode, r.status, when(r.created), gist(r.input)] for r in found[:limit]
        )
        print_table(["RUN", "TEAM", "MODE", "STATUS", "STARTED", "INPUT"], rows)
    if found[limit:]:
        say(f"These are the newest {limit:,}. A higher --limit lists more.", stderr=True)


def gist(input: Any) -> str:
    """The start of a run's input, masked."""
    text = input.get("text", input) if isinstance(input, dict) else input
    # Long text is cut first, well past what is shown, so that nothing shown is half masked.
    return one_line(masked(text[: 20 * _WIDTH] if isinstance(text, str) else text), _WIDTH)


@app.command()
@takes_store()
async def show(store: "Store", id: RunId, full: Full = False, as_json: AsJson = False) -> None:
    """Tell a run's story: who did what, why, and at what cost."""
    from kingpost.control.story import story

    told = await story(store, id)
    if as_json:
        return print_json(told)
    from kingpost.cli.tree import StoryTree

    console().print(StoryTree(full).of(told))


@app.command()
@takes_store()
async def history(store: "Store", id: RunId, full: Full = False, as_json: AsJson = False) -> None:
    """List a run's checkpoints, with what changed at each."""
    from kingpost.control import replaying

    found = await replaying.history(store, id)
    if as_json:
        return print_json(
            [
                {"id": c.id, "time": c.time, "at": c.at}
                | {"state": masked(c.state), "changed": masked(c.changed)}
                for c in found
            ]
        )
    if not found:
        say("The run has no checkpoints.")
    for checkpoint in found:
        changed = {
            k: v for k, v in masked(checkpoint.changed).items() if v not in (None, "", {}, [])
        }
        moment = when(datetime.fromisoformat(checkpoint.time).timestamp())
        say((checkpoint.id, "bold"), (f"  {moment}{'' if changed else '  no change'}", "dim"))
        for name, value in changed.items():
            say((f"  {name}: ", "dim"), one_line(value, None if full else _WIDTH))


@app.command()
@takes_store()
async def cancel(store: "Store", id: RunId, by: By = None, as_json: AsJson = False) -> None:
    """Stop a run, in whichever process has it. Its writes stand."""
    from kingpost.control import stopping
    from kingpost.core.run import show_call

    run = await stopping.cancel(store, id, by or login_name())
    if as_json:
        return print_json(run)
    say(f"Run {run.id}: ", coloured(run.status), f". {one_line(masked(run.reason))}")
    for effect in run.effects:
        if not effect.undone:
            say("  It made ", one_line(show_call(effect.tool, masked(effect.args)), _WIDTH))
