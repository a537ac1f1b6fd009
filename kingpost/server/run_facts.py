"""What a run's page shows beside its story."""

from typing import Any

from kingpost.control.reopening import check_retry
from kingpost.core.errors import KingpostError
from kingpost.core.recording import Recording
from kingpost.server.service import Service
from kingpost.store import attachments
from kingpost.store.leases import is_held
from kingpost.store.runs import RunRecord
from kingpost.store.tables.sessions import session_id
from kingpost.team import Team


def can_retry(team: Team, record: RunRecord, recording: Recording) -> bool:
    try:
        check_retry(team.driver.engine.version_of(record), record, recording)
    except KingpostError:
        return False
    return True


async def beside_story(service: Service, record: RunRecord, recording: Recording) -> dict[str, Any]:
    team, running = service.team, record.status == "running"
    read = team.store.database.read
    # A run that is queued behind a failing provider has met no error of its own.
    outages = await service.figures.outages(0) if running else []
    talks = record.session is not None and record.mode == "live"
    return {
        "can_retry": can_retry(team, record, recording),
        "is_held": running and await read(lambda conn: is_held(conn, record.id)),
        "outages": [outage for outage in outages if outage.lasts],
        "waits": [] if record.ended else recording.waits.shown(),
        "files": await read(lambda conn: attachments.listed(conn, [record.id])),
        "conversation": talks and session_id(team.name, record.user, record.session or ""),
    }
