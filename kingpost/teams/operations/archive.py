"""What the team keeps: one report for each day, and the price changes that were made."""

from pathlib import Path

from kingpost.core.errors import ToolError
from kingpost.core.jsonish import loads
from kingpost.core.recording import Json
from kingpost.files import write_rows
from kingpost.teams.parts.storing import ledger, store_day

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
        with ledger(self._ledger, _SCHEMA) as db:
            values = (key, *(entry[name] for name in _FIELDS))
            db.execute("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", values)
            if not db.execute("SELECT 1 FROM changes WHERE key = ?", (key,)).fetchone():
                raise ToolError(f"That price was already changed on {entry['day']}.")
        return {**entry, "key": key}

    def undo(self, key: str) -> None:
        with ledger(self._ledger, _SCHEMA) as db:
            days = db.execute("DELETE FROM changes WHERE key = ? RETURNING day", (key,)).fetchall()
        for (day,) in days:
            self._export(day)

    def changes(self, since: str = "", until: str = "9") -> list[Json]:
        """The changes of these days, both included, oldest first."""
        if not self._ledger.exists():
            return []
        with ledger(self._ledger, _SCHEMA) as db:
            query = f"SELECT {', '.join(_FIELDS)} FROM changes WHERE day BETWEEN ? AND ?"
            rows = db.execute(f"{query} ORDER BY 1, 2, 3", (since, until))
            return [dict(zip(_FIELDS, row, strict=True)) for row in rows]

    def store(self, report: Json) -> str:
        """Keep a report in the place of any other of its day, and give its path."""
        self._export(report["day"])
        return store_day(self.folder, report["day"], report["report"], report)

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
