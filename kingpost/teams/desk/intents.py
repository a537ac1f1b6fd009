"""What a message asks, clause by clause. Only what is like the examples is recognised."""

from collections.abc import Collection, Iterable

from pydantic import BaseModel

from kingpost.teams.desk.forms import is_question, is_request

HARMLESS = frozenset({"aside", "thanks"})
URGENT = ("injury", "dispute")
GRAVE = (*URGENT, "privacy")
# How a person is told of each intent. A team's own is given by its name.
MEANINGS = {
    "settled": "says the matter is settled",
    "where": "asks where an order is",
    "late": "says a delivery is late",
    "chasing": "asks for news",
    "lost": "says a parcel is lost",
    "sent_back": "says something was sent back",
    "unwanted": "no longer wants an item",
    "refund": "asks for a refund",
    "no_refund": "does not want a refund",
    "refund_status": "asks about an earlier refund",
    "partial_refund": "asks for part of the money back",
    "refund_elsewhere": "wants a refund paid another way",
    "undecided": "has not decided, or sets a condition",
    "not_received": "says an order did not arrive",
    "cancel": "wants to cancel",
    "change": "wants to change an order",
    "replacement": "asks for a replacement",
    "fault": "reports a fault",
    "own_damage": "caused the damage themselves",
    "wrong_item": "got the wrong item",
    "invoice": "asks about an invoice",
    "billing": "questions a charge",
    "injury": "reports an injury or a danger",
    "privacy": "makes a request about personal data",
    "dispute": "threatens a dispute or legal action",
    "complaint": "makes a complaint",
    "other": "raises another matter",
    "how_to_return": "asks how to return something",
    "terms": "asks about the terms",
    "delivery_options": "asks about delivery options",
    "payment_methods": "asks about ways to pay",
    "password": "needs help with signing in",
    "product": "asks about a product",
    "my_orders": "asks about their orders",
}

# Chances, chosen on tickets that are apart from the examples.
SAID = 0.35
"""A clause is taken to say what is this likely."""
LIKELY = 0.45
"""A message is answered alone if each clause is this likely to be expected, or harmless."""
PLAINLY = 0.65
"""Money moves on no less."""
RIVAL = 0.3
"""Another meaning that is this likely keeps a clause from being answered."""
POSSIBLY = 0.2
"""As does a grave one, or a request for money, that is this likely."""
FAINTLY = 0.25
"""A statement that is this likely to be harmless, and has no likelier meaning, is background."""


class Clause(BaseModel):
    text: str
    chances: dict[str, float] = {}
    """Of its likeliest intents."""

    def chance(self, intents: Iterable[str]) -> float:
        return sum(self.chances.get(intent, 0) for intent in intents)

    def rival(self, expected: Collection[str]) -> str | None:
        """The likeliest other intent, if it is likely enough to matter."""
        rivals = (
            name
            for name, chance in self.chances.items()
            if name not in expected and chance >= (POSSIBLY if name in GRAVE else RIVAL)
        )
        return max(rivals, key=self.chances.__getitem__, default=None)

    def is_background(self, expected: Collection[str]) -> bool:
        """Whether it neither asks nor requests, and leans to nothing but what is expected."""
        others = [chance for name, chance in self.chances.items() if name not in expected]
        if is_question(self.text) or is_request(self.text) or self.chance(GRAVE) >= POSSIBLY:
            return False
        return self.chance(expected) >= FAINTLY and max(others, default=0) <= POSSIBLY


class Reading(BaseModel):
    clauses: list[Clause] = []

    def saying(self, *intents: str, least: float = SAID) -> list[Clause]:
        """The clauses that mean one of these."""
        return [clause for clause in self.clauses if clause.chance(intents) >= least]

    def less_background(self, expected: Collection[str]) -> "Reading":
        """For a reply that only informs. Money moves on a reading of every clause."""
        known = {*expected, *HARMLESS}
        return Reading(clauses=[c for c in self.clauses if not c.is_background(known)])

    @property
    def urgent(self) -> bool:
        return bool(self.saying(*URGENT, least=RIVAL))

    @property
    def only_thanks(self) -> bool:
        """Whether it thanks, and has no room for a request that was taken for an aside."""
        longer = [c for c in self.clauses if len(c.text) > (12 if c.text.isascii() else 4)]
        thanks = self.saying("thanks", least=PLAINLY)
        return bool(thanks) and all(clause in thanks for clause in longer)

    def beyond(self, expected: Collection[str], least: float = LIKELY) -> list[str]:
        """What there is besides the expected and the harmless, in none of the sender's words."""
        known = {*expected, *HARMLESS}
        rivals = [clause.rival(known) for clause in self.clauses]
        said = []
        if names := dict.fromkeys(filter(None, rivals)):
            meant = (MEANINGS.get(name, f"writes about {name.replace('_', ' ')}") for name in names)
            said.append(f"It seems that the customer {' and '.join(meant)}.")
        if any(
            c.chance(known) < least and not r for c, r in zip(self.clauses, rivals, strict=True)
        ):
            said.append("Part of the message is not recognised.")
        return said
