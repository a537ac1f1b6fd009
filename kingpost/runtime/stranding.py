"""A run that today's code cannot go on with. It stays `running`, and its row has the reason.

No sweep takes up such a run. A version does not show that a function was mended, so each process
tries it once, and a deploy is a new process. A decision or a signal clears the reason.
"""

from kingpost.checks import redact
from kingpost.core.alerts import STRANDED, Alert
from kingpost.core.errors import Stranded
from kingpost.core.events import Alerted
from kingpost.runtime.engine import Engine
from kingpost.store.journal import Journal


async def strand(engine: Engine, journal: Journal, error: Stranded) -> None:
    """Release a run with the reason, and tell people unless they have been told."""
    id, services = journal.record.id, engine.version_of(journal.record)
    if journal.record.mode != "live" or journal.recording.just_refused:
        return  # a refusal ends it
    await journal.flush()
    if (await journal.store.runs.record(id)).status != "running":
        return  # it still waits, and whoever tried to move it has the error
    reason = str(redact(str(error), services.spec.secrets)).replace("\0", "")
    if reason not in journal.recording.strandings:
        notices = services.courier.notices(Alert(STRANDED, reason, run=id))
        journal.note(Alerted(about=STRANDED, worker="", message=reason), *notices)
    engine.stranded.add(id)
    await journal.strand(reason)
    services.courier.wake()
