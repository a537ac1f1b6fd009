"""Images and files, each stored once however many runs have it."""

from sqlalchemy import Column, ForeignKey, Index, LargeBinary, Table, Text

from kingpost.store.tables.base import metadata

attachments = Table(
    "attachments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("mime_type", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

attachment_uses = Table(
    "attachment_uses",
    metadata,
    Column("run", Text, primary_key=True),
    Column("attachment", Text, ForeignKey("attachments.id"), primary_key=True),
    Index("attachment_uses_by_attachment", "attachment"),
)
