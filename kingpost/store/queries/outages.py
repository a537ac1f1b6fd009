"""The model providers that have been failing, from the journals of whichever process."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, select

from kingpost.checks import mask
from kingpost.core.events import ModelCalled
from kingpost.core.jsonish import loads
from kingpost.store.tables.runs import OUTAGE, events, runs

MOST_CALLS = 1000


@dataclass(slots=True)
class Outage:
    """`run` and `error` are of the latest call that it failed. It `lasts` while one still waits."""

    provider: str
    error: str
    run: str
    first: float
    last: float
    calls: int = 0
    lasts: bool = False


def outages(conn: Connection, teams: Collection[str], since: float = 0) -> list[Outage]:
    """One for each provider, from the latest `MOST_CALLS` calls that met a failure."""
    later = events.alias()
    answered = select(later.c.seq).where(
        later.c.run == events.c.run,
        later.c.seq > events.c.seq,
        later.c.step == events.c.step,
        later.c.kind == ModelCalled.kind,
    )
    latest = select(events.c.run, events.c.at, events.c.data, answered.exists().label("answered"))
    failed = latest.where(OUTAGE, events.c.at >= since).order_by(events.c.at.desc())
    calls = failed.limit(MOST_CALLS).subquery()
    query = select(calls, runs.c.status).join(runs, runs.c.id == calls.c.run)
    query = query.where(runs.c.team.in_(teams), runs.c.mode == "live").order_by(calls.c.at.desc())
    found: dict[str, Outage] = {}
    for run, at, data, is_answered, status in conn.execute(query):
        said = loads(data)
        if (name := said["provider"]) not in found:
            found[name] = Outage(name, mask(said["error"]), run, at, at)
        outage = found[name]
        outage.first, outage.calls = at, outage.calls + 1
        outage.lasts |= status == "running" and not is_answered
    return [*found.values()]
