"""`kingpost evals`: compare stored results, and add what people know to them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.evals import output
from kingpost.cli.evals.output import Concurrency, JudgeName, ReportPath, Seed
from kingpost.cli.option_groups import OnlyTeam, TeamArgs, group, takes_store, takes_team
from kingpost.cli.options import AsJson, RunId, print_json, text_or_json, whoever
from kingpost.cli.terminal import masked, one_line, print_table, progress, say, when
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.evals import Comparison, Evaluation
    from kingpost.store.store import Store
    from kingpost.team import Team

app = group("evals", "List, compare and grade evaluations.")

_NAME = "An evaluation's id, or a version for its latest."
Name = Annotated[str | None, typer.Argument(help=f"{_NAME} By default, the newest.")]


@app.command("list")
@takes_store()
async def list_(
    store: "Store",
    team: OnlyTeam = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000)] = 50,
    json: AsJson = False,
) -> None:
    """List evaluations, newest first."""
    from kingpost.store.evals import Evals

    rows = await Evals(store.database).list(team=team, limit=limit)
    if json:
        return print_json(rows)
    lines = []
    for row in rows:
        success, verdict = row.summary["metrics"].get("success"), row.summary["passed"]
        score = f"{success['hits']:,g} of {success['n']:,}" if success else ""
        gates = ("passed" if verdict else "failed") if row.summary["gates"] else ""
        lines.append([row.id, when(row.created), row.team, row.version, row.suite, score, gates])
    print_table(["Id", "When", "Team", "Version", "Suite", "Success", "Gates"], lines)


@app.command()
@takes_store()
async def show(
    store: "Store", name: Name = None, report: ReportPath = None, json: AsJson = False
) -> None:
    """Show an evaluation, with the grades and outcomes that were given since."""
    output.evaluation(await _load(store, name), report, json)


@app.command()
@takes_store()
async def compare(
    store: "Store",
    baseline: Annotated[
        str | None, typer.Argument(help=f"{_NAME} By default, the one before.")
    ] = None,
    candidate: Name = None,
    report: ReportPath = None,
    json: AsJson = False,
) -> None:
    """Compare two evaluations case by case. It exits 1 if the candidate is worse in any way."""
    from kingpost.evals import load_evaluation, record_comparison
    from kingpost.store.evals import Evals

    new = await _load(store, candidate)
    latest = await Evals(store.database).list(team=new.team, suite=new.suite, limit=2)
    if baseline is None and len(latest) < 2:
        raise KingpostError(f'"{new.suite}" was evaluated only once. Run it again first.')
    old = await load_evaluation(store, baseline or latest[1].id, new.suite)
    sound = output.comparison(old, new, await record_comparison(store, old, new), report, json)
    raise typer.Exit(0 if sound else 1)


@app.command()
@takes_team(without=["temporal"])
def rerun(
    team_args: TeamArgs,
    last: Annotated[int, typer.Option(help="How many finished runs.")] = 100,
    judge: JudgeName = None,
    rubric: Annotated[str | None, typer.Option(help="What the judge looks for.")] = None,
    concurrency: Concurrency = 8,
    report: ReportPath = None,
) -> None:
    """Compare today's team with its past real runs, on their inputs, with no real write."""
    from kingpost import evals

    if bool(judge) != bool(rubric):
        raise KingpostError("Give --judge and --rubric together.")
    grader = evals.Judge(rubric, judge) if judge and rubric else None

    async def work(opened: "Team") -> tuple["Evaluation", "Evaluation", "Comparison"]:
        with progress("runs") as show:
            old, new = await evals.rerun(
                opened, last=last, judge=grader, concurrency=concurrency, progress=show
            )
        return old, new, await evals.record_comparison(opened.store, old, new)

    sound = output.comparison(*team_args.do(work), report, team_args.as_json)
    raise typer.Exit(0 if sound else 1)


@app.command()
@takes_store()
async def case(
    store: "Store",
    run: RunId,
    file: Annotated[Path, typer.Argument(help="A .yaml or .jsonl suite, which may be new.")],
    unmasked: Annotated[
        bool, typer.Option("--unmasked", help="Keep email addresses, phone and card numbers.")
    ] = False,
) -> None:
    """Turn a stored run into a case that expects what the run did."""
    from kingpost.evals import add_case, case_from_run

    whole = await case_from_run(store, run, masked=False)
    kept = whole if unmasked else {**masked(whole), "id": run}
    add_case(file, kept)
    say(f'Added the case "{run}" to {file}. Where the run was wrong, correct its "expect".')
    if "note" in kept:
        say(one_line(kept["note"]))
    if kept != whole:
        say("Personal details were masked. If the case depends on them, put in made-up ones.")


@app.command()
@takes_store()
async def export(
    store: "Store",
    file: Annotated[Path, typer.Argument(help="A new .csv, .xlsx or .jsonl file.")],
    name: Name = None,
    sample: Annotated[int, typer.Option(help="How many beside the disputed cases.")] = 20,
    seed: Seed = 0,
) -> None:
    """Export disputed and sampled cases, masked, for a person to grade."""
    from kingpost.evals import export_runs, to_grade

    rows = await export_runs(store, to_grade(await _load(store, name), sample, seed), file)
    say(f"Rows in {file}: {rows:,}. Grade each as right, partly useful or wrong, then import it.")


@app.command("import")
@takes_store()
async def import_(
    store: "Store",
    file: Annotated[Path, typer.Argument(help="An exported file, with its grades filled in.")],
    by: Annotated[str | None, typer.Option(help="Who graded. By default, your login name.")] = None,
) -> None:
    """Store a person's grades. They show as the metric "graded"."""
    from kingpost.evals import import_grades

    say(f"Grades stored: {await import_grades(store, file, whoever(by)):,}.")


@app.command(context_settings={"ignore_unknown_options": True})  # so that -5 is a value
@takes_store()
async def outcome(
    store: "Store",
    run: RunId,
    name: Annotated[str, typer.Argument(help="Such as reopened, or csat.")],
    value: Annotated[str, typer.Argument(help="A number, true or false.")] = "true",
) -> None:
    """Report a business outcome against a run."""
    from kingpost.evals import report_outcome

    await report_outcome(store, run, name, text_or_json(value.lower()))
    say(f'Stored outcome:{name} for run "{run}".')


async def _load(store: "Store", name: str | None) -> "Evaluation":
    from kingpost.evals import load_evaluation
    from kingpost.store.evals import Evals

    if not (newest := await Evals(store.database).list(limit=1)):
        raise KingpostError("There is no evaluation yet. Run `kingpost eval TEAM SUITE`.")
    return await load_evaluation(store, name or newest[0].id)
