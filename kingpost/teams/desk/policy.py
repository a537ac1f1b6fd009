"""The desk's rules, read from a file and applied in code."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from pydantic import Field

from kingpost.teams.desk.exports import status_of
from kingpost.teams.parts.settings import Strict

Severity = Literal["low", "medium", "high"]


class Rule(Strict):
    statuses: list[str]
    categories: list[str] | None = None
    within_days: int | None = Field(None, ge=0)

    def covers(self, category: str, status: str) -> bool:
        return status in map(status_of, self.statuses) and (
            self.categories is None or category.casefold() in map(str.casefold, self.categories)
        )


class Policy(Strict):
    approval_over: float = Field(500, ge=0)
    refunds: tuple[Rule, ...] = ()
    severity: Mapping[str, Severity] = {}
    urgent: Mapping[str, list[str]] = {}
    handover: Mapping[str, list[str]] = {}

    def window(self, category: str, status: str) -> float | None:
        """For how many days after delivery such an order is refunded, or None if it is not."""
        rules = (rule for rule in self.refunds if rule.covers(category, status))
        days = (float("inf") if rule.within_days is None else rule.within_days for rule in rules)
        return max(days, default=None)

    def severity_of(self, category: str, text: str) -> Severity:
        usual = self.severity.get(category) or self.severity.get(category.casefold(), "medium")
        return "high" if self.alarms(text) else usual

    def alarms(self, text: str) -> list[str]:
        """The urgent matters that a text speaks of."""
        return [matter for matter, words in self.urgent.items() if mentions(text, words)]

    def for_people(self, text: str) -> list[str]:
        """The matters in a text that need a person, urgent or not."""
        return self.alarms(text) + [
            m for m, words in self.handover.items() if mentions(text, words)
        ]


def mentions(text: str, words: Iterable[str]) -> bool:
    """Whether a lower-case text holds one of these, as a whole word where words are spaced."""
    return any(
        word in text
        and (not word.isascii() or re.search(rf"\b{re.escape(word)}\b", text, re.ASCII))
        for word in map(str.lower, words)
    )
