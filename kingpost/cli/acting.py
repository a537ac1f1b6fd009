"""What the commands that act on a stored run share."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from kingpost.cli.options import blaming, open_team, require_database, team_options, with_team
from kingpost.cli.outcomes import tell_outcome
from kingpost.core.errors import Halted

if TYPE_CHECKING:
    from kingpost.core.run import Run
    from kingpost.team import Team

T = TypeVar("T")


@dataclass(frozen=True)
class Acting:
    """A team as the command line named it."""

    name: str
    settings: list[str] | None
    db: str | None
    temporal: str | None = None

    def do(self, work: Callable[["Team"], Awaitable[T]], *, prepared: bool = True) -> T:
        """Run `work` on the team's existing database. A team that cannot start decides nothing."""

        async def ready(team: "Team") -> T:
            require_database(team.store)
            if prepared:
                with blaming(self.name):
                    await team.engine.ready()
            return await work(team)

        with redirect_stdout(sys.stderr):
            return with_team(open_team(self.name, self.settings, self.db, self.temporal), ready)

    def on_run(self, work: Callable[["Team"], Awaitable["Run"]], as_json: bool) -> "Run":
        """`do`, and tell how the run stands."""
        try:
            run = self.do(work)
        except Halted as error:
            # A decision or a retry that was stored cannot be given twice.
            raise Halted(
                f"{error} `kingpost recover` resumes the run; if that finds none, give the same "
                "command again."
            ) from None
        self.tell(run, as_json)
        return run

    def tell(self, run: "Run", as_json: bool) -> None:
        tell_outcome(run, self.name, team_options(self.settings, self.db, self.temporal), as_json)
