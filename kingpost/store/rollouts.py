"""The stage of each rollout. It is kept in the database, so that every process obeys it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from sqlalchemy import Connection, bindparam, select

from kingpost.core.errors import KingpostError, NotFound
from kingpost.core.jsonish import digest, dumps, loads
from kingpost.store.database import Database
from kingpost.store.tables.base import upsert
from kingpost.store.tables.watching import rollouts

Stage = Literal["shadow", "canary", "promoted", "rolled_back"]

_USUAL_SHARE = {"shadow": 1.0, "canary": 0.05, "promoted": 1.0, "rolled_back": 0.0}
_THIS = [rollouts.c[name] == bindparam(f"the_{name}") for name in ("team", "baseline", "candidate")]
_ONE = select(rollouts).where(*_THIS)


@dataclass(frozen=True, slots=True)
class Change:
    """A stage, and who chose it. `by` is empty for the one that the code began with."""

    stage: Stage
    share: float
    by: str
    note: str
    at: float

    @classmethod
    def to(cls, stage: Stage, share: float | None, by: str = "", note: str = "") -> "Change":
        if stage not in get_args(Stage):
            raise KingpostError(f"A stage is one of {', '.join(get_args(Stage))}, not {stage!r}.")
        if share is not None and stage not in ("shadow", "canary"):
            raise KingpostError("Only a shadow or a canary has a share.")
        if share is not None and not (isinstance(share, int | float) and 0 < share <= 1):
            raise KingpostError(f"A share is above 0 and at most 1, such as 0.05, not {share!r}.")
        if stage == "canary" and share == 1:
            raise KingpostError("A canary on all users is a promotion. Promote it, or take fewer.")
        return cls(stage, float(share or _USUAL_SHARE[stage]), by, note[:2000], time.time())


@dataclass(frozen=True, slots=True)
class RolloutState:
    """Two versions of a team, and the stages that they have been through, oldest first."""

    team: str
    baseline: str
    candidate: str
    changes: Sequence[Change]

    @property
    def stage(self) -> Stage:
        return self.changes[-1].stage

    @property
    def share(self) -> float:
        return self.changes[-1].share

    def includes(self, who: str) -> bool:
        """Whether this user is in the share. A wider share keeps all who were in a narrower."""
        return int(digest(self.team, self.candidate, who)[:12], 16) < self.share * 16**12

    def periods(self, stage: Stage) -> list[tuple[float, float]]:
        """When it was in this stage."""
        ends = [*(change.at for change in self.changes[1:]), time.time()]
        return [(c.at, end) for c, end in zip(self.changes, ends, strict=True) if c.stage == stage]


def _state(row: Any) -> RolloutState:
    changes = [Change(**change) for change in loads(row.changes)]
    return RolloutState(row.team, row.baseline, row.candidate, changes)


def _key(state: RolloutState) -> dict[str, str]:
    return {f"the_{name}": getattr(state, name) for name in ("team", "baseline", "candidate")}


class Rollouts:
    """The stored rollouts. No team is needed, so a rollback works even if its file won't load."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def take_up(self, first: RolloutState) -> RolloutState:
        """The stored state of this pair of versions, which is `first` if it is new."""

        def job(conn: Connection) -> RolloutState:
            pair = {"team": first.team, "baseline": first.baseline, "candidate": first.candidate}
            seen = {"seen": time.time()}
            row = upsert(conn, rollouts).values(**pair, **seen, changes=dumps(first.changes))
            conn.execute(row.on_conflict_do_update(index_elements=list(pair), set_=seen))
            return _state(conn.execute(_ONE, _key(first)).one())

        return await self._database.write(job)

    async def fresh(self, state: RolloutState) -> RolloutState:
        return await self._database.read(lambda c: _state(c.execute(_ONE, _key(state)).one()))

    async def list(self, team: str | None = None) -> Sequence[RolloutState]:
        """The one that was last taken up comes first."""
        query = select(rollouts).order_by(rollouts.c.seen.desc())
        query = query.where(rollouts.c.team == team) if team else query
        return await self._database.read(lambda conn: [*map(_state, conn.execute(query))])

    async def get(self, team: str | None = None, candidate: str | None = None) -> RolloutState:
        """A team's latest rollout, or that of a candidate version."""
        found = [s for s in await self.list(team) if candidate in (None, s.candidate)]
        if not found:
            of = "".join(f' of "{name[:100]}"' for name in (candidate, team) if name)
            raise NotFound(
                f"There is no rollout{of} in {self._database.backend.name}. "
                "One begins with the first run of a Rollout."
            )
        if len(teams := sorted({state.team for state in found})) > 1:
            raise KingpostError(f"Several teams have rollouts. Name one: {', '.join(teams)}.")
        return found[0]

    async def move(
        self, state: RolloutState, stage: Stage, by: str, share: float | None = None, note: str = ""
    ) -> RolloutState:
        """Store a person's choice of stage. It holds from the next run that any process begins."""
        if not isinstance(by, str) or not by.strip():
            raise KingpostError("Say who changes the rollout, with by=.")
        change = Change.to(stage, share, by, note)

        def job(conn: Connection) -> RolloutState:
            now = _state(conn.execute(_ONE.with_for_update(), _key(state)).one())
            now = replace(now, changes=[*now.changes, change])
            conn.execute(
                rollouts.update().where(*_THIS).values(changes=dumps(now.changes)), _key(state)
            )
            return now

        return await self._database.write(job)
