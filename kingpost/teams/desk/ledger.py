"""The desk's own record of refunds: one SQLite file, which a payment job can read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kingpost.core.errors import ToolError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS refunds (
    key TEXT PRIMARY KEY, order_id TEXT NOT NULL, cents INTEGER NOT NULL, currency TEXT NOT NULL,
    made TEXT NOT NULL, undone TEXT
);
CREATE UNIQUE INDEX IF NOT EXISTS one_for_an_order ON refunds (order_id) WHERE undone IS NULL;
"""
_STANDING = "SELECT key, order_id, cents, currency FROM refunds WHERE undone IS NULL"


class Ledger:
    """Its methods block. An undone refund stays on record, marked with the time."""

    def __init__(self, folder: Path | str) -> None:
        self.file = Path(folder) / "desk-ledger.db"

    def refund(self, key: str, order_id: str, amount: float, currency: str) -> dict[str, Any]:
        """Enter a refund. The same key again enters nothing, and gives the first entry."""
        with self._open() as db:
            db.execute(
                "INSERT OR IGNORE INTO refunds VALUES (?, ?, ?, ?, ?, NULL)",
                (key, order_id, round(amount * 100), currency, _now()),
            )
            row = db.execute(f"{_STANDING} AND key = ?", (key,)).fetchone()
        if row is None:
            raise ToolError(f"The ledger already holds a refund for order {order_id}.")
        return _entry(row)

    def undo(self, key: str) -> None:
        with self._open() as db:
            db.execute(
                "UPDATE refunds SET undone = ? WHERE key = ? AND undone IS NULL", (_now(), key)
            )

    def find(self, order_id: str) -> dict[str, Any] | None:
        return next(iter(self._select(" AND order_id = ?", order_id)), None)

    def entries(self) -> list[dict[str, Any]]:
        """The refunds that stand, oldest first."""
        return self._select(" ORDER BY rowid")

    def _select(self, clause: str, *values: str) -> list[dict[str, Any]]:
        if not self.file.exists():
            return []
        with self._open() as db:
            return [_entry(row) for row in db.execute(_STANDING + clause, values)]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        if not self.file.exists():
            self.file.touch(mode=0o600)
        with closing(sqlite3.connect(self.file, timeout=30)) as db, db:
            db.executescript(_SCHEMA)
            yield db


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _entry(row: tuple[str, str, int, str]) -> dict[str, Any]:
    key, order_id, cents, currency = row
    return {"key": key, "order_id": order_id, "amount": cents / 100, "currency": currency}
