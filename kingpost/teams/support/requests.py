"""Which parts of a message the orders and the policy can answer, and which need a person."""

import re

from kingpost.teams.desk.diagnosis import status_intents, unreadable
from kingpost.teams.desk.intents import HARMLESS, LIKELY, PLAINLY, Clause, Reading
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.support.answers import OrderAnswer, PolicyAnswer

OF_ORDERS = ("where", "late", "chasing", "my_orders")
OF_POLICY = ("terms", "how_to_return", "delivery_options", "payment_methods", "password", "product")
_BESIDE = frozenset({*HARMLESS, "settled", "no_refund", "unwanted"})
# "Can I return it?" has too few words to find the passage that says for how long.
RETURNS = ("How many days do I have to return an item?", "几天内可以退货？")
_SUPPOSING = re.compile(r"if |如果|要是|假如|.*的话$")


def questions(reading: Reading) -> list[list[Clause]]:
    """What the policy might answer: clauses that ask of it, and those like no example. A question
    has with it the clause before, if that only supposes a case."""
    taken = {*OF_ORDERS, *_BESIDE}
    found: list[list[Clause]] = []
    for clause in reading.clauses:
        open = clause.chance(taken) < LIKELY or clause.rival(taken) in OF_POLICY
        if open and not clause.rival({*taken, *OF_POLICY}):
            if found and _SUPPOSING.match(found[-1][-1].text):
                found[-1].append(clause)
            else:
                found.append([clause])
    return found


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
        expected |= {"my_orders"}.union(*(status_intents(ticket, s) for s in statuses))
        if "lost" in statuses and rest.saying(*OF_ORDERS):
            return ["An order is recorded as lost.", *rest.beyond(expected)]
    return unreadable(ticket, reading) + rest.beyond(expected)


def is_small_talk(reading: Reading) -> bool:
    """Whether a message plainly asks for nothing."""
    return reading.saying(*_BESIDE, least=PLAINLY) == reading.clauses
