"""What a team's tools keep from run to run, such as ledgers and reports."""

from sqlalchemy import Column, Table, Text

from kingpost.store.tables.base import metadata

# `user` is "" for the team's own. Keys sort by code point on both databases.
records = Table(
    "team_records",
    metadata,
    Column("team", Text, primary_key=True),
    Column("user", Text, primary_key=True),
    Column("collection", Text, primary_key=True),
    Column("key", Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True),
    Column("value", Text, nullable=False),
)

# The sources that a collection has taken in, so that none brings a deleted record back.
imports = Table(
    "team_record_imports",
    metadata,
    Column("id", Text, primary_key=True),
)
