"""What people have yet to be told. A row is deleted once it is delivered."""

from sqlalchemy import Column, Double, Index, Integer, Table, Text

from kingpost.store.tables.base import metadata

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("run", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("about", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("due", Double, nullable=False),
    Column("tries", Integer, nullable=False, server_default="0"),
    Column("host", Text),
    Column("pid", Integer),
    Index("outbox_by_due", "team", "channel", "due"),
    Index("outbox_by_run", "run"),
)
