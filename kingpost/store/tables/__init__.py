"""Every table, written once for SQLite and Postgres."""

from kingpost.store.tables import evals, batches, memories, runs
from kingpost.store.tables.base import metadata

__all__ = ["batches", "evals", "memories", "metadata", "runs"]
