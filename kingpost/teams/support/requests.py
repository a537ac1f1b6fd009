"""Which parts of a message the orders and the policy can answer, and which need a person."""

from kingpost.teams.desk.diagnosis import status_intents, unreadable
from kingpost.teams.desk.intents import HARMLESS, LIKELY, PLAINLY, Clause, Reading
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.support.answers import OrderAnswer, PolicyAnswer

OF_ORDERS = ("where", "late", "chasing", "my_orders")
OF_POLICY = ("terms", "how_to_return", "delivery_options", "payment_methods", "password", "product")
_BESIDE = frozenset({*HARMLESS, "settled", "no_refund", "unwanted"})
# "Can I return it?" has too few words to find the passage that says for how long.
RETURNS = ("How many days do I have to return an item?", "几天内可以退货？")


def questions(reading: Reading) -> list[Clause]:
    """The clauses that the policy might answer: questions on it, and those like no example."""
    taken = {*OF_ORDERS, *_BESIDE}
    return [
        clause
        for clause in reading.clauses
        if (clause.chance(taken) < LIKELY or clause.rival(taken) in OF_POLICY)
        and not clause.rival({*taken, *OF_POLICY})
    ]


def concerns(
    ticket: Ticket, reading: Reading, order: OrderAnswer | None, policy: PolicyAnswer | None
) -> list[str]:
    """Why the answers are not the whole answer to a message."""
    answered = policy.answered if policy else []
    rest = Reading(clauses=[c for c in reading.clauses if c.text not in answered])
    expected = set(_BESIDE if answered else _BESIDE - {"unwanted"})
    if order and order.outcome != "not_asked":
        statuses = [facts["status"] for facts in order.orders] or [None]
        expected |= {"my_orders"}.union(*(status_intents(ticket, s) for s in statuses))
        if "lost" in statuses and rest.saying(*OF_ORDERS):
            return ["An order is recorded as lost.", *rest.beyond(expected)]
    return unreadable(ticket, reading) + rest.beyond(expected)


def is_small_talk(reading: Reading) -> bool:
    """Whether a message plainly asks for nothing."""
    return reading.saying(*_BESIDE, least=PLAINLY) == reading.clauses
