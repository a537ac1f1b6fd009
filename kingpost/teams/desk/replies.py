"""Replies put together from templates and looked-up facts."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import get_args

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kingpost.core.errors import KingpostError
from kingpost.teams.desk.diagnosis import Diagnosis, Finding
from kingpost.teams.desk.orders import COLUMNS, UNKNOWN
from kingpost.teams.desk.policy import mentions
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.parts.money import with_currency
from kingpost.teams.parts.settings import Strict, load

_UNSPOKEN = ("nothing", "refund_due")


class Answer(Strict):
    words: list[str]
    say: str


class Wording(Strict):
    """The sentences of one language."""

    greeting: str
    opening: Mapping[str, str]
    order: str
    findings: Mapping[Finding, str]
    handover: str
    closing: str
    next: Mapping[str, str] = {}
    answers: tuple[Answer, ...] = ()
    statuses: Mapping[str, str] = {}
    joiner: str = " "


@lru_cache(maxsize=1024)
def _template(source: str) -> Template:
    return ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string(source)


class Replies:
    """A file of sentences by language. Each is tried once here, so none fails on a real ticket."""

    def __init__(self, path: Path) -> None:
        self._languages = load(path, dict[str, Wording])
        if not self._languages:
            raise KingpostError(f"{path} has no language. Start from the desk's replies.yaml.")
        for language, words in self._languages.items():
            lacking = [f for f in get_args(Finding) if f not in (*words.findings, *_UNSPOKEN)]
            if lacking := lacking + ["other"] * ("other" not in words.opening):
                raise KingpostError(f'{path}: "{language}" has no sentence for "{lacking[0]}".')
            for sentence in (
                *(words.greeting, words.order, words.handover, words.closing),
                *(*words.opening.values(), *words.findings.values(), *words.next.values()),
                *(answer.say for answer in words.answers),
            ):
                try:
                    order = dict.fromkeys([*COLUMNS, "status_name"], "shipped")
                    _template(sentence).render(customer="x", order=order, money="x", days=1)
                except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
                    raise KingpostError(f'{path}: in "{sentence}", {error}.') from None

    def _wording(self, ticket: Ticket) -> Wording:
        return self._languages.get(ticket.language) or next(iter(self._languages.values()))

    def answers(self, ticket: Ticket) -> list[str]:
        """The ready answers whose words are in the ticket."""
        return [a.say for a in self._wording(ticket).answers if mentions(ticket.plain, a.words)]

    def can_answer(self, ticket: Ticket, category: str) -> bool:
        """Whether there is anything to say to such a ticket beyond thanks."""
        if category.casefold() == "inquiry":
            return bool(self.answers(ticket))
        return category.casefold() in map(str.casefold, self._wording(ticket).next)

    def acknowledge(self, ticket: Ticket) -> str:
        """A reply that says only that the ticket has arrived."""
        words = self._wording(ticket)
        return self._letter(ticket, [words.opening["other"]], Diagnosis(severity="low"))

    def write(self, ticket: Ticket, category: str, found: Diagnosis) -> str:
        words = self._wording(ticket)
        spellings = {name.casefold(): name for name in ("inquiry", *words.opening, *words.next)}
        category = spellings.get(category.casefold(), category)
        body = [words.opening.get(category, words.opening["other"])]
        if found.order:
            body.append(words.order)
        if category == "inquiry":
            body += self.answers(ticket)
        if found.finding not in _UNSPOKEN:
            body.append(words.findings[found.finding])
        sends_back = (category, found.finding) == ("returns", "refunded") and category in words.next
        if found.hands_over:
            body.append(words.handover)
        elif sends_back or (found.finding == "nothing" and category in words.next):
            body.append(words.next[category])
        return self._letter(ticket, body, found)

    def essentials(self, ticket: Ticket, found: Diagnosis) -> list[str]:
        """What no rewrite may lose: the decision, the handover and a parcel's tracking number."""
        words = self._wording(ticket)
        sentences = [words.findings.get(found.finding, ""), words.handover * found.hands_over]
        kept = self._filled(ticket, sentences, found)
        if found.order.get("status") == "shipped" and found.order["tracking"] != UNKNOWN:
            kept.append(found.order["tracking"])
        return list(filter(None, kept))

    def _letter(self, ticket: Ticket, body: list[str], found: Diagnosis) -> str:
        words = self._wording(ticket)
        parts = [words.greeting, *body, words.closing]
        greeting, *sentences, closing = self._filled(ticket, parts, found)
        return f"{greeting}\n\n{words.joiner.join(filter(None, sentences))}\n\n{closing}"

    def _filled(self, ticket: Ticket, sentences: list[str], found: Diagnosis) -> list[str]:
        words = self._wording(ticket)
        order = dict.fromkeys(COLUMNS, "") | {k: v for k, v in found.order.items() if v != UNKNOWN}
        order["status_name"] = words.statuses.get(order["status"], order["status"])
        amount = (found.refund or order)["amount"]
        money = "" if amount == "" else with_currency(float(amount), order["currency"])
        facts = {"customer": ticket.customer, "order": order, "money": money, "days": found.days}
        return [_template(sentence).render(facts) for sentence in sentences]
