"""The last stage of a write: its outcome is synced to disk."""

from dataclasses import fields
from typing import Any, Literal

from kingpost.core.events import OfCall, Outcome
from kingpost.core.recording import Write
from kingpost.store import keys
from kingpost.store.journal import Journal

_FROM_INTENT = [field.name for field in fields(OfCall) if field.name != "struck"]


async def conclude(
    journal: Journal, write: Write, status: Literal["ok", "refused", "absent"], **more: Any
) -> None:
    """Journal how a write ended, and give up its claims if it changed nothing."""
    about = {name: getattr(write.intent.whole, name) for name in _FROM_INTENT}
    rows = [] if status == "ok" or write.simulated else [keys.release(write.key)]
    journal.note(Outcome(**about, status=status, **more), *rows)
    if not (write.simulated or journal.tells_at_rest):
        await journal.flush()
        journal.reach("after_outcome")
