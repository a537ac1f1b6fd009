"""`Rollout`: two versions of a team on one database, which can stand wherever a team does."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

from kingpost.control.driver import Driver
from kingpost.control.remote import RemoteDriver
from kingpost.core.errors import KingpostError
from kingpost.core.run import Run
from kingpost.core.task import Task, new_id
from kingpost.evals.shadowing import Shadows, StaffBesideShadows
from kingpost.evals.watching.review import Review, review
from kingpost.runtime.decisions import Action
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
        self.store.listeners += [*candidate.store.listeners, self._shadows]
        self._assemble(self.store)

    @property
    def versions(self) -> Mapping[str, Team]:
        return {team.version: team for team in self._teams}

    async def owner(self, id: str) -> Team:
        return self.versions.get((await self.store.runs.record(id)).version, self.current)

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

    async def retry(self, id: str, **options: Any) -> Run:
        return await (await self.owner(id)).retry(id, **options)

    async def undo(self, id: str, by: str) -> Run:
        return await (await self.owner(id)).undo(id, by)

    async def resolve(self, id: str, output: Any, by: str) -> Run:
        return await (await self.owner(id)).resolve(id, output, by)

    async def replay(self, id: str, checkpoint: str | None = None, **changes: Any) -> Run:
        return await (await self.owner(id)).replay(id, checkpoint, **changes)

    async def set_offline(self, worker: str, offline: bool = True) -> None:
        having = [team for team in self._teams if worker in team.spec.by_name]
        for team in having or [self.current]:
            await team.set_offline(worker, offline)

    async def aclose(self) -> None:
        await self._shadows.finish(_CLOSING_PATIENCE)
        await self._settle_down()
        for team in self._teams:
            await team.aclose()

    @property
    def _teams(self) -> tuple[Team, Team]:
        return self.candidate, self.current

    async def _settle_down(self) -> None:
        for team in self._teams:
            await team._settle_down()

    async def _decide(
        self, id: str, action: Action, by: str, value: Any, note: str, wait: bool
    ) -> Run:
        owner = await self.owner((await self.store.approvals.get(id)).run)
        return await owner._decide(id, action, by, value, note, wait)

    async def _move(self, stage: Stage, by: str, share: float | None, note: str) -> RolloutState:
        return await Rollouts(self.store.database).move(await self.state(), stage, by, share, note)

    async def _choose(self, task: Task) -> Team:
        """The version for a new run. An eval is the current team's, whose version it records."""
        if task.simulation is not None:
            return self.current
        state, who = await self.state(), task.user or task.session or task.id
        chosen = state.stage in ("canary", "promoted") and state.includes(str(who))
        return self.candidate if chosen else self.current

    def _assemble(self, store: Store) -> None:
        """Put both teams on one store, so that they commit together and listeners hear both."""
        store.listeners[:] = dict.fromkeys(store.listeners)
        for team in self._teams:
            memory, prepare, *limits = team._parts
            team._db, team.temporal, team.store = self._db, self.temporal, store
            team.services = Services(team.spec, store, memory, prepare)
            team.driver = (
                _OneRemoteVersion(team.services, *limits, self.temporal, owner=self.owner)
                if self.temporal
                else _OneVersion(team.services, *limits, owner=self.owner)
            )
        self.candidate.services.pool = StaffBesideShadows(self.candidate.spec, store)
        self.candidate.services.background.tasks = self.current.services.background.tasks
        self.store, self.services, self.driver = store, self.current.services, _BothVersions(self)
        self._state = None


class _OneVersion(Driver):
    """Hands a stored run that the other version began back to it."""

    def __init__(self, *args: Any, owner: Callable[[str], Awaitable[Team]]) -> None:
        super().__init__(*args)
        self._owner = owner

    async def proceed(self, id: str) -> Run:
        driver = (await self._owner(id)).driver
        return await (super().proceed(id) if driver is self else driver.proceed(id))


class _OneRemoteVersion(_OneVersion, RemoteDriver):
    """The same on Temporal. The stored run names its version, which is all that a worker needs."""


class _BothVersions(Driver):
    def __init__(self, rollout: Rollout) -> None:
        self._rollout, self._current = rollout, rollout.current.driver
        super().__init__(rollout.current.services, 1, 0)

    @property
    def draining(self) -> bool:
        return self._current.draining

    @draining.setter
    def draining(self, value: bool) -> None:
        self._current.draining = self._rollout.candidate.driver.draining = value

    async def run(self, task: Task) -> Run:
        task = _with_id(task)
        return await (await self._rollout._choose(task)).driver.run(task)

    async def submit(self, task: Task) -> Run:
        task = _with_id(task)
        return await (await self._rollout._choose(task)).driver.submit(task)

    async def proceed(self, id: str) -> Run:
        return await self._current.proceed(id)

    def in_background(self, id: str) -> None:
        self._current.in_background(id)

    async def unattended(self) -> list[str]:
        theirs = set(await self._rollout.candidate.driver.unattended())
        return [id for id in await self._current.unattended() if id in theirs]


def _with_id(task: Task) -> Task:
    return replace(task, id=new_id()) if task.id is None else task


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
