"""Every table, written once for SQLite and Postgres."""

from kingpost.store.tables import batches, memories, runs
from kingpost.store.tables.base import metadata

__all__ = ["batches", "memories", "metadata", "runs"]
