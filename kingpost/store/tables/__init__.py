"""Every table, written once for SQLite and Postgres."""

from kingpost.store.tables import (
    attachments,
    batches,
    cluster,
    delegations,
    evals,
    memories,
    outbox,
    records,
    runs,
    schedules,
    sessions,
    tokens,
    watching,
)
from kingpost.store.tables.base import metadata

__all__ = [
    "attachments",
    "batches",
    "cluster",
    "delegations",
    "evals",
    "memories",
    "metadata",
    "outbox",
    "records",
    "runs",
    "schedules",
    "sessions",
    "tokens",
    "watching",
]
