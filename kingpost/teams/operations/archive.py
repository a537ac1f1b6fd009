"""What the team keeps: one report for each day, and the price changes that were made."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kingpost.core.errors import ToolError
from kingpost.core.jsonish import dumps, loads
from kingpost.files import replacing, write_rows
from kingpost.teams.operations.shop import Json

_SCHEMA = """
CREATE TABLE IF NOT EXISTS changes (
    key TEXT PRIMARY KEY, day TEXT NOT NULL, store_id TEXT NOT NULL, product_id TEXT NOT NULL,
    kind TEXT NOT NULL, old REAL NOT NULL, new REAL NOT NULL, UNIQUE (day, store_id, product_id)
)"""
_FIELDS = ("day", "store_id", "product_id", "kind", "old", "new")


class Archive:
    """Its methods block."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._ledger = folder, folder / "price-changes.db"

    def change_price(self, key: str, entry: Json) -> Json:
        """Enter a change. The same key again enters nothing."""
        with self._open() as db:
            values = (key, *(entry[name] for name in _FIELDS))
            db.execute("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", values)
            if not db.execute("SELECT 1 FROM changes WHERE key = ?", (key,)).fetchone():
                raise ToolError(f"That price was already changed on {entry['day']}.")
        return {**entry, "key": key}

    def undo(self, key: str) -> None:
        with self._open() as db:
            days = db.execute("DELETE FROM changes WHERE key = ? RETURNING day", (key,)).fetchall()
        for (day,) in days:
            self._export(day)

    def changes(self, since: str = "", until: str = "9") -> list[Json]:
        """The changes of these days, both included, oldest first."""
        if not self._ledger.exists():
            return []
        with self._open() as db:
            query = f"SELECT {', '.join(_FIELDS)} FROM changes WHERE day BETWEEN ? AND ?"
            rows = db.execute(f"{query} ORDER BY 1, 2, 3", (since, until))
            return [dict(zip(_FIELDS, row, strict=True)) for row in rows]

    def store(self, report: Json) -> str:
        """Keep a report in the place of any other of its day, and give its path."""
        file = self.folder / f"{report['day']}.md"
        self._export(report["day"])
        for path, text in ((file, report["report"]), (file.with_suffix(".json"), dumps(report))):
            with replacing(path) as out:
                out.write(text.encode())
        return str(file)

    def report(self, day: str) -> Json | None:
        file = self.folder / f"{day}.json"
        if not file.exists():
            return None
        return {**loads(file.read_text("utf-8")), "file": str(file.with_suffix(".md"))}

    def _export(self, day: str) -> None:
        file = self.folder / f"{day}-price-changes.csv"
        if changes := self.changes(day, day):
            write_rows(file, changes)
        else:
            file.unlink(missing_ok=True)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._ledger, timeout=30)) as db, db:
            db.execute(_SCHEMA)
            yield db
