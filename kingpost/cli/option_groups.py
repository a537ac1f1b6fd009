"""Options that many commands share. Typer has no way to share a group of them, so the decorators
here add a group to a command's signature."""

import inspect
import sys
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kingpost.cli import options
from kingpost.cli.outcomes import tell_outcome
from kingpost.cli.terminal import complain
from kingpost.core.errors import Halted, NotFound

if TYPE_CHECKING:
    from kingpost.core.run import Run
    from kingpost.team import Team

T = TypeVar("T")
Command = Callable[..., Any]

OnlyTeam = Annotated[str | None, typer.Option("--team", help="Only the team with this name.")]
OnlyVersion = Annotated[str | None, typer.Option("--version", help="Only this version of it.")]
Limit = Annotated[int, typer.Option(min=1, max=1_000_000, help="The most to list.")]


@dataclass(frozen=True)
class TeamArgs:
    """A team as the command line named it."""

    name: options.TeamName
    settings: options.Settings = None
    db: options.Db = None
    temporal: options.Temporal = None
    as_json: options.AsJson = False

    def open(self, runs: bool = True) -> "Team":
        """A team that `runs` nothing is spared LangGraph."""
        from kingpost.teams.loading import load_team, team_file

        given = options.pairs(self.settings)
        team_file(self.name)  # so that a mistyped name is refused before the slow imports
        options.preload("kingpost.team")
        if runs:
            options.preload("kingpost.graphs.team_graph")
        with options.blaming(self.name):
            return load_team(self.name, given, db=self.db, temporal=self.temporal)

    def as_begun(self, id: str) -> "TeamArgs":
        """These arguments, with the settings that a run began with and that they leave out. `id`
        is the run's, or that of a request that it made."""

        async def stored(team: "Team") -> dict[str, str | None]:
            run = id
            with suppress(NotFound):
                run = (await team.store.approvals.get(id)).run
            with suppress(NotFound):
                return dict((await team.store.runs.record(run)).options.get("settings", {}))
            return {}

        had, given = self.do(stored, prepared=False), options.pairs(self.settings)
        more = [f"{k}={v}" for k, v in had.items() if v is not None and k not in given]
        return replace(self, settings=[*more, *(self.settings or ())])

    def do(
        self, work: Callable[["Team"], Awaitable[T]], *, prepared: bool = True, create: bool = False
    ) -> T:
        """Run `work` on the team's database, which has to exist unless told to `create` it. A team
        that cannot start decides nothing."""

        async def ready(team: "Team") -> T:
            if not create:
                options.require_database(team.store)
            if prepared:
                with options.blaming(self.name):
                    await team.services.ready()
            return await work(team)

        with redirect_stdout(sys.stderr):  # what the team's code prints is not its output
            return options.with_team(self.open(runs=prepared), ready)

    def on_run(self, id: str, work: Callable[["Team"], Awaitable["Run"]]) -> "Run":
        """`do` with the settings that the run began with, and tell how it then stands."""
        begun = self.as_begun(id)
        try:
            run = begun.do(work)
        except Halted as error:
            # A decision or a retry that was stored cannot be given twice.
            complain(
                f"{error} `kingpost recover` resumes the run; if that finds none, give the same "
                "command again."
            )
            raise typer.Exit(1) from None
        begun.tell(run)
        return run

    def tell(self, run: "Run") -> None:
        if self.as_json:
            return options.print_json(run)
        tell_outcome(run, self.name, options.team_options(self.settings, self.db, self.temporal))


def group(name: str, about: str) -> typer.Typer:
    return typer.Typer(name=name, help=about, no_args_is_help=True)


def takes_team(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command TEAM, --set, --db, --temporal and --json, less the fields that it is
    `without`. They reach it as its first parameter, a `TeamArgs`."""
    team, *rest = (p for p in _parameters(TeamArgs) if p.name not in without)

    def decorate(command: Command) -> Command:
        def call(**given: Any) -> None:
            command(TeamArgs(**{p.name: given.pop(p.name) for p in (team, *rest)}), **given)

        return _declared(call, command, [team, *_parameters(command)[1:], *rest])

    return decorate


def takes_store(create: bool = False) -> Callable[[Command], Command]:
    """Give an async command --db, and run it with the open `Store` as its first parameter."""

    def decorate(command: Command) -> Command:
        def call(db: options.Db = None, **given: Any) -> None:
            options.with_store(db, lambda store: command(store, **given), create)

        return _declared(call, command, [*_parameters(command)[1:], _parameters(call)[0]])

    return decorate


def _parameters(function: Command) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def _declared(call: Command, command: Command, parameters: Sequence[inspect.Parameter]) -> Command:
    """`call` as Typer should see it: with the command's name and help, and these parameters."""
    call.__name__, call.__doc__ = command.__name__, command.__doc__
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return call
