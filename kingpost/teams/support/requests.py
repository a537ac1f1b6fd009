"""Which parts of a message the orders and the policy can answer, and which need a person."""

from dataclasses import dataclass

from kingpost.teams.desk.diagnosis import status_intents, unreadable
from kingpost.teams.desk.forms import is_question, is_request, supposes
from kingpost.teams.desk.intents import HARMLESS, LIKELY, PLAINLY, RIVAL, Clause, Reading
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.support.answers import OrderAnswer, PolicyAnswer

OF_ORDERS = ("where", "late", "chasing", "my_orders")
OF_POLICY = ("terms", "how_to_return", "delivery_options", "payment_methods", "password", "product")
_BESIDE = frozenset({*HARMLESS, "settled", "no_refund", "unwanted"})
_ASKABLE = frozenset({*OF_POLICY, *OF_ORDERS, *_BESIDE, "undecided"})
# What needs a person when it has happened, and is a matter of policy when it is only supposed.
_EVENTS = ("sent_back", "refund_status", "lost", "not_received", "fault", "wrong_item")
_SUPPOSABLE = _ASKABLE.union(_EVENTS)
OF_AN_ORDER = 0.85
"""With no order number, a question that is less surely about an order may be about the terms."""
# "Can I return it?" has too few words to find the passage that says for how long.
RETURNS = ("How many days after delivery can I return an item?", "几天内可以退货？")


@dataclass
class Question:
    clauses: list[Clause]
    """The clause that asks, after any that supposes its case."""
    follows: bool = False
    """It is too slight to stand alone ("and what does that cost?"), and leans on the one before."""

    @property
    def texts(self) -> list[str]:
        return [clause.text for clause in self.clauses]

    @property
    def doubtful(self) -> bool:
        """Whether it may be no question at all, so that only a sure answer will do."""
        asked = self.clauses[-1]
        return asked.chance(OF_POLICY) < LIKELY and not is_question(asked.text)


def questions(ticket: Ticket, reading: Reading) -> list[Question]:
    """What the policy might answer. No examples can list every shop's topics, so that is whatever
    asks, unless it reads as a request for action or as a matter for a person."""
    found: list[Question] = []
    general = not ticket.references()
    for before, clause in zip([None, *reading.clauses], reading.clauses, strict=False):
        asks, of_policy = is_question(clause.text), clause.chance(OF_POLICY)
        supposed = general and supposes(clause.text)
        case = [before] if before and _is_case(before, general) else []
        allowed = _SUPPOSABLE if supposed else _ASKABLE
        if clause.rival(allowed) or (not asks if supposed else clause.chance(_EVENTS) >= RIVAL):
            continue
        if clause.rival({*OF_ORDERS, *_BESIDE}) not in OF_POLICY:
            if not asks and (of_policy < LIKELY / 2 or is_request(clause.text)):
                continue
            if clause.chance(OF_ORDERS) >= (PLAINLY if general else LIKELY):
                continue
        slight = len(clause.text.split()) <= 5 if clause.text.isascii() else len(clause.text) <= 6
        after = bool(found) and found[-1].clauses[-1] is before
        found.append(Question([*case, clause], after and asks and slight and of_policy < LIKELY))
    return found


def _is_case(clause: Clause, general: bool) -> bool:
    """Whether it only sets out the case that the next clause asks about."""
    if is_question(clause.text) or not supposes(clause.text):
        return False
    return not clause.rival(_SUPPOSABLE if general else _ASKABLE)


def concerns(
    ticket: Ticket, reading: Reading, order: OrderAnswer | None, policy: PolicyAnswer | None
) -> list[str]:
    """Why the answers are not the whole answer to a message."""
    answered = policy.answered if policy else []
    rest = Reading(clauses=[c for c in reading.clauses if c.text not in answered])
    expected = set(_BESIDE if answered else _BESIDE - {"unwanted"})
    if answered and not ticket.references():
        expected.add("undecided")  # Whoever asks about the terms has often not made up their mind.
    if order and order.outcome != "not_asked":
        statuses = [facts["status"] for facts in order.orders] or [None]
        unclear = [c for c in rest.saying(*OF_ORDERS) if c.chance(OF_ORDERS) < OF_AN_ORDER]
        if not ticket.references() and any(c.chance(OF_POLICY) >= 0.1 for c in unclear):
            return ["The message may ask about the terms, and not about an order."]
        expected |= {"my_orders"}.union(*(status_intents(ticket, s) for s in statuses))
        if "lost" in statuses and rest.saying(*OF_ORDERS):
            return ["An order is recorded as lost.", *rest.beyond(expected)]
    if answered:
        rest = rest.less_background(expected)
    return unreadable(ticket, reading) + rest.beyond(expected)


def unmatched(reading: Reading, order: OrderAnswer | None) -> list[str]:
    """Why a person must look for the order. It may be real, and under other details than the
    sender gave, so nobody is left with "not found"."""
    if order and order.unknown:
        return ["The message quotes a number that is not known to be its sender's order."]
    if order and order.outcome == "not_found" and reading.saying(*OF_ORDERS):
        return ["No order is known to be the sender's."]
    return []


def is_small_talk(reading: Reading) -> bool:
    """Whether a message plainly asks for nothing."""
    return reading.saying(*_BESIDE, least=PLAINLY) == reading.clauses
