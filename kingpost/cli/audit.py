"""`kingpost audit`: score a random sample of real runs blind, to check the suite's score."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.option_groups import OnlyTeam, OnlyVersion, group, takes_store
from kingpost.cli.options import AsJson, print_json
from kingpost.cli.terminal import print_table, say

if TYPE_CHECKING:
    from kingpost.store.store import Store

app = group("audit", "Score real runs blind, beside the suite's score.")

Size = Annotated[int, typer.Option(help="How many runs to draw.")]


@app.command()
@takes_store()
async def export(
    store: "Store",
    file: Annotated[Path, typer.Argument(help="A new .csv, .xlsx or .jsonl file.")],
    size: Size = 50,
    team: OnlyTeam = None,
    version: OnlyVersion = None,
) -> None:
    """Draw real runs at random, for a person to grade."""
    from kingpost.evals.watching import export_sample

    rows = await export_sample(store, file, size, team, version)
    say(f"Rows in {file}: {rows:,}. Grade them, then store them with `kingpost evals import`.")


@app.command()
@takes_store()
async def judge(
    store: "Store",
    model: Annotated[str, typer.Argument(help="The model that grades.")],
    rubric: Annotated[str, typer.Option(help="What makes an answer right.")],
    size: Size = 50,
    team: OnlyTeam = None,
    version: OnlyVersion = None,
) -> None:
    """Draw real runs at random, and have a model grade them."""
    from kingpost.evals import Judge
    from kingpost.evals.watching import judge_sample

    graded = await judge_sample(store, Judge(rubric, model), size, team, version)
    say(f"Runs graded: {graded:,}. `kingpost audit show` sets them beside the suite.")


@app.command()
@takes_store()
async def show(
    store: "Store",
    suite: Annotated[str | None, typer.Option(help="By default, the last evaluated.")] = None,
    team: OnlyTeam = None,
    version: OnlyVersion = None,
    json: AsJson = False,
) -> None:
    """Set the sample's score beside the suite's. It exits 1 if the suite is overfitted."""
    from kingpost.evals.watching import audit

    found = await audit(store, team, version, suite)
    if json:
        print_json(found)
    else:
        scores = {f"Suite {found.suite}": found.on_suite, "Live sample": found.live}
        rows = [
            [name, f"{score.value:.1%}", f"{score.low:.1%} to {score.high:.1%}", f"{score.n:,}"]
            for name, score in scores.items()
            if score
        ]
        print_table([found.version, "Right", "95% interval", "Count"], rows)
        say((f"Verdict: {found.verdict}. ", "bold"), found.reason)
    raise typer.Exit(1 if found.verdict == "overfitted" else 0)
