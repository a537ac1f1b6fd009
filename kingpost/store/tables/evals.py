"""The tables of evaluations. They refer to runs, and keep no input or output of their own."""

from sqlalchemy import Column, Double, Index, Integer, Table, Text

from kingpost.store.tables.base import metadata

evaluations = Table(
    "evaluations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("suite", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("summary", Text, nullable=False),
    Index("evaluations_by_time", "created"),
)

evaluation_cases = Table(
    "evaluation_cases",
    metadata,
    Column("evaluation", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("run", Text, nullable=False),
    Column("result", Text, nullable=False),
)

comparisons = Table(
    "comparisons",
    metadata,
    Column("baseline", Text, primary_key=True),
    Column("candidate", Text, primary_key=True),
    Column("team", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("reason", Text, nullable=False),
)

grades = Table(
    "grades",
    metadata,
    Column("run", Text, primary_key=True),
    Column("grade", Text, nullable=False),
    Column("grader", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("created", Double, nullable=False),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("run", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Double, nullable=False),
    Column("created", Double, nullable=False),
)
