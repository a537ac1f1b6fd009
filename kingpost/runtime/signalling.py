"""A signal from outside: checked, and then stored unless it is a repeat."""

from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.core.events import Woke
from kingpost.core.jsonish import digest, dumps, shallow
from kingpost.core.run import Status
from kingpost.core.task import require_name
from kingpost.runtime.nesting import check_reachable
from kingpost.runtime.services import Services
from kingpost.store.redaction import Redaction
from kingpost.store.signals import deliver

MAX_VALUE = 1_000_000
"""Characters of JSON."""


async def send(
    services: Services, run: str, name: str, value: Any, id: str | None, by: str | None
) -> Status:
    """Store a signal, whatever has become of the code, and give the status that its run had."""
    require_name("A signal's name", name)
    if id is not None:
        require_name("A signal's id", id)
    if len(text := dumps(value)) > MAX_VALUE:
        raise KingpostError(
            f"The signal's value has {len(text):,} characters, and the limit is {MAX_VALUE:,}."
        )
    store, content = services.store, digest(name, value := shallow(text))
    services.check_owner(record := await store.runs.record(run))
    check_reachable(record)
    signal = Woke(name=name, id=id or content, value=value, by=by)
    signal, _ = Redaction(services.spec.secrets).strike(signal, dumps(signal.data))
    before = await store.database.write(lambda conn: deliver(conn, run, signal, content))
    store.leases.nudge(run)
    return before
