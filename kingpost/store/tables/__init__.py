"""Every table, written once for SQLite and Postgres."""

from kingpost.store.tables import batches, evals, memories, runs
from kingpost.store.tables.base import metadata

__all__ = ["batches", "evals", "memories", "metadata", "runs"]
