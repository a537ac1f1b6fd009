"""The desk's own record of refunds, in the team's database, which a payment job can read."""

from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any

from kingpost.core.errors import ToolError
from kingpost.store.records import Records
from kingpost.teams.desk.orders import Orders
from kingpost.teams.parts.storing import import_ledger
from kingpost.tools.context import Context


@cache
def _samples() -> Orders:
    return Orders(Path(__file__).with_name("orders.csv"))


def is_sample(order_id: str) -> bool:
    """Whether an order is one of the made-up ones, in whichever copy of their file."""
    order = _samples().get(order_id)
    return order is not None and order.facts["order_id"] == order_id


class Ledger:
    """One standing refund for each order. Its methods block."""

    def __init__(self) -> None:
        self._imported: set[Path] = set()

    def refund(self, ctx: Context, order_id: str, amount: float, currency: str) -> dict[str, Any]:
        """Enter a refund. The same call again enters nothing, and gives the first entry."""
        key = ctx.idempotency_key
        entry = {"key": key, "order_id": order_id, "amount": amount, "currency": currency}
        held: dict[str, Any] = self._standing(ctx, order_id).add(order_id, entry | {"made": _now()})
        if held["key"] != key:
            raise ToolError(f"The ledger already holds a refund for order {order_id}.")
        return held

    def undo(self, ctx: Context, result: dict[str, Any]) -> None:
        """An undone refund stays on record in a collection of its own, with the time."""
        order_id = result["order_id"]
        standing = self._standing(ctx, order_id)
        if (held := standing.get(order_id)) and held["key"] == result["key"]:
            _records(ctx, is_sample(order_id), True).add(held["key"], held | {"undone": _now()})
            standing.delete(order_id, only=held)

    def holds(self, ctx: Context, order_id: str) -> bool:
        """Whether a refund of this order stands."""
        return self._standing(ctx, order_id).get(order_id) is not None

    def _standing(self, ctx: Context, order_id: str) -> Records:
        if ctx.folder not in self._imported and not ctx.simulated:
            _take_in(ctx, ctx.folder / "desk-ledger.db")
            self._imported.add(ctx.folder)
        return _records(ctx, is_sample(order_id), False)


def _records(ctx: Context, sample: bool, undone: bool) -> Records:
    return ctx.records(f"desk/{'sample-' * sample}{'undone-' * undone}refunds")


def _take_in(ctx: Context, file: Path) -> None:
    """Move in the SQLite ledger that version 0.1 kept on each machine."""
    samples = ", ".join(f"'{order.facts['order_id']}'" for order in _samples())
    for sample in (True, False):
        for undone in (True, False):
            query = (
                "SELECT key, order_id, cents / 100.0 AS amount, currency, made"
                f"{', undone' * undone} FROM refunds WHERE undone IS {'NOT ' * undone}NULL "
                f"AND order_id {'NOT ' * (not sample)}IN ({samples})"
            )
            keyed = partial(_keyed, "key" if undone else "order_id")
            import_ledger(_records(ctx, sample, undone), file, query, keyed)


def _keyed(column: str, row: dict[str, Any]) -> tuple[str, Any]:
    return row[column], row


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
