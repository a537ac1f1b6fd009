"""Which prices to change, from the competitors' moves and the stock."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal

from kingpost.core.recording import Json
from kingpost.teams.operations.shop import FRESH_DAYS, days_before
from kingpost.teams.parts.money import cents, change, exact, percent, same_currency

REST_DAYS = 7
"""For so long a decision on a price stands, so that small cuts cannot add up unseen."""


@dataclass(frozen=True, slots=True)
class Rules:
    """Percentages, except for `clearance_days` and `max_changes`."""

    approval_over: float
    min_margin: float
    clearance_days: float
    clearance_off: float
    max_changes: int

    def why_ask(self, old: float, new: float, cost: float | None, clearance: bool) -> str:
        """Why a change needs a person, or "" if it does not."""
        if clearance:
            return "It is a clearance."
        if abs(change(old, new)) > exact(self.approval_over):
            return f"The price changes by {percent(old, new)}%, over {self.approval_over:g}%."
        return "" if cost else "The product's cost is unknown, so the new price may make a loss."


def advise(day: str, prices: Json, stock: Json, changed: list[Json], rules: Rules) -> Json:
    """The "proposals" to make today, the most money first, and the prices that are "held"."""
    cuts = defaultdict(list)
    for move in prices["moves"]:
        if move["new"] < move["old"]:
            cuts[move["product_id"]].append(move)
    short = {(row["store_id"], row["product_id"]) for row in stock["at_risk"]}
    resting = {(entry["store_id"], entry["product_id"]) for entry in changed}
    proposals, held = [], []
    for row in stock["products"]:
        key, price, cost = (row["store_id"], row["product_id"]), row["price"], row["cost"]
        about = {name: row[name] for name in ("store_id", "product_id", "name", "cost")}
        about |= {"old": price, "worth": price * row["stock"]}
        rivals = [m for m in cuts[key[1]] if m["new"] < price and same_currency(m, row)]
        rate = row["daily_sales"]
        if rate is not None and row["stock"] > rate * rules.clearance_days:
            kind, new = "clearance", cents(exact(price) * (100 - exact(rules.clearance_off)) / 100)
            new = max(new, cost or 0.01)
        elif rivals:
            rival = min(rivals, key=lambda move: move["new"])
            floor = exact(cost or 0) * (100 + exact(rules.min_margin)) / Decimal(100)
            kind, new = "match", max(rival["new"], cents(floor, ROUND_UP))
            about["competitor"] = rival["competitor"]
        else:
            continue
        about["kind"] = kind
        if key in resting:
            continue
        if key in short:
            held.append({**about, "status": "short"})
        elif new >= price:
            held.append({**about, "status": "margin"})
        elif kind == "match" and rival["date"] < days_before(day, FRESH_DAYS):
            held.append({**about, "new": new, "status": "stale"})
        else:
            proposals.append({**about, "new": new})
    proposals.sort(key=lambda proposal: -proposal["worth"])
    room = max(rules.max_changes - sum(entry["day"] == day for entry in changed), 0)
    held += [{**proposal, "status": "advice"} for proposal in proposals[room:]]
    return {"proposals": proposals[:room], "held": held}
