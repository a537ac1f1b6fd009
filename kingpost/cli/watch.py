"""`kingpost stats`, `alerts` and `prune`: looking after a database that is in use."""

import re
import time
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kingpost.cli.option_groups import OnlyTeam, OnlyVersion, TeamArgs, takes_store, takes_team
from kingpost.cli.options import AsJson, blaming, pairs, print_json
from kingpost.cli.terminal import print_section, print_table, say
from kingpost.core.errors import KingpostError
from kingpost.reports.wording import price

if TYPE_CHECKING:
    from kingpost.evals.watching.rules import Reading, Rule
    from kingpost.evals.watching.stats import Line, RunsLine
    from kingpost.store.store import Store
    from kingpost.team import Team

app = typer.Typer()

_STATUSES = ("done", "partial", "waiting", "sleeping", "failed", "escalated", "cancelled")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


@app.command()
@takes_store()
async def stats(
    store: "Store",
    since: Annotated[str | None, typer.Option(help="Such as 12h, 7d or 2026-03-01.")] = None,
    per: Annotated[Literal["hour", "day", "week"], typer.Option(help="The period.")] = "day",
    team: OnlyTeam = None,
    version: OnlyVersion = None,
    json: AsJson = False,
) -> None:
    """Show real runs by version, period, worker and tool, and their business outcomes."""
    from kingpost.evals.reporting import outcomes_table
    from kingpost.evals.watching.stats import stats as count

    start = None if since is None else _moment(since)
    found = await count(store, team=team, version=version, since=start, per=per)
    if json:
        return print_json(found)
    if not found.total.count:
        return say("No real run matches.")
    _runs("Version", [*found.versions, *([found.total] if len(found.versions) > 1 else [])])
    _runs(per.capitalize(), found.periods)
    spent = [
        [*_work(line), f"{line.tokens:,}", price(line.cost, line.unpriced)]
        for line in found.workers
    ]
    print_section(["Worker", "Attempts", "Failed", "p50", "p95", "Tokens", "Cost"], spent)
    print_section(["Tool", "Calls", "Failed", "p50", "p95"], [_work(line) for line in found.tools])
    print_section(*outcomes_table(found.outcomes))


@app.command()
@takes_team(without=["temporal"])
def alerts(
    team_args: TeamArgs,
    rule: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC=LIMIT", help="Such as escalation=0.1, or tokens=2x."),
    ] = None,
) -> None:
    """Check the alert rules, and call the team's hook for any that has newly tripped.

    It exits 1 while one is firing.
    """
    from kingpost.evals.watching import Watch

    given = [_rule(*pair) for text in rule or () for pair in pairs([text], "--rule").items()]

    async def work(opened: "Team") -> list["Reading"]:
        watches = [each for each in opened.store.listeners if isinstance(each, Watch)]
        watches = watches or [Watch(opened)]
        if given:
            watches = [Watch(opened, given, on_alert=watches[0].on_alert)]
        with blaming(team_args.name):
            return [reading for watching in watches for reading in await watching.check()]

    readings = team_args.do(work, prepared=False)
    if team_args.as_json:
        print_json(readings)
    else:
        print_table(["Rule", "State", "Reading"], [[r.rule, r.state, r.message] for r in readings])
    raise typer.Exit(1 if any(reading.state == "firing" for reading in readings) else 0)


@app.command()
@takes_store()
async def prune(
    store: "Store",
    days: Annotated[float, typer.Option(help="Keep the runs that ended this recently.")] = 30,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count.")] = False,
    team: OnlyTeam = None,
    json: AsJson = False,
) -> None:
    """Erase the content of old finished runs and expired memories, and shrink the file."""
    from kingpost.control import erasing
    from kingpost.memory import Memory

    done = await erasing.prune(store, Memory(store.database), team, days, dry_run)
    if json:
        return print_json(done)
    if dry_run:
        say(f"Runs that would be pruned: {done.runs:,}.")
    else:
        say(f"Runs pruned: {done.runs:,}. Expired memories deleted: {done.memories:,}.")
    if done.size_before and done.size_after and not dry_run:
        say(f"The file went from {done.size_before / 1e6:,.1f} to {done.size_after / 1e6:,.1f} MB.")
    if done.in_doubt:
        kept = ", ".join(done.in_doubt[:10])
        say((f"Kept for a write in doubt ({len(done.in_doubt):,}): {kept}.", "yellow"))


def _moment(text: str) -> float:
    if ago := re.fullmatch(r"(\d{1,6}(?:\.\d+)?)([mhdw])", text):
        return time.time() - float(ago[1]) * _SECONDS[ago[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise KingpostError(
            f'--since takes 30m, 12h, 7d, 2w or a date such as 2026-03-01, not "{text[:80]}".'
        ) from None


def _rule(metric: str, text: str) -> "Rule":
    from kingpost.evals.gates import number
    from kingpost.evals.watching import Rule

    if (given := number(text.removesuffix("x"))) is None:
        raise KingpostError(
            f'A rule\'s limit is 0.1 or 10%, or a factor such as 2x, not "{text[:80]}".'
        )
    return Rule(metric, times=given) if text.endswith("x") else Rule(metric, limit=given)


def _runs(title: str, lines: Sequence["RunsLine"]) -> None:
    def row(line: "RunsLine") -> list[str]:
        counts = {**line.endings, "escalated": line.escalations}
        shares = [_share(counts.get(status, 0), line.count) for status in _STATUSES]
        spent = [f"{line.tokens / line.count:,.0f}", price(line.cost, line.unpriced)]
        tools = _share(line.tool_failures, line.tool_calls)
        return [line.name, f"{line.count:,}", *shares, tools, *_times(line), *spent]

    shares = [*map(str.capitalize, _STATUSES), "Tools failed"]
    print_section([title, "Runs", *shares, "p50", "p95", "Tokens/run", "Cost"], [*map(row, lines)])


def _work(line: "Line") -> list[str]:
    return [line.name, f"{line.count:,}", _share(line.failures, line.count), *_times(line)]


def _times(line: "Line") -> list[str]:
    return ["-" if seconds is None else f"{seconds:,.3f} s" for seconds in (line.p50, line.p95)]


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"
