"""Which runs were delegated by which. A child has a row for each run above it."""

from sqlalchemy import Column, Index, Table, Text

from kingpost.store.tables.base import metadata

delegations = Table(
    "delegations",
    metadata,
    Column("child", Text, primary_key=True),
    Column("ancestor", Text, primary_key=True),
    Index("delegations_by_ancestor", "ancestor"),
)
