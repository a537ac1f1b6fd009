"""`kingpost audit`: score a random sample of real runs blind, to check the suite's score."""

from pathlib import Path
from typing import Annotated

import typer

from kingpost.cli.options import AsJson, Db, print_json, with_store
from kingpost.cli.terminal import print_table, say
from kingpost.cli.watch import OnlyTeam, OnlyVersion

app = typer.Typer(help="Score real runs blind, beside the suite's score.", no_args_is_help=True)

Size = Annotated[int, typer.Option(help="How many runs to draw.")]


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new .csv, .xlsx or .jsonl file.")],
    size: Size = 50,
    team: OnlyTeam = None,
    version: OnlyVersion = None,
    db: Db = None,
) -> None:
    """Draw real runs at random, for a person to grade."""
    from kingpost.evals.watching import export_sample

    rows = with_store(db, lambda store: export_sample(store, file, size, team, version))
    say(f"Rows in {file}: {rows:,}. Grade them, then store them with `kingpost evals import`.")


@app.command()
def judge(
    model: Annotated[str, typer.Argument(help="The model that grades.")],
    rubric: Annotated[str, typer.Option(help="What makes an answer right.")],
    size: Size = 50,
    team: OnlyTeam = None,
    version: OnlyVersion = None,
    db: Db = None,
) -> None:
    """Draw real runs at random, and have a model grade them."""
    from kingpost.evals import Judge
    from kingpost.evals.watching import judge_sample

    graded = with_store(db, lambda s: judge_sample(s, Judge(rubric, model), size, team, version))
    say(f"Runs graded: {graded:,}. `kingpost audit show` sets them beside the suite.")


@app.command()
def show(
    suite: Annotated[str | None, typer.Option(help="By default, the last evaluated.")] = None,
    team: OnlyTeam = None,
    version: OnlyVersion = None,
    db: Db = None,
    json: AsJson = False,
) -> None:
    """Set the sample's score beside the suite's. It exits 1 if the suite is overfitted."""
    from kingpost.evals.watching import audit

    found = with_store(db, lambda store: audit(store, team, version, suite))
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
