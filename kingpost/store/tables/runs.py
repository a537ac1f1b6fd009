"""The tables of runs. Times are Unix seconds, and values are JSON text."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, text

from kingpost.store.tables.base import metadata

_HELD = text("holder IS NOT NULL")
_HAS_USER = text("user_id IS NOT NULL")
HANDED_OVER = text("escalation IS NOT NULL")
"""A run that went to a person. A query must use these very words for its index to serve."""
UNRESOLVED = text("escalation = 'open' AND NOT pruned")
INTENTS = text("kind = 'intent'")
UNPRICED = text("unpriced")
OUTAGE = text("events.kind = 'outage'")
_COUNTED = ("team", "mode", "created")

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("parent", Text),
    Column("user_id", Text),
    Column("session", Text),
    Column("priority", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("ended", Double),
    Column("holder", Text),
    Column("epoch", Integer, nullable=False),
    Column("signal", Integer, nullable=False, server_default="0"),
    Column("cancelled", Boolean, nullable=False, server_default=text("false")),
    Column("pruned", Boolean, nullable=False, server_default=text("false")),
    Column("input_tokens", BigInteger, nullable=False, server_default="0"),
    Column("output_tokens", BigInteger, nullable=False, server_default="0"),
    Column("cost", Double, nullable=False, server_default="0"),
    Column("input_hash", Text, nullable=False),
    Column("reason", Text, nullable=False, server_default=""),
    Column("options", Text, nullable=False),
    Column("input", Text, nullable=False),
    Column("output", Text, nullable=False, server_default="null"),
    Column("escalation", Text),
    Column("cancelled_by", Text),
    Column("unpriced", Boolean, nullable=False, server_default=text("false")),
    # Set only while the run is paused: when the first of its sleeps and timeouts runs out.
    Column("wake", Double),
    Column("severity", Integer, nullable=False, server_default="0"),
    Index("runs_by_time", "created"),
    # A run that waited for a person ends long after it began, and alerts go by its end.
    Index("runs_by_end", "team", "ended"),
    Index("runs_by_team", *_COUNTED, "status", "input_tokens", "output_tokens", "cost"),
    Index("runs_handed_over", *_COUNTED, sqlite_where=HANDED_OVER),
    Index("runs_unresolved", *_COUNTED, "priority", "severity", "id", sqlite_where=UNRESOLVED),
    Index("runs_unpriced", *_COUNTED, sqlite_where=UNPRICED),
    Index("runs_by_status", "status", "created"),
    Index("runs_by_wake", "team", "mode", "wake", sqlite_where=text("wake IS NOT NULL")),
    Index("runs_by_holder", "holder", sqlite_where=_HELD),
    Index("runs_by_session", "session", *_COUNTED, sqlite_where=text("session IS NOT NULL")),
    Index("runs_by_user", "user_id", sqlite_where=_HAS_USER),
)

events = Table(
    "events",
    metadata,
    Column("run", Text, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("step", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("data", Text, nullable=False),
    Index("events_of_outages", "at", sqlite_where=OUTAGE),
    Index("events_intents", "at", sqlite_where=INTENTS),
)

approvals = Table(
    "approvals",
    metadata,
    Column("id", Text, primary_key=True),
    Column("run", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("deadline", Double),
    Column("decided", Double),
    Column("request", Text, nullable=False),
    Column("decision", Text, nullable=False, server_default="{}"),
    Column("kind", Text, nullable=False, server_default="call"),
    Index("approvals_by_run", "run"),
    Index("approvals_by_status", "status", "created"),
)

# `content` is a hash of the name and value, and `data` is that of the event which takes it.
signals = Table(
    "signals",
    metadata,
    Column("run", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("created", Double, nullable=False),
    Column("content", Text, nullable=False),
    Column("data", Text, nullable=False),
    Index("signals_by_name", "run", "name", "number"),
)

holders = Table(
    "holders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("until", Double, nullable=False),
)

business_keys = Table(
    "business_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("run", Text, nullable=False),
    Column("call", Text, nullable=False),
    # Hashes of the function that gave the key, of what it read, and of the whole call.
    Column("rule", Text),
    Column("inputs", Text),
    Column("args", Text),
    Index("business_keys_by_call", "call"),
    Index("business_keys_by_inputs", "inputs"),
    Index("business_keys_by_args", "args"),
)

spend = Table(
    "spend",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("tokens", BigInteger, nullable=False),
    Column("money", Double, nullable=False),
)

versions = Table(
    "versions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("shape", Text, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("team", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("offline", Boolean, nullable=False, server_default=text("false")),
    Column("failing", Boolean, nullable=False, server_default=text("false")),
)
