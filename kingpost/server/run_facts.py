"""What a run's page shows beside its story."""

from typing import Any

from kingpost.checks.masking import masker
from kingpost.control.by_hand import bars_retry, made_for
from kingpost.control.reopening import check_retry, has_work_left
from kingpost.core.errors import KingpostError
from kingpost.core.recording import Recording
from kingpost.core.task import BY_HAND
from kingpost.server.outcomes import of_call
from kingpost.server.service import Service
from kingpost.store import attachments
from kingpost.store.leases import is_held
from kingpost.store.queries.outages import outages
from kingpost.store.runs import RunRecord
from kingpost.store.tables.sessions import session_id
from kingpost.team import Team


def can_retry(team: Team, record: RunRecord, recording: Recording) -> bool:
    """A person's own write is begun again from its ticket's card, which then counts it."""
    if BY_HAND in record.options and not recording.doubts:
        return False
    services = team.driver.engine.version_of(record)
    try:
        check_retry(services, record, recording)
        return has_work_left(services, record, recording)
    except KingpostError:
        return False


async def beside_story(service: Service, record: RunRecord, recording: Recording) -> dict[str, Any]:
    team, running, read = service.team, record.status == "running", service.team.store.database.read
    children = await team.store.runs.children(record.id) if recording.children else []
    # A run that is queued behind a failing provider has met no error of its own.
    teams = {run.team for run in (record, *children)}
    failing = await read(lambda conn: outages(conn, teams)) if running else []
    talks = record.session is not None and (record.mode, record.team) == ("live", team.name)
    waits = [*recording.waits.shown(), *recording.children.waits]
    by_hand = await made_for(team.store, record.id) if record.escalation else []
    return {
        "can_retry": can_retry(team, record, recording) and not any(map(bars_retry, by_hand)),
        "by_hand": [
            (own.id, of_call(own, made, made.begun, masker(own.id, own.input)))
            for own, made in by_hand
        ],
        "made_for": record.options.get(BY_HAND, {}).get("run"),
        "is_held": running and await read(lambda conn: is_held(conn, record.id)),
        "outages": [outage for outage in failing if outage.lasts],
        "waits": [] if record.ended else waits,
        "files": await read(lambda conn: attachments.listed(conn, [record.id])),
        "conversation": talks and session_id(team.name, record.user, record.session or ""),
        "callers": record.callers,
        # Those that did not end well come first, since there may be too many to list.
        "children": sorted(children, key=lambda child: child.status == "done"),
    }
