"""From a ticket, its category, its order and the policy to what should be done. No I/O."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from kingpost.core.errors import KingpostError
from kingpost.files import parse_date
from kingpost.teams.desk.orders import UNKNOWN, Orders, order_key
from kingpost.teams.desk.policy import Policy, Severity
from kingpost.teams.desk.tickets import Ticket

Finding = Literal[
    "nothing",
    "no_order",
    "not_found",
    "unavailable",
    "several_orders",
    "refund_due",
    "waiting",
    "refunded",
    "duplicate",
    "too_late",
    "not_covered",
    "to_review",
    "not_approved",
    "not_made",
]
_DISPUTED = "The order is recorded as delivered, but the ticket says that it did not arrive."
_NOT_THEIRS = "The ticket quotes another customer's order."
_SETTLED = {
    "no_order": "The reply asks for the order number.",
    "not_found": "The order is unknown, and the reply asks for its number again.",
    "refunded": "The policy allows the refund, and it was made.",
    "duplicate": "The order was refunded before.",
    "too_late": "The order is past the policy's limit for a refund.",
}


class Sorting(BaseModel):
    category: str = UNKNOWN
    confidence: float = 0.0
    sure: bool = False
    runner_up: str | None = None
    proposed: bool = False
    """A model had a say. A ticket can sway one, so for a refund this counts as unsure."""
    by: str = ""

    def seconded(self, category: str, by: str) -> "Sorting":
        """This unsure guess, given a model's choice. A small model is often wrong, and its word
        for its own certainty is weak, so only agreement makes the guess sure."""
        changes: dict[str, Any] = {"sure": category == self.category, "proposed": True, "by": by}
        if category == self.runner_up or self.category == UNKNOWN:
            rest = round(min(self.confidence, 1 - self.confidence), 3)
            changes |= {"category": category, "runner_up": self.category, "confidence": rest}
        return self.model_copy(update=changes)


class Lookup(BaseModel):
    """What the sender may learn of the orders that they quote."""

    outcome: Literal["found", "none", "unknown", "not_theirs", "several", "unavailable"]
    order: dict[str, Any] = {}
    proven: bool = False
    """The sender is known to own the order."""
    faults: list[str] = []


class Diagnosis(BaseModel):
    severity: Severity
    finding: Finding = "nothing"
    order: dict[str, Any] = {}
    proven: bool = False
    days: int | None = None
    """The policy's limit, when the order is past it."""
    refund: dict[str, Any] | None = None
    concerns: list[str] = []
    """Why a person is needed."""
    by: str = ""

    @property
    def reason(self) -> str:
        return " ".join(self.concerns) or _SETTLED.get(self.finding, "No person is needed.")

    @property
    def hands_over(self) -> bool:
        """Whether the reply says that a person will look. It may not show that an order exists."""
        return any(concern != _NOT_THEIRS for concern in self.concerns)

    def but(self, finding: Finding, concern: str | None = None, **more: Any) -> "Diagnosis":
        concerns = [*self.concerns, concern] if concern else self.concerns
        return self.model_copy(update={"finding": finding, "concerns": concerns, **more})


def look_up(orders: Orders, references: list[str], sender: Mapping[str, str]) -> Lookup:
    """Another customer's order yields no fact at all, so nothing later can leak one."""
    found = {o.facts["order_id"]: o for o in map(orders.get, references) if o is not None}
    standings = [order.standing(sender) for order in found.values()]
    if "not theirs" in standings:
        return Lookup(outcome="not_theirs")
    if len(found) != 1:
        return Lookup(outcome="several" if found else "unknown" if references else "none")
    (order,) = found.values()
    proven = standings == ["theirs"]
    return Lookup(outcome="found", order=dict(order.facts), proven=proven, faults=[*order.faults])


def triage(ticket: Ticket, sorting: Sorting, policy: Policy) -> Diagnosis:
    """What can be said with no order. Only an unsure category needs a person."""
    usual = policy.severity.get(sorting.category) or policy.severity.get(
        sorting.category.casefold(), "medium"
    )
    if not ticket.text:
        concerns = ["The ticket has no text."]
    else:
        concerns = [] if sorting.sure else ["The category is unsure."]
    return Diagnosis(severity="high" if policy.alarms(ticket.plain) else usual, concerns=concerns)


