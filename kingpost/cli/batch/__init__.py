"""`kingpost batch`: every row of a file, resumably."""

import re
import shutil
import sys
import time
from contextlib import closing, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.option_groups import TeamArgs, takes_team
from kingpost.cli.options import Encoding, pairs, print_json, team_options, with_team
from kingpost.cli.terminal import command, complain, say
from kingpost.core.errors import Halted, KingpostError

if TYPE_CHECKING:
    from kingpost.cli.batch.intake import Intake
    from kingpost.team import Team

app = typer.Typer()


@app.command()
@takes_team()
def batch(
    team_args: TeamArgs,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx, JSON or JSON Lines.")
    ],
    out: Annotated[Path, typer.Option(help="The results: .jsonl, .json, .csv, .tsv or .xlsx.")],
    report: Annotated[Path | None, typer.Option(help="Write the summary as an .html page.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=HEADER", help="Say which column is which, as in text=Body."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    encoding: Encoding = None,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Run finished rows again, except those that wrote.")
    ] = False,
    retry: Annotated[
        bool, typer.Option("--retry", help="Do what is missing from failed and escalated rows.")
    ] = False,
    concurrency: Annotated[int, typer.Option(min=1, max=10_000, help="Rows at once.")] = 256,
) -> None:
    """Run every row of a file. The same command again resumes."""
    from tempfile import TemporaryFile

    from kingpost.core.jsonish import loads
    from kingpost.files import write_rows

    started = time.monotonic()
    _check_targets(out, report, [file, *map(Path, pairs(team_args.settings).values())])
    with TemporaryFile() as lines:
        with redirect_stdout(sys.stderr):
            team = team_args.open()
            # Opening a team has imported what these need, out of the cycle collector's sight.
            from kingpost.cli.batch.running import Batch
            from kingpost.cli.batch.summary import tell
            from kingpost.cli.batch.watching import see_through

            with closing(_read(team, file, pairs(column, "--column"), sheet, encoding)) as intake:
                work = Batch(
                    team,
                    intake,
                    _setup(team_args.name, team_args.settings),
                    concurrency,
                    afresh,
                    retry,
                )
                counted = with_team(team, lambda _: see_through(work, lines))
        if counted.rows < intake.count:
            complain(
                f"Stopped after {counted.rows:,} of {intake.count:,} rows, and {out} is not "
                "written yet. The same command again resumes."
            )
            raise typer.Exit(130)
        summary = counted.as_json(time.monotonic() - started)
        _keep_earlier(out.expanduser(), summary["notes"]["pruned"])
        lines.seek(0)
        write_rows(out, map(loads, lines))
    if report:
        from kingpost.cli.batch.report import write_batch_report

        write_batch_report(report, summary, team, file)
    if team_args.as_json:
        return print_json(summary)
    tell(summary)
    if "waiting" in summary["status"]:
        database = team.store.database
        own = team_args.db or (
            None if database.location == "kingpost.db" else database.backend.name
        )
        listing = command("approvals", *team_options(None, own, None))
        say(f"See what waits with `{listing}`. Once it is decided, run this command again.")
    say(f"Results: {out}" + (f"  Report: {report}" if report else ""))


def _keep_earlier(out: Path, pruned: int) -> None:
    """Once runs are pruned, the file that is about to be replaced has their only outputs."""
    kept = out.with_stem(f"{out.stem}.before-{pruned}-pruned")
    if pruned and out.is_file() and not kept.exists():
        shutil.copy(out, kept)
        say(f"The pruned rows have no output now, so the earlier file is kept: {kept}", stderr=True)


def _check_targets(out: Path, report: Path | None, inputs: list[Path]) -> None:
    """Refuse now what could not be written at the end, or would replace an input."""
    from kingpost.files import check_writable

    targets = {"--out": check_writable(out)}
    if report:
        from kingpost.reports import check_report

        targets["--report"] = check_report(report)
    for option, target in targets.items():
        for source in inputs:
            with suppress(OSError, RuntimeError):  # most settings name no file
                if target.resolve().samefile(source.expanduser()):
                    raise KingpostError(f"{option} {target} is an input file. Name another.")


def _read(
    team: "Team", file: Path, rename: dict[str, str], sheet: str | None, encoding: str | None
) -> "Intake":
    import sqlite3

    from kingpost.cli.batch.intake import Intake
    from kingpost.files import USUAL_NAMES, read_rows

    columns = {**team.columns, "id": (*USUAL_NAMES["id"], *team.columns.get("id", ()))}
    rows = read_rows(
        file, columns=columns, required=team.required, rename=rename, sheet=sheet, encoding=encoding
    )
    try:
        intake = Intake(team.name, rows)
    except sqlite3.OperationalError as error:
        raise Halted(f"The rows cannot be kept in the temporary folder: {error}.") from None
    except KingpostError as error:
        raise KingpostError(re.sub(r"\((\w+=[^()]+)\)", r"(--column \1)", str(error))) from None
    if not intake.count:
        raise KingpostError(f"{file} has no rows below its header. Export it again.")
    return intake


def _setup(name: str, settings: list[str] | None) -> str:
    from kingpost.core.jsonish import digest
    from kingpost.teams.loading import team_file

    return digest(team_file(name).read_bytes().hex(), ascii(sorted(pairs(settings).items())))[:12]
