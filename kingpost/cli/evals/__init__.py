"""`kingpost eval` and `kingpost load`, which run suites, and `kingpost evals` for the results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kingpost.cli.evals import output, stored
from kingpost.cli.evals.output import Concurrency, JudgeName, ReportPath, Seed
from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import pairs
from kingpost.cli.terminal import progress
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.evals import Comparison, Evaluation, Suite, Sweep
    from kingpost.team import Team

app = typer.Typer()
app.add_typer(stored.app)

SuiteName = Annotated[
    str, typer.Argument(metavar="SUITE", help="A file, or a name in the team's evals folder.")
]


@app.command("eval")
@takes_team(without=["temporal"])
def eval_(
    team_args: TeamArgs,
    suite: SuiteName,
    sample: Annotated[int | None, typer.Option(help="Run only this many cases.")] = None,
    seed: Seed = 0,
    gate: Annotated[
        list[str] | None, typer.Option(metavar="METRIC=LIMIT", help="Set a gate; off drops it.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(help="An evaluation or version that it must not be worse than.")
    ] = None,
    prompt: Annotated[
        list[str] | None, typer.Option(metavar="WORKER=FILE", help="Try other instructions.")
    ] = None,
    judge: JudgeName = None,
    concurrency: Concurrency = 8,
    report: ReportPath = None,
) -> None:
    """Score a team on a suite, with no real write. It exits 1 if a gate fails."""
    from kingpost import evals
    from kingpost.files import read_text

    cases, gates = _suite(team_args.name, suite), pairs(gate, "--gate")
    prompts = {worker: read_text(Path(file)) for worker, file in pairs(prompt, "--prompt").items()}

    async def work(opened: "Team") -> "tuple[Evaluation | None, Evaluation, Comparison | None]":
        store, baseline = opened.store, None
        if against is not None:
            baseline = await evals.load_evaluation(store, against, cases.name)
        with progress("cases") as show:
            options: dict[str, Any] = {"gates": gates, "judge": judge, "prompts": prompts}
            options |= {"sample": sample, "seed": seed, "concurrency": concurrency}
            found = await evals.evaluate(opened, cases, progress=show, **options)
        compared = await evals.record_comparison(store, baseline, found) if baseline else None
        return baseline, found, compared

    baseline, found, compared = team_args.do(work, create=True)
    if baseline is None or compared is None:
        output.evaluation(found, report, team_args.as_json)
        raise typer.Exit(0 if found.passed else 1)
    if not team_args.as_json:
        output.evaluation(found, None, False)
    sound = output.comparison(baseline, found, compared, report, team_args.as_json)
    raise typer.Exit(0 if sound and found.passed else 1)


@app.command()
@takes_team(without=["temporal"])
def load(
    team_args: TeamArgs,
    suite: SuiteName,
    concurrency: Annotated[
        str, typer.Option(metavar="N,N,...", help="Runs at once. By default 1,4,16,64,256.")
    ] = "",
    rate: Annotated[str, typer.Option(metavar="N,N,...", help="Arrivals a second.")] = "",
    normal: Annotated[
        float | None, typer.Option(help="Your usual arrivals a second: try 50%, 100% and 150%.")
    ] = None,
    runs: Annotated[int, typer.Option(help="Runs at each setting.")] = 1000,
    p95: Annotated[float | None, typer.Option(help="The latency to keep, in seconds.")] = None,
    seed: Seed = 0,
    report: ReportPath = None,
) -> None:
    """Find the best concurrency or arrival rate, and the bottleneck. It makes no real write."""
    from kingpost.evals import sweep

    cases, clients = _suite(team_args.name, suite), _numbers(concurrency, "--concurrency", int)
    rates = _numbers(rate, "--rate", float)
    rates += [] if normal is None else [normal * share for share in (0.5, 1, 1.5)]

    async def work(opened: "Team") -> "Sweep":
        options: dict[str, Any] = {"concurrency": clients, "rates": rates, "runs": runs}
        return await sweep(opened, cases, target=p95, seed=seed, on_level=output.level, **options)

    output.sweep(found := team_args.do(work, create=True), report, team_args.as_json)
    raise typer.Exit(0 if found.best else 1)


def _suite(team: str, suite: str) -> "Suite":
    from kingpost.evals.cases import find_suite, load_suite
    from kingpost.teams.loading import team_file

    return load_suite(find_suite(suite, team_file(team)))


def _numbers(text: str, option: str, kind: type) -> list[Any]:
    try:
        return [kind(part) for part in text.split(",")] if text else []
    except ValueError:
        raise KingpostError(f'{option} takes numbers such as 1,4,16, not "{text}".') from None
