"""The desk's own record of refunds: one SQLite file, which a payment job can read."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kingpost.core.errors import ToolError
from kingpost.teams.parts.storing import ledger

_SCHEMA = """
CREATE TABLE IF NOT EXISTS refunds (
    key TEXT PRIMARY KEY, order_id TEXT NOT NULL, cents INTEGER NOT NULL, currency TEXT NOT NULL,
    made TEXT NOT NULL, undone TEXT
);
CREATE UNIQUE INDEX IF NOT EXISTS one_for_an_order ON refunds (order_id) WHERE undone IS NULL;
"""
_STANDING = "SELECT order_id, cents, currency FROM refunds WHERE undone IS NULL"


class Ledger:
    """Its methods block. An undone refund stays on record, marked with the time."""

    def __init__(self, folder: Path | str) -> None:
        self.file = Path(folder) / "desk-ledger.db"

    def refund(self, key: str, order_id: str, amount: float, currency: str) -> dict[str, Any]:
        """Enter a refund. The same key again enters nothing, and gives the first entry."""
        with ledger(self.file, _SCHEMA) as db:
            db.execute(
                "INSERT OR IGNORE INTO refunds VALUES (?, ?, ?, ?, ?, NULL)",
                (key, order_id, round(amount * 100), currency, _now()),
            )
            row = db.execute(f"{_STANDING} AND key = ?", (key,)).fetchone()
        if row is None:
            raise ToolError(f"The ledger already holds a refund for order {order_id}.")
        return {"key": key, "order_id": row[0], "amount": row[1] / 100, "currency": row[2]}

    def undo(self, key: str) -> None:
        with ledger(self.file, _SCHEMA) as db:
            db.execute(
                "UPDATE refunds SET undone = ? WHERE key = ? AND undone IS NULL", (_now(), key)
            )

    def holds(self, order_id: str) -> bool:
        """Whether a refund of this order stands."""
        if not self.file.exists():
            return False
        with ledger(self.file, _SCHEMA) as db:
            return bool(db.execute(f"{_STANDING} AND order_id = ?", (order_id,)).fetchone())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
