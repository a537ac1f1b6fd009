"""How a command tells of a run that has come to rest, and of a request to a person."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from kingpost.cli.terminal import coloured, command, masked, one_line, print_output, say, when
from kingpost.reports.wording import duration, spent

if TYPE_CHECKING:
    from kingpost.core.run import Approval, Run

_WAYS = {
    "question": [["answer", "YOUR ANSWER"], ["reject"]],
    "doubt": [["answer", "yes"], ["answer", "no"]],
}


def tell_request(request: "Approval", *, stderr: bool = True) -> None:
    """The exact request, neither masked nor cut, since a person decides on what they see."""
    say((one_line(request.summary), "bold"), stderr=stderr)
    if request.reason and request.kind != "question":
        say("  ", one_line(request.reason), stderr=stderr)
    if request.signatures:
        say("  ", one_line(request.signatures), stderr=stderr)
    for said in request.messages:
        say("  ", ("The user has since said: ", "yellow"), one_line(said), stderr=stderr)
    about = f"  approval {request.id}, run {request.run}, step {request.step}"
    if request.deadline:
        left = duration(max(request.deadline - time.time(), 0))
        about += f", {left} left (until {when(request.deadline)})"
    say((one_line(about), "dim"), stderr=stderr)


def tell_outcome(run: "Run", team: str, options: Sequence[str]) -> None:
    """The output on stdout and the rest on stderr. `team` and `options` go into the commands that
    it suggests."""
    reason = "" if run.approvals else one_line(masked(run.reason))
    used = run.usage
    cost = f" ({spent(used.tokens, used.cost, used.unpriced)})" if used.tokens else ""
    say(f"Run {run.id}: ", coloured(run.status), f"{cost}. {reason}".rstrip(), stderr=True)
    for request in run.approvals:
        tell_request(request)
        seen = ["--revision", str(request.revision)] if request.revision else []
        for verb, *value in _WAYS.get(request.kind, [["approve", *seen], ["reject"]]):
            say("  ", command(verb, team, request.id, *value, *options), stderr=True)
    for name in sorted({wait.signal for wait in run.waits if wait.signal})[:5]:
        say("  ", command("signal", team, run.id, name, "VALUE", *options), stderr=True)
    if run.wake is not None and "--temporal" not in options:
        wakers = f"`{command('serve', team, *options)}` wakes it on time, or `recover` after that."
        say((wakers, "dim"), stderr=True)
    if run.status in ("failed", "escalated"):
        db = options[options.index("--db") :][:2] if "--db" in options else []
        story = command("show", run.id, "--full", *db)
        say((f"`{story}` has each call and traceback.", "dim"), stderr=True)
    if run.output is not None:
        print_output(run.output)


def exit_unless_sound(run: "Run") -> None:
    if run.status in ("failed", "cancelled"):
        raise typer.Exit(1)
