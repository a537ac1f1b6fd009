"""The teams that are built in this process, so that a stored run finds its parent's or its child's.

A step names the team that it delegates to only as it runs. A decision or an undo comes before
that, so this is the one place where teams are known to the whole process."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable
from weakref import WeakKeyDictionary

from kingpost.core.errors import Conflict
from kingpost.core.events import UndoRequested
from kingpost.core.run import Run
from kingpost.core.task import Task
from kingpost.runtime.services import Services
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store


class Versions(Protocol):
    """A team's `Engine`."""

    versions: Sequence[Services]
    current: Services

    def version_of(self, record: RunRecord) -> Services: ...

    async def record_for(self, task: Task) -> RunRecord: ...

    async def settle_down(self) -> None: ...


class Steering(Protocol):
    """What the runs of one team need from the driver of another."""

    @property
    def engine(self) -> Versions: ...

    async def go_on(self, id: str, wait: bool) -> Run: ...

    async def start_child(self, record: RunRecord) -> Run: ...

    async def continue_child(self, id: str) -> Run: ...

    async def reopen_child(self, id: str, undo: UndoRequested | None) -> None: ...


@runtime_checkable
class Member(Protocol):
    """A `Team`."""

    store: Store

    @property
    def name(self) -> str: ...

    @property
    def driver(self) -> Steering: ...

    def relocate(self, *, db: str) -> None: ...


_BUILT = WeakKeyDictionary[Member, None]()


def enrol(team: Member) -> None:
    _BUILT.pop(team, None)
    _BUILT[team] = None


def withdraw(team: Member) -> None:
    _BUILT.pop(team, None)


def _built() -> list[Member]:
    """A copy, since another thread may be building a team."""
    return [team for known in _BUILT.keyrefs() if (team := known())]


def with_colleagues(team: Member) -> list[Member]:
    """A team and those that it has delegated to here, at any remove."""
    found = [team]
    for each in found:
        versions = each.driver.engine.versions
        found += {c: None for version in versions for c in version.colleagues if c not in found}
    return found


def joins(team: Member, services: Services) -> bool:
    """Whether a team keeps its runs where this one does. One that has yet to open its database
    moves there, if it was given none, or the one that this team was given and has since left."""
    if not _is_beside(team, services) and _may_move(team, services):
        team.relocate(db=services.store.database.location)
    return _is_beside(team, services)


def in_reach(services: Services) -> list[Member]:
    """The teams of other names to which this one could delegate."""
    others = (team for team in _built() if team.name != services.spec.name)
    return [team for team in others if _is_beside(team, services) or _may_move(team, services)]


def _is_beside(team: Member, services: Services) -> bool:
    return team.store.database.backend.name == services.store.database.backend.name


def _may_move(team: Member, services: Services) -> bool:
    given = team.driver.engine.current.given_db
    return not team.store.database.was_opened and given in (None, services.given_db)


def find(services: Services, name: str, version: str) -> Member | None:
    """The team for a run in this team's database: one of the run's version, or else the newest."""
    known = [*services.colleagues, *reversed(_built())]
    named = [team for team in known if team.name == name]

    def distance(team: Member) -> tuple[bool, bool, bool]:
        versions = team.driver.engine.versions
        other = all(each.spec.version != version for each in versions)
        return not _is_beside(team, services), other, services in versions

    return next((team for team in sorted(named, key=distance) if joins(team, services)), None)


def team_of(services: Services, record: RunRecord) -> Member:
    if (team := find(services, record.team, record.version)) is None:
        raise Conflict(
            f'Run "{record.id}" is of the team "{record.team}", which this process has not built. '
            f'Build it beside "{services.spec.name}", on the same database, and not in a worker.'
        )
    return team


def owner(services: Services, record: RunRecord) -> Services:
    """The version that judges a run: this one, unless this team has delegated the run."""
    spec = services.spec
    if record.version == spec.version or all(c["team"] != spec.name for c in record.callers):
        return services
    return team_of(services, record).driver.engine.version_of(record)
