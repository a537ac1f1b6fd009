"""Sessions and their turns."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Table, Text, text

from kingpost.core.jsonish import digest
from kingpost.store.tables.base import metadata


def session_id(team: str, user: str | None, name: str) -> str:
    return digest(team, user, name)[:32]


# `last` is the number of the latest turn. Turns up to `folded` reach prompts only as `summary`,
# and those up to `distilled` have been read for facts.
sessions = Table(
    "sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("user_id", Text),
    Column("name", Text, nullable=False),
    Column("updated", Double, nullable=False),
    Column("last", BigInteger, nullable=False, server_default="0"),
    Column("folded", BigInteger, nullable=False, server_default="0"),
    Column("distilled", BigInteger, nullable=False, server_default="0"),
    Column("summary", Text, nullable=False, server_default=""),
    Column("specialist", Text),
    Column("person", Text),
    Index("sessions_by_user", "user_id"),
    Index("sessions_by_time", "team", "updated"),
)

# The open turns of a session are its queue, and all its turns are its transcript. A run that goes
# on after a pause takes a new turn. `seq` is how much of its journal the turn has taken in, and
# `message` is the id that the sender gave to an answer to the run's question. If the run has
# written, `targets` holds the ids that it wrote to between spaces, and * for a write with none.
turns = Table(
    "turns",
    metadata,
    Column("session", Text, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("run", Text),
    Column("message", Text),
    Column("created", Double, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("waits", Boolean, nullable=False, server_default=text("false")),
    Column("seq", BigInteger, nullable=False, server_default="0"),
    Column("targets", Text),
    Column("parts", Text, nullable=False),
    Index("turns_by_run", "run"),
    Index("turns_by_message", "message"),
    Index("turns_open", "session", "open", "number"),
    Index("turns_waiting", "session", "waits"),
    Index("turns_written", "session", "number", sqlite_where=text("targets IS NOT NULL")),
)
