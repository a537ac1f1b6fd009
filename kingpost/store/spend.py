"""What each budget has spent or reserved, across runs, processes and restarts."""

from collections.abc import Callable, Mapping

from sqlalchemy import Connection, select

from kingpost.store.tables.base import upsert
from kingpost.store.tables.runs import spend

Amount = tuple[int, float]
"""Tokens and money."""


def reserve(
    conn: Connection, accounts: list[str], fit: Callable[[Mapping[str, Amount]], Amount | None]
) -> Amount | None:
    """Add to every account the amount that `fit` chooses from their balances, if it finds one."""
    opened = [{"scope": account, "tokens": 0, "money": 0.0} for account in sorted(accounts)]
    conn.execute(upsert(conn, spend).on_conflict_do_nothing(), opened)
    query = select(spend).where(spend.c.scope.in_(accounts)).order_by(spend.c.scope)
    amount = fit({r.scope: (r.tokens, r.money) for r in conn.execute(query.with_for_update())})
    if amount is not None:
        add(conn, accounts, amount)
    return amount


def add(conn: Connection, accounts: list[str], amount: Amount) -> None:
    more = {"tokens": spend.c.tokens + amount[0], "money": spend.c.money + amount[1]}
    conn.execute(spend.update().where(spend.c.scope.in_(accounts)).values(more))
