"""Whether a refund is made unattended, waits for approval, or is left to a person. No I/O."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.files import parse_date
from kingpost.teams.desk.diagnosis import UNPROVEN, Diagnosis, Lookup, Sorting, without_order
from kingpost.teams.desk.intents import PLAINLY, POSSIBLY, Reading
from kingpost.teams.desk.orders import UNKNOWN
from kingpost.teams.desk.policy import Policy
from kingpost.teams.desk.tickets import Ticket

_WAITED = {"where", "late", "chasing", "lost"}
# What a customer may say beside the request, and still agree with the records.
_FITTING = {
    "lost": {*_WAITED, "not_received"},
    # What is said of a parcel's journey may be of its journey back.
    "returned": {
        *_WAITED - {"lost"},
        "not_received",
        "sent_back",
        "fault",
        "wrong_item",
        "refund_status",
    },
    "delivered": {"fault", "how_to_return"},
    "processing": _WAITED,
    "shipped": _WAITED,
}


def is_asked(reading: Reading, status: str | None) -> bool:
    """Whether a ticket may be asking for money. To ask after a refund that is owed is to."""
    owed = ("refund_status",) if status in ("lost", "returned") else ()
    return bool(reading.saying("refund", "partial_refund", *owed, least=POSSIBLY))


def decide(
    found: Diagnosis,
    ticket: Ticket,
    sorting: Sorting,
    reading: Reading,
    lookup: Lookup,
    policy: Policy,
    today: date,
    strange_words: Callable[[str, str], list[str]],
) -> Diagnosis:
    """For a ticket that may be asking for a refund."""
    order = lookup.order
    expected = {"refund", "unwanted", *_FITTING.get(order.get("status", ""), ())}
    found = found.but("to_review", *reading.beyond(expected))
    if not order:
        return without_order(found.but("no_order", "The ticket asks for a refund."), lookup)
    if order["status"] == "refunded":
        return found.but("duplicate", "The order was refunded before.", *lookup.faults)
    if not (left := lookup.refundable):
        return found.but("nothing", "What is left to refund is unknown.", *lookup.faults)
    sums = ticket.amounts() - {order["amount"]}
    named = next(iter(sums)) if len(sums) == 1 and 0 < min(sums) < left else None
    meant = reading.saying("refund", "refund_status", "partial_refund")
    unmeant = reading.saying("no_refund", "undecided")
    if unmeant or not meant or (reading.saying("partial_refund") and not named):
        return found.but("to_review", *([] if found.concerns else ["The request is unclear."]))

    asks = reading.saying("refund", least=PLAINLY)
    item = "" if ", " in order["item"] else order["item"]  # To name one of several asks for part.
    strange = any(strange_words(clause.text, item) for clause in asks)
    holds = {
        "The ticket does not plainly ask for a refund.": not asks,
        "The request has words that no example of a plain one has.": strange,
        "The ticket names a sum that is not the order's total.": sums,
        UNPROVEN: not lookup.proven,
        f"The refund is over {policy.approval_over:g}.": (named or left) > policy.approval_over,
    }
    found.holds = [why for why, applies in holds.items() if applies] + lookup.faults
    found.holds += _uncovered(ticket, sorting, order, policy, today)
    if not (found.holds or found.concerns):
        found.holds += reading.beyond(expected, least=PLAINLY)
    return found.but(
        "refund_due",
        amount=named or left,
        cleared=not (found.holds or found.concerns),
        severity="high" if left > policy.approval_over else found.severity,
    )


def _uncovered(
    ticket: Ticket, sorting: Sorting, order: Mapping[str, Any], policy: Policy, today: date
) -> list[str]:
    """Why no rule of the policy lets this refund through, if none does."""
    category = sorting.category if sorting.sure and not sorting.proposed else UNKNOWN
    if (window := policy.window(category, order["status"])) is None:
        return [f'The order\'s status is "{order["status"]}", and no rule refunds it unattended.']
    if window == float("inf"):
        return []
    if (age := _age(ticket, order, today)) is None:
        return ["The delivery date is unknown."]
    return [f"It was delivered {age} days ago, and the limit is {window:g}."] * (age > window)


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
