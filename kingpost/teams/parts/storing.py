"""What a team keeps beside its database: ledgers, and one report for each day."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kingpost.core.jsonish import dumps
from kingpost.core.recording import Json
from kingpost.files import replacing


@contextmanager
def ledger(file: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """One transaction on a SQLite file that only its owner can read."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)
    with closing(sqlite3.connect(file, timeout=30)) as db, db:
        db.executescript(schema)
        yield db


def store_day(folder: Path, day: str, text: str, data: Json) -> str:
    """Keep DAY.md and DAY.json in the place of any earlier ones, and give the path of the first."""
    # The JSON is what later runs read, so it comes last.
    for suffix, content in (("md", text), ("json", dumps(data))):
        with replacing(folder / f"{day}.{suffix}") as out:
            out.write(content.encode())
    return str(folder / f"{day}.md")
