"""Rollouts, the alerts that are firing, and the live runs drawn for blind scoring."""

from sqlalchemy import Column, Double, Table, Text

from kingpost.store.tables.base import metadata

# `changes` lists each stage and who chose it. `seen` is when a process last took the pair up.
rollouts = Table(
    "rollouts",
    metadata,
    Column("team", Text, primary_key=True),
    Column("baseline", Text, primary_key=True),
    Column("candidate", Text, primary_key=True),
    Column("seen", Double, nullable=False),
    Column("changes", Text, nullable=False),
)

alerts = Table(
    "alerts",
    metadata,
    Column("team", Text, primary_key=True),
    Column("rule", Text, primary_key=True),
    Column("since", Double, nullable=False),
    Column("message", Text, nullable=False),
)

# `judged` is a model's grade. A person's is in `grades`.
samples = Table(
    "samples",
    metadata,
    Column("run", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("judged", Text),
)
