"""How far each schedule has got."""

from sqlalchemy import Column, Double, Table, Text

from kingpost.store.tables.base import metadata

# Every time up to `checked` has its run, or was skipped. `run` is the id of the latest.
schedules = Table(
    "schedules",
    metadata,
    Column("team", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("checked", Double, nullable=False),
    Column("run", Text),
)
