"""What processes share besides runs: slots, rates, and what Temporal has been told."""

from typing import Any

from sqlalchemy import Column, Double, Integer, Table, Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from kingpost.store.tables.base import metadata


class _Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(_Now)
def _now(element: _Now, compiler: Any, **_: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400)"
    return "date_part('epoch', clock_timestamp())"


NOW = _Now()
"""Unix time by the database's clock, on which all machines agree."""

# How many of a worker's slots a process has, and how many more it wants. `priority` and `since`
# are those of the first step in its queue.
slots = Table(
    "slots",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, primary_key=True),
    Column("held", Integer, nullable=False),
    Column("wanted", Integer, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("since", Double, nullable=False),
)

# `spent` lists the tokens of the last minute, as pairs of when they come back and how many.
rates = Table(
    "rates",
    metadata,
    Column("name", Text, primary_key=True),
    Column("next", Double, nullable=False),
    Column("spent", Text, nullable=False),
)

# The runs that Temporal knows to need work, as of their `signal`, and why a worker last gave up.
handovers = Table(
    "handovers",
    metadata,
    Column("run", Text, primary_key=True),
    Column("signal", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("trouble", Text),
)

queues = Table(
    "queues",
    metadata,
    Column("team", Text, primary_key=True),
    Column("name", Text, nullable=False),
)
