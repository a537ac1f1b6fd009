"""Every table, written once for SQLite and Postgres."""

from kingpost.store.tables import memories, runs
from kingpost.store.tables.base import metadata

__all__ = ["memories", "metadata", "runs"]
