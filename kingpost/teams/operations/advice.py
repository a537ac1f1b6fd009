"""Which prices to change, from the competitors' moves and the stock."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal

from kingpost.core.jsonish import Json
from kingpost.teams.operations.shop import days_before
from kingpost.teams.parts.money import cents, change, exact, percent, same_currency

REST_DAYS = 7
"""For so long a decision on a price stands, so that small cuts cannot add up unseen."""
FRESH_DAYS = 2
"""Competitor prices that are older than this are reported, and change no price."""


@dataclass(frozen=True, slots=True)
class Rules:
    """Percentages, except for the days and `max_changes`."""

    approval_over: float
    min_margin: float
    clearance_days: float
    clearance_off: float
    max_changes: int
    new_days: int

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
        slow = _is_slow(row, rules)
        young = slow and _age_in_doubt(row, days_before(day, rules.new_days))
        if slow and not (young and rivals):
            kind, new = "clearance", cents(exact(price) * (100 - exact(rules.clearance_off)) / 100)
            new, doubt = max(new, cost or 0.01), young
        elif rivals:
            rival = min(rivals, key=lambda move: (bool(_doubt(move, day)), move["new"]))
            floor = exact(cost or 0) * (100 + exact(rules.min_margin)) / Decimal(100)
            kind, new, doubt = (
                "match",
                max(rival["new"], cents(floor, ROUND_UP)),
                _doubt(rival, day),
            )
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
        elif doubt:
            held.append({**about, **({"new": new} if doubt == "stale" else {}), "status": doubt})
        else:
            proposals.append({**about, "new": new})
    proposals.sort(key=lambda proposal: -proposal["worth"])
    room = max(rules.max_changes - sum(entry["day"] == day for entry in changed), 0)
    held += [{**proposal, "status": "advice"} for proposal in proposals[room:]]
    return {"proposals": proposals[:room], "held": held}


def _is_slow(row: Json, rules: Rules) -> bool:
    if row["daily_sales"] is None:
        return False
    rate = max(row["daily_sales"], row.get("usual_sales", 0))
    return bool(row["stock"] > rate * rules.clearance_days)


def _age_in_doubt(row: Json, old_enough: str) -> str:
    """Why slow sales may only mean that a product is new, or ""."""
    if since := row.get("launched") or row.get("first_sold"):
        return "young" if since > old_enough else ""
    return "unsold" if row.get("first_sold") == "" else ""


def _doubt(move: Json, day: str) -> str:
    """Why a competitor's cut is no reason for one of ours, or ""."""
    if not move.get("available", True):
        return "unavailable"
    if move["new"] * 2 < move["old"]:
        return "implausible"
    return "stale" if move["date"] < days_before(day, FRESH_DAYS) else ""
