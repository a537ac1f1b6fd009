"""Who may use the server. Only hashes of secrets are stored."""

from sqlalchemy import Column, Double, Table, Text

from kingpost.store.tables.base import metadata

tokens = Table(
    "tokens",
    metadata,
    Column("name", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("roles", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("member_of", Text, nullable=False, server_default=""),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("token", Text, nullable=False),
    Column("until", Double, nullable=False),
)
