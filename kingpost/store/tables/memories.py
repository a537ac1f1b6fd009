"""Memories, their vectors and cached answers."""

from sqlalchemy import BigInteger, Column, Double, Index, LargeBinary, Table, Text

from kingpost.store.tables.base import metadata

# A scope is all that one user, the team itself or its knowledge base remembers. Its `id` is new
# after a user is forgotten, and `version` counts its changes, so a reader can tell what it missed.
scopes = Table(
    "memory_scopes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("team", Text, nullable=False),
    Column("space", Text, nullable=False),
    Column("user", Text),
    Column("version", BigInteger, nullable=False),
)

# `place` is the version that first stored the row. A forgotten row keeps only that and its
# version, which is how other processes learn of it.
memories = Table(
    "memories",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("place", BigInteger, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("id", Text),
    Column("text", Text),
    Column("kind", Text),
    Column("key", Text),
    Column("session", Text),
    Column("run", Text),
    Column("subject", Text),
    Column("created", Double),
    Column("expires", Double),
    Index("memories_by_version", "scope", "version"),
    Index("memories_by_id", "scope", "id", unique=True),
    Index("memories_by_key", "scope", "key", unique=True),
    Index("memories_by_subject", "scope", "subject"),
)

vectors = Table(
    "memory_vectors",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("version", BigInteger, primary_key=True),
    Column("embedder", Text, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

embedders = Table(
    "memory_embedders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("label", Text, nullable=False),
    Column("probe", LargeBinary, nullable=False),
)

recorded_runs = Table(
    "memory_runs",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("run", Text, primary_key=True),
    Column("ending", Text, nullable=False),
)

answers = Table(
    "cached_answers",
    metadata,
    Column("key", Text, primary_key=True),
    Column("user", Text, index=True),
    Column("request", Text, nullable=False),
    Column("output", Text, nullable=False),
    Column("run", Text, nullable=False),
    Column("expires", Double, nullable=False, index=True),
)
