"""What a message asks, clause by clause. Only what is like the examples is recognised."""

from collections.abc import Collection, Iterable

from pydantic import BaseModel

from kingpost.teams.desk.forms import is_question, is_request

HARMLESS = frozenset({"aside", "thanks"})
URGENT = ("injury", "dispute")
GRAVE = (*URGENT, "privacy")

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
        if names := ", ".join(dict.fromkeys(filter(None, rivals))):
            said.append(f"The message reads as: {names}.")
        if any(
            c.chance(known) < least and not r for c, r in zip(self.clauses, rivals, strict=True)
        ):
            said.append("Part of the message is not recognised.")
        return said
