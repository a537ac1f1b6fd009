"""What `kingpost batch` remembers from one call to the next."""

from sqlalchemy import Column, Double, Table, Text

from kingpost.store.tables.base import metadata

# A hash of the settings and code that began each run, which a team's version leaves out.
batch_runs = Table(
    "batch_runs",
    metadata,
    Column("run", Text, primary_key=True),
    Column("setup", Text, nullable=False),
)

# The passes with --afresh that have not finished, so that the same command resumes one.
fresh_passes = Table(
    "fresh_passes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("started", Double, nullable=False),
)
