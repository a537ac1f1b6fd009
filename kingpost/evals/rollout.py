"""`Rollout`: two versions of a team on one database, which can stand wherever a team does."""

from collections.abc import Mapping
from typing import Literal

from kingpost.core.errors import KingpostError
from kingpost.core.task import Task
from kingpost.evals.shadowing import Shadows
from kingpost.evals.watching.review import Review, review
from kingpost.runtime.engine import Engine
from kingpost.runtime.services import Services
from kingpost.store.rollouts import Change, Rollouts, RolloutState, Stage
from kingpost.store.store import Store
from kingpost.team import Team

_CLOSING_PATIENCE = 30.0


class Rollout(Team):
    """The current team and a candidate, on the current team's database and Temporal server.
    `stage` and `share` say how a new pair of versions begins; then only a person changes them."""

    _state: RolloutState | None

    def __init__(
        self,
        current: Team,
        candidate: Team,
        *,
        stage: Literal["shadow", "canary"] = "shadow",
        share: float | None = None,
        max_shadows: int = 16,
    ) -> None:
        _check(current, candidate)
        if stage not in ("shadow", "canary"):
            raise KingpostError(
                f'A rollout begins as "shadow" or "canary", not {stage!r}. A person promotes it.'
            )
        if max_shadows < 1:
            raise KingpostError(f"max_shadows is 1 or more, not {max_shadows}.")
        self.current, self.candidate, self._first = current, candidate, Change.to(stage, share)
        self._shadows = Shadows(candidate, self.state, max_shadows)
        # All that is not routed, such as the columns of a batch, is the current team's.
        vars(self).update(vars(current))
        self.store.listeners.append(self._shadows)
        self._assemble(self.store)

    @property
    def versions(self) -> Mapping[str, Team]:
        return {team.version: team for team in self._teams}

    async def state(self) -> RolloutState:
        """The stage as it is stored now."""
        stored = Rollouts(self.store.database)
        if self._state is None:
            first = Change.to(self._first.stage, self._first.share)
            pair = RolloutState(self.name, self.current.version, self.candidate.version, [first])
            self._state = await stored.take_up(pair)
            return self._state
        return await stored.fresh(self._state)

    async def review(self, last: int = 2000) -> Review:
        """Compare the two versions, and recommend. It changes nothing."""
        return await review(self.store, await self.state(), last)

    async def shadow(self, by: str, share: float | None = None, note: str = "") -> RolloutState:
        """The current team does all the work, and the candidate plays this share of it again."""
        return await self._move("shadow", by, share, note)

    async def canary(self, by: str, share: float | None = None, note: str = "") -> RolloutState:
        """The candidate really serves this share of users."""
        return await self._move("canary", by, share, note)

    async def promote(self, by: str, note: str = "") -> RolloutState:
        """The candidate takes every new run."""
        return await self._move("promoted", by, None, note)

    async def roll_back(self, by: str, note: str = "") -> RolloutState:
        """The current team takes every new run, and shadows stop."""
        return await self._move("rolled_back", by, None, note)

    async def catch_up(self, last: int = 1000) -> int:
        """Shadow those of the current version's `last` runs that have no shadow, and count them."""
        if (stage := (await self.state()).stage) != "shadow":
            raise KingpostError(f"The rollout is not in shadow: its stage is {stage}.")
        await self._shadows.finish(_CLOSING_PATIENCE)
        return await self._shadows.catch_up(last)

    async def set_offline(self, worker: str, offline: bool = True) -> None:
        having = [team for team in self._teams if worker in team.spec.by_name]
        for team in having or [self.current]:
            await team.set_offline(worker, offline)

    async def aclose(self) -> None:
        await self._shadows.finish(_CLOSING_PATIENCE)
        await self.driver.engine.settle_down()
        for team in self._teams:
            await team.aclose()

    @property
    def _teams(self) -> tuple[Team, Team]:
        return self.candidate, self.current

    async def _move(self, stage: Stage, by: str, share: float | None, note: str) -> RolloutState:
        return await Rollouts(self.store.database).move(await self.state(), stage, by, share, note)

    async def _choose(self, task: Task) -> Services:
        """The version for a new run. An eval is the current team's, whose version it records."""
        if task.simulation is not None:
            return self.current.services
        state, who = await self.state(), task.user or task.session or task.id
        chosen = state.stage in ("canary", "promoted") and state.includes(str(who))
        return (self.candidate if chosen else self.current).services

    def _assemble(self, store: Store) -> None:
        """Put both teams on one store, so that they commit together and listeners hear both."""
        for team in self._teams:
            team.relocate(db=store, temporal=self.temporal)
        self.store, self.services, self._state = store, self.current.services, None
        self._drive(Engine([self.services, self.candidate.services], *self._limits, self._choose))


def _check(current: Team, candidate: Team) -> None:
    if not all(isinstance(t, Team) and not isinstance(t, Rollout) for t in (current, candidate)):
        raise KingpostError("A rollout takes two teams: the current one and the candidate.")
    if current.name != candidate.name:
        raise KingpostError(
            f'The candidate is called "{candidate.name}" and the current team "{current.name}". '
            "Give them one name=, since memories and budgets go by it."
        )
    if current.version == candidate.version:
        raise KingpostError(
            f'Both teams have the version "{current.version}", so their runs could not be told '
            'apart. Give the candidate a label, such as version="2".'
        )
