"""Every table, written once for SQLite and Postgres."""

from kingpost.store.tables import (
    attachments,
    batches,
    cluster,
    evals,
    memories,
    records,
    runs,
    sessions,
    tokens,
    watching,
)
from kingpost.store.tables.base import metadata

__all__ = [
    "attachments",
    "batches",
    "cluster",
    "evals",
    "memories",
    "metadata",
    "records",
    "runs",
    "sessions",
    "tokens",
    "watching",
]