def diagnose(
    ticket: Ticket, sorting: Sorting, lookup: Lookup, policy: Policy, today: date
) -> Diagnosis:
    found = triage(ticket, sorting, policy)
    found.concerns += [f"The ticket mentions {m}." for m in policy.for_people(ticket.plain)]
    if ticket.foreign:
        found.concerns.append("The ticket seems to be in neither English nor Chinese.")
    wish, category = ticket.wish(), sorting.category.casefold()
    about_an_order = wish != "none" or category in ("logistics", "quality", "returns")
    if lookup.outcome == "not_theirs":
        found.concerns.append(_NOT_THEIRS)
    match lookup.outcome:
        case "unavailable":
            return found.but("unavailable", "The order could not be looked up.")
        case "several":
            return found.but("several_orders", "The ticket quotes more than one order.")
        case "none" | "unknown" | "not_theirs" if not about_an_order:
            return found
        case "none" | "unknown" | "not_theirs":
            return found.but("no_order" if lookup.outcome == "none" else "not_found")
    found.order, found.proven = lookup.order, lookup.proven
    status = lookup.order["status"]
    if wish == "refund":
        return _refund(found, ticket, sorting, lookup, policy, today)
    if wish == "unclear":
        finding: Finding = "nothing" if status in ("refunded", UNKNOWN) else "to_review"
        return found.but(finding, "The ticket speaks of money, but is no plain refund request.")
    if status == "lost":
        return found.but("nothing", "The parcel is lost.")
    if status == UNKNOWN and about_an_order:
        return found.but("nothing", "The order's status is unknown.")
    if category == "logistics" and status == "delivered" and ticket.never_came:
        return found.but("nothing", _DISPUTED)
    if category == "returns" and status != "delivered":
        return found.but("nothing", "The return is of an order that is not with the customer.")
    return found


def _refund(
    found: Diagnosis,
    ticket: Ticket,
    sorting: Sorting,
    lookup: Lookup,
    policy: Policy,
    today: date,
) -> Diagnosis:
    amount, status = lookup.order["amount"], lookup.order["status"]
    if status == "refunded":
        return found.but("duplicate")
    if UNKNOWN in (amount, status) or amount <= 0:
        lacking = "status" if status == UNKNOWN else "amount"
        return found.but(
            "to_review", " ".join([f"The order's {lacking} is unknown.", *lookup.faults])
        )
    if other := _lookalike(ticket, lookup.order):
        return found.but("to_review", f"The ticket also quotes {other}, which is no known order.")
    if ticket.amounts() - {amount}:
        return found.but("to_review", "The ticket names a sum that is not the order's total.")

    # An unsure category decides nothing unless all that could apply would decide the same.
    categories = {sorting.category}
    if not sorting.sure or sorting.proposed:
        if status == "delivered" and ticket.never_came:
            return found.but("to_review", _DISPUTED)
        categories |= policy.covered(status)
    windows = [policy.window(category, status) for category in categories]
    if all(window is None for window in windows):
        case = f'the category "{sorting.category}" and the status "{status}"'
        return found.but("not_covered", f"No rule covers a refund for {case}.")
    age = _age(ticket, lookup.order, today)
    if age is None and any(window != float("inf") for window in windows):
        return found.but("to_review", " ".join(["The delivery date is unknown.", *lookup.faults]))
    allowed = {window is not None and (age or 0) <= window for window in windows}
    if allowed == {False} and _dated_unreadably(ticket, lookup.order):
        return found.but("to_review", f'The ticket\'s date, "{ticket.date}", is unclear.')
    if allowed == {False}:
        return found.but("too_late", days=int(max(window or 0 for window in windows)))
    if allowed != {True}:
        return found.but("to_review", "Whether a refund is due depends on the category.")
    return found.but(
        "refund_due", severity="high" if amount > policy.approval_over else found.severity
    )


def _lookalike(ticket: Ticket, order: Mapping[str, Any]) -> str | None:
    """Another number of this order's form, which may be the order that is meant, mistyped."""
    own = [order_key(order[name]) for name in ("order_id", "tracking")]
    form = re.sub(r"\d", r"\\d", re.escape(own[0]))
    quoted = (number for number in ticket.references() if order_key(number) not in own)
    return next((number for number in quoted if re.fullmatch(form, order_key(number))), None)


def _age(ticket: Ticket, order: Mapping[str, Any], today: date) -> int | None:
    """Days from the delivery to the ticket, so that a queue does not cost a customer a refund."""
    if order["delivered"] == UNKNOWN:
        days = order["days_since_delivery"]
        return None if days == UNKNOWN else int(days)
    delivered = date.fromisoformat(order["delivered"])
    with suppress(KingpostError):
        if (written := parse_date(ticket.date)) >= delivered:
            today = written
    return (today - delivered).days


def _dated_unreadably(ticket: Ticket, order: Mapping[str, Any]) -> bool:
    """Whether `_age` had to count up to today, though the ticket may have come in time."""
    try:
        parse_date(ticket.date)
    except KingpostError:
        return bool(ticket.date) and order["delivered"] != UNKNOWN
    return False
