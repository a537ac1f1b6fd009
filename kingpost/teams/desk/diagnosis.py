"""From a ticket, its reading, its order and the policy to what should be done. No I/O."""

import re
from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import BaseModel

from kingpost.teams.desk.forms import is_question
from kingpost.teams.desk.intents import LIKELY, PLAINLY, Reading
from kingpost.teams.desk.orders import UNKNOWN, Order, Orders, Standing
from kingpost.teams.desk.policy import Policy, Severity
from kingpost.teams.desk.reader import clauses_of
from kingpost.teams.desk.tickets import MAX_CHARACTERS, Ticket

Finding = Literal[
    "nothing",
    "status",
    "no_order",
    "not_found",
    "unavailable",
    "several_orders",
    "refund_due",
    "waiting",
    "refunded",
    "duplicate",
    "to_review",
    "not_approved",
    "not_made",
]
UNPROVEN = "The ticket does not show that its sender owns the order."
ON_ITS_WAY = ("processing", "shipped")
_ASKS_STATUS = ("where", "late", "chasing")
_ABOUT_AN_ORDER = ("logistics", "quality", "returns")
_SETTLED = {
    "status": "The reply gives the order's status.",
    "no_order": "The reply asks for the order number.",
    "refunded": "The refund was made.",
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

    outcome: Literal[
        "found", "none", "unknown", "not_theirs", "anonymous", "several", "unavailable"
    ]
    order: dict[str, Any] = {}
    proven: bool = False
    """The sender is known to own the order."""
    withheld: bool = False
    """The sender shows no tie to the order. An approver may see it, and the sender may not."""
    refundable: float = 0
    faults: list[str] = []
    unknown: list[str] = []
    """Numbers that may be orders and are not in the file."""
    form: str = ""
    """What the file's numbers look like, for a person who wonders whether it is the right file."""


class Diagnosis(BaseModel):
    severity: Severity
    finding: Finding = "nothing"
    order: dict[str, Any] = {}
    proven: bool = False
    withheld: bool = False
    answers: list[str] = []
    """The intents that have a ready answer."""
    amount: float | None = None
    """The refund to propose, when it is not the order's total."""
    cleared: bool = False
    """The refund may be made unattended."""
    holds: list[str] = []
    """Why it may not. An approval settles these."""
    refund: dict[str, Any] | None = None
    concerns: list[str] = []
    """Why a person is needed."""
    by: str = ""

    @property
    def reason(self) -> str:
        return " ".join(self.concerns) or _SETTLED.get(self.finding, "No person is needed.")

    @property
    def why_ask(self) -> str:
        """Every reason for which the refund waits for approval, or "" if it does not."""
        reasons = dict.fromkeys([*self.holds, *self.concerns, *[UNPROVEN] * (not self.proven)])
        return "" if self.cleared else " ".join(reasons) or "It is not cleared."

    @property
    def told(self) -> "Diagnosis":
        """What a reply may say. Of a withheld order, that is what it says of one that is absent."""
        if self.withheld and self.finding != "refunded":
            return self.but("not_found", UNPROVEN, order={})
        return self

    def but(self, finding: Finding, *concerns: str, **more: Any) -> "Diagnosis":
        changes = {"finding": finding, "concerns": [*self.concerns, *concerns], **more}
        return self.model_copy(update=changes)


def look_up(
    orders: Orders, references: list[str], quoted: list[str], sender: Mapping[str, str]
) -> Lookup:
    """Another customer's order yields no fact at all, and steers the search as an absent one would.
    Numbers in `quoted` mail count only if the sender's own words hold none that could be one."""

    def having(*standings: Standing) -> dict[str, Order]:
        found = ((number, orders.get(number)) for number in references)
        return {n: order for n, order in found if order and order.standing(sender) in standings}

    # A file with no owners at all is like a tracking page, where the number is enough.
    told: Standing = "theirs" if orders.has_owners else "anonymous"
    if not (having(told) or any(map(orders.could_hold, references))):
        references = references + quoted
    own = having(told)
    meant = own or ({} if having("not theirs") else having("anonymous"))
    found = {order.facts["order_id"]: order for order in meant.values()}
    if len(found) > 1:
        return Lookup(outcome="several" if own else "anonymous")
    if having("not theirs") and not found:
        return Lookup(outcome="not_theirs")
    if not found:
        outcome: Any = "unknown" if references else "none"
        return Lookup(outcome=outcome, unknown=references[:3], form=orders.form)
    (order,) = found.values()
    return Lookup(
        outcome="found",
        order=dict(order.facts),
        proven=order.standing(sender) == "theirs",
        withheld=not own,
        refundable=order.refundable,
        faults=[*order.faults],
        unknown=[n for n in references if orders.could_hold(n) and n not in meant],
    )


def triage(ticket: Ticket, sorting: Sorting, policy: Policy) -> Diagnosis:
    """What can be said from the category alone. Only an unsure one needs a person."""
    if not ticket.text:
        concerns = ["The ticket has no text."]
    else:
        concerns = [] if sorting.sure else ["The category is unsure."]
    return Diagnosis(severity=policy.severity_of(sorting.category, ticket.plain), concerns=concerns)


def unreadable(ticket: Ticket, reading: Reading) -> list[str]:
    """Why the reading of a ticket cannot be relied on."""
    doubts = {
        "The ticket has no words of the sender's own that could be read.": not reading.clauses,
        "The ticket seems to be in neither English nor Chinese.": ticket.foreign,
        "The ticket is too long to be read whole.": ticket.length > MAX_CHARACTERS,
        "The last message of the thread may not be the customer's.": ticket.answered,
    }
    return [doubt for doubt, holds in doubts.items() if holds]


def begin(
    ticket: Ticket, sorting: Sorting, reading: Reading, lookup: Lookup, policy: Policy
) -> Diagnosis:
    """What holds whatever the ticket asks."""
    concerns = [f"The ticket mentions {matter}." for matter in policy.for_people(ticket.plain)]
    concerns += unreadable(ticket, reading)
    if lookup.order and lookup.unknown:
        concerns.append(f"The ticket also quotes {lookup.unknown[0]}, no order of its sender's.")
    return Diagnosis(
        severity="high" if reading.urgent else policy.severity_of(sorting.category, ticket.plain),
        order=lookup.order,
        proven=lookup.proven,
        withheld=lookup.withheld,
        concerns=concerns,
    )


def without_order(found: Diagnosis, lookup: Lookup) -> Diagnosis:
    """A number that is not found may be the file's fault, so no customer is left with that."""
    match lookup.outcome:
        case "unavailable":
            return found.but("unavailable", "The order could not be looked up.")
        case "several":
            return found.but("several_orders", "The ticket quotes more than one order.")
        case "not_theirs":
            return found.but("not_found", "The ticket quotes another customer's order.")
        case "anonymous":
            return found.but("not_found", UNPROVEN)
        case "unknown":
            numbers = " or ".join(lookup.unknown)
            why = f"The orders file has no {numbers}. Its numbers look like {lookup.form}."
            return found.but("not_found", why)
    return found.but("no_order")


def status_intents(ticket: Ticket, status: str | None) -> set[str]:
    """The intents to which an order's status is the whole answer. None is for no order."""
    if status == "delivered":
        return {"where"}
    if status is not None and status not in ON_ITS_WAY:
        return set()
    # Above quoted mail, "any news?" asks after whatever that mail was about.
    return set(_ASKS_STATUS) - ({"chasing"} if ticket.quoted else set())


def is_settled(ticket: Ticket, reading: Reading) -> bool:
    """Whether a ticket may be closed. "It came" and "it came?" have the same words."""
    asks = re.search("[?？]", ticket.text) or any(is_question(c.text) for c in reading.clauses)
    return not asks and bool(reading.saying("settled", least=PLAINLY))


def answer(
    found: Diagnosis,
    ticket: Ticket,
    sorting: Sorting,
    reading: Reading,
    lookup: Lookup,
    ready: Collection[str],
) -> Diagnosis:
    """For a ticket that asks for no refund. `ready` has the intents with a ready answer."""
    signature = {*clauses_of(ticket)} - {*clauses_of(ticket.unsigned())}
    reading = Reading(clauses=[c for c in reading.clauses if c.text not in signature])
    found.answers = [n for n in ready if n != "thanks" and reading.saying(n, least=LIKELY)]
    if "settled" in found.answers and not is_settled(ticket, reading):
        found.answers.remove("settled")
    expected, status = {"no_refund", *found.answers}, lookup.order.get("status")
    if asks := reading.saying(*_ASKS_STATUS):
        expected |= status_intents(ticket, status)
    elif "thanks" in ready and reading.only_thanks:
        found.answers = found.answers or ["thanks"]
    # Of a parcel that has come, an unclear statement may be a complaint.
    informs = asks and status in ON_ITS_WAY
    concerns = (reading.less_background(expected) if informs else reading).beyond(expected)
    if asks and status and status not in ON_ITS_WAY and (concerns or status != "delivered"):
        concerns.append(f'The order\'s status is "{status}".')
    if not (concerns or asks or found.answers or found.concerns):
        concerns = ["No request in the ticket is recognised."]
    found = found.but("status" if asks else "nothing", *concerns)
    if found.concerns:
        found.answers = []
    about_an_order = asks or (found.concerns and sorting.category.casefold() in _ABOUT_AN_ORDER)
    if not found.order and (about_an_order or (lookup.outcome != "none" and not found.answers)):
        return without_order(found, lookup)
    return found
