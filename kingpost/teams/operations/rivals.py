"""Competitors' prices: how they moved, and where they stay far from ours."""

from collections import defaultdict
from itertools import takewhile

from kingpost.core.jsonish import Json
from kingpost.teams.operations.shop import PRODUCT
from kingpost.teams.parts.availability import AVAILABILITY, mark_available
from kingpost.teams.parts.money import change, exact, percent, same_currency
from kingpost.teams.parts.tables import CURRENCY, DATE, Column, Table

PRICES = {
    "date": Column(DATE, "date", True),
    "product_id": PRODUCT,
    "competitor": Column("competitor name, rival, seller, 竞争对手, 竞品, 对手, 竞店", whole=True),
    "price": Column("competitor price, their price, 价格, 售价, 竞品价格, 竞品价", "price", True),
    "currency": CURRENCY,
    **AVAILABILITY,
}


def compare(prices: Table, products: Table, day: str, least: float, gap: float) -> Json:
    """Each competitor's newest prices on or before `day`, against its last ones and ours."""
    ours = defaultdict(list)
    for row in products.rows:
        ours[row["product_id"]].append(row)
    mark_available(prices)
    for row in prices.rows:
        if row["product_id"] not in ours:
            prices.refuse(row["line"], f'"{row["product_id"]}" is not in {products.name}.')
    rows = [row for row in prices.rows if row["product_id"] in ours and row["date"] <= day]
    moves, gaps, ignored = [], list[Json](), 0
    for new, *earlier in _histories(rows, prices):
        old, stores = earlier[0] if earlier else new, ours[new["product_id"]]
        about = {"product_id": new["product_id"], "name": stores[0]["name"]}
        about |= {"competitor": new["competitor"] or "", "date": new["date"]}
        if not same_currency(old, new):
            prices.refuse(new["line"], f"its currency is not that of line {old['line']}.")
        elif old["price"] == new["price"] or abs(change(old["price"], new["price"])) < exact(least):
            ignored += old["price"] != new["price"]
            found = (_gap(store, [new, *earlier], gap) for store in stores)
            gaps += [{**about, **each} for each in found if each]
        else:
            moves.append(
                {**about, "old": old["price"], "new": new["price"], "available": new["available"]}
                | {"currency": new["currency"] or old["currency"]}
                | {"percent": percent(old["price"], new["price"])}
            )
    return {
        "as_of": max((row["date"] for row in rows), default=None),
        "moves": sorted(moves, key=lambda move: -abs(move["percent"])),
        "gaps": sorted(gaps, key=lambda gap: gap["percent"]),
        "ignored": ignored,
        "problems": prices.problems,
    }


def _histories(rows: list[Json], prices: Table) -> list[list[Json]]:
    """The prices of each product that a competitor had on its newest day, newest first, as far
    back as no day has two."""
    series: dict[tuple[str, str], dict[str, Json]] = defaultdict(dict)
    newest: dict[str, str] = {}
    for row in rows:
        rival = row["competitor"] or ""
        newest[rival] = max(newest.get(rival, ""), row["date"])
        first = series[row["product_id"], rival].setdefault(row["date"], row)
        first["available"] &= row["available"]
        if first["price"] != row["price"]:
            prices.refuse(row["line"], f"line {first['line']} has another price for that day.")
            first["clash"] = True
    histories = (
        list(takewhile(lambda row: "clash" not in row, map(days.__getitem__, sorted(days)[::-1])))
        for (_, rival), days in series.items()
        if newest[rival] in days
    )
    return [history for history in histories if history]


def _gap(ours: Json, history: list[Json], least: float) -> Json | None:
    """Since when a competitor has had the product at `least` percent under our price, or over."""
    theirs = history[0]["price"]
    side = 1 if theirs > ours["price"] else -1

    def apart(row: Json) -> bool:
        wide = side * change(ours["price"], row["price"]) >= exact(least)
        return wide and row["available"] and same_currency(row, ours)

    if not (days := list(takewhile(apart, history))):
        return None
    found = {"store_id": ours["store_id"], "ours": ours["price"], "theirs": theirs}
    return {**found, "percent": percent(ours["price"], theirs), "since": days[-1]["date"]}
