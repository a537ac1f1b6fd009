"""What the commands that open a team share."""

import inspect
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from kingpost.cli import options
from kingpost.cli.outcomes import tell_outcome
from kingpost.core.errors import Halted

if TYPE_CHECKING:
    from kingpost.core.run import Run
    from kingpost.team import Team

T = TypeVar("T")


@dataclass(frozen=True)
class Acting:
    """A team as the command line named it."""

    name: options.TeamName
    settings: options.Settings = None
    db: options.Db = None
    temporal: options.Temporal = None
    as_json: options.AsJson = False

    def open(self, runs: bool = True) -> "Team":
        return options.open_team(self.name, self.settings, self.db, self.temporal, runs)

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

        with redirect_stdout(sys.stderr):
            return options.with_team(self.open(runs=prepared), ready)

    def on_run(self, work: Callable[["Team"], Awaitable["Run"]]) -> "Run":
        """`do`, and tell how the run stands."""
        try:
            run = self.do(work)
        except Halted as error:
            # A decision or a retry that was stored cannot be given twice.
            raise Halted(
                f"{error} `kingpost recover` resumes the run; if that finds none, give the same "
                "command again."
            ) from None
        self.tell(run)
        return run

    def tell(self, run: "Run") -> None:
        if self.as_json:
            return options.print_json(run)
        tell_outcome(run, self.name, options.team_options(self.settings, self.db, self.temporal))


def with_team_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command TEAM, --set, --db, --temporal and --json, which reach it as its first
    parameter, an `Acting`. Typer itself has no way to share a group of options."""
    shared = inspect.signature(Acting).parameters
    _, *own = inspect.signature(command).parameters.values()
    team, *rest = shared.values()

    @wraps(command)
    def spread(**given: Any) -> None:
        command(Acting(**{name: given.pop(name) for name in shared}), **given)

    spread.__signature__ = inspect.Signature([team, *own, *rest])  # type: ignore[attr-defined]
    return spread
