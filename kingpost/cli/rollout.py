"""`kingpost rollout`: see how a candidate is doing, and decide what it may take."""

from typing import TYPE_CHECKING, Annotated

import typer

from kingpost.cli.option_groups import OnlyTeam, TeamArgs, group, takes_store, takes_team
from kingpost.cli.options import AsJson, By, print_json, whoever
from kingpost.cli.terminal import print_section, print_table, say, when
from kingpost.core.errors import KingpostError

if TYPE_CHECKING:
    from kingpost.store.rollouts import RolloutState, Stage
    from kingpost.store.store import Store
    from kingpost.team import Team

app = group("rollout", "Review, promote and roll back a candidate version.")

Candidate = Annotated[str | None, typer.Option(help="Its version. By default, the latest.")]

_ADVICE = {
    "wait": "wait for more runs",
    "inspect": "look at the differences before going on",
    "canary": "try it as a canary",
    "promote": "promote it",
    "roll_back": "roll it back",
    "keep": "nothing to do",
}


@app.command()
@takes_store()
async def status(
    store: "Store",
    last: Annotated[int, typer.Option(min=1, help="How many runs of each version.")] = 2000,
    team: OnlyTeam = None,
    candidate: Candidate = None,
    json: AsJson = False,
) -> None:
    """Compare the candidate with the current version, and recommend."""
    from kingpost.evals.reporting import differences_table
    from kingpost.evals.watching.review import review
    from kingpost.store.rollouts import Rollouts

    found = await review(store, await Rollouts(store.database).get(team, candidate), last)
    if json:
        return print_json(found.to_json())
    say((_standing(found.state), "bold"))
    say(f"Compared as a {found.basis}: {found.runs[0]:,} current runs, {found.runs[1]:,} new.\n")
    if found.comparison:
        print_section(*differences_table(found.comparison))
    print_section(["Real run", "Its shadow, with other writes"], found.other_writes[:10])
    say((f"Advice: {_ADVICE[found.advice]}. ", "bold"), found.reason)


@app.command()
@takes_store()
async def history(store: "Store", team: OnlyTeam = None, json: AsJson = False) -> None:
    """List every change of stage, and who made it."""
    from kingpost.store.rollouts import Rollouts

    states = await Rollouts(store.database).list(team)
    if json:
        return print_json(states)
    rows = [
        [when(c.at), state.team, state.candidate, c.stage, f"{c.share * 100:g}%", c.by, c.note]
        for state in states
        for c in reversed(state.changes)
    ]
    print_table(["When", "Team", "Candidate", "Stage", "Share", "By", "Note"], rows)


def _add_move(name: str, stage: "Stage", about: str) -> None:
    shared = stage in ("shadow", "canary")
    given_as = (
        typer.Argument(help="Of users, such as 20%.") if shared else typer.Option(hidden=True)
    )

    @app.command(name, help=about)
    @takes_store()
    async def move(
        store: "Store",
        share: Annotated[str | None, given_as] = None,
        by: By = None,
        note: Annotated[str, typer.Option(help="Why, for the record.")] = "",
        team: OnlyTeam = None,
        candidate: Candidate = None,
    ) -> None:
        from kingpost.store.rollouts import Rollouts

        stored = Rollouts(store.database)
        state = await stored.get(team, candidate)
        say(_standing(await stored.move(state, stage, whoever(by), _share(share), note)))


_add_move("shadow", "shadow", "Have the candidate play real runs again, with no real write.")
_add_move("canary", "canary", "Have the candidate really serve a share of users, by default 5%.")
_add_move("promote", "promoted", "Give the candidate every new run.")
_add_move("rollback", "rolled_back", "Give the current version every new run, in every process.")


@app.command()
@takes_team(without=["temporal", "as_json"])
def catch_up(
    team_args: TeamArgs,
    last: Annotated[int, typer.Option(min=1, help="How many real runs to look at.")] = 1000,
) -> None:
    """Shadow the finished real runs that have no shadow yet."""
    from kingpost.evals.rollout import Rollout

    async def work(opened: "Team") -> int:
        if not isinstance(opened, Rollout):
            raise KingpostError(f"{team_args.name} must define team = Rollout(current, candidate).")
        return await opened.catch_up(last)

    say(f"Runs shadowed: {team_args.do(work, prepared=False):,}.")


def _share(text: str | None) -> float | None:
    if text is None:
        return None
    from kingpost.evals.gates import number

    if (share := number(text)) is None:
        raise KingpostError(f'A share is written as 5% or 0.05, not "{text[:80]}".')
    return share


def _standing(state: "RolloutState") -> str:
    new, old, share = state.candidate, state.baseline, f"{state.share * 100:g}%"
    return (
        f"{state.team}: "
        + {
            "shadow": f"{new} shadows {share} of the users of {old}.",
            "canary": f"{new} serves {share} of users, and {old} the rest.",
            "promoted": f"{new} takes every new run. {old} finishes those that it began.",
            "rolled_back": f"{old} takes every new run. {new} finishes those that it began.",
        }[state.stage]
    )
