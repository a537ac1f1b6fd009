"""Replies put together from templates and looked-up facts."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import get_args

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kingpost.core.errors import KingpostError
from kingpost.teams.desk.diagnosis import Diagnosis, Finding
from kingpost.teams.desk.exports import COLUMNS
from kingpost.teams.desk.orders import UNKNOWN
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.parts.money import with_currency
from kingpost.teams.parts.settings import Strict, load

_UNSPOKEN = ("nothing", "refund_due")


class Wording(Strict):
    """The sentences of one language."""

    greeting: str
    opening: Mapping[str, str]
    order: str
    findings: Mapping[Finding, str]
    handover: str
    closing: str
    answers: Mapping[str, str] = {}
    """By intent."""
    statuses: Mapping[str, str] = {}
    joiner: str = " "


_template = lru_cache(1024)(ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string)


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
                *(*words.opening.values(), *words.findings.values(), *words.answers.values()),
            ):
                try:
                    order = dict.fromkeys([*COLUMNS, "status_name"], "shipped")
                    _template(sentence).render(customer="x", order=order, money="x", category="x")
                except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
                    raise KingpostError(f'{path}: in "{sentence}", {error}.') from None

    def _wording(self, ticket: Ticket) -> Wording:
        return self._languages.get(ticket.language) or next(iter(self._languages.values()))

    def ready(self, ticket: Ticket) -> list[str]:
        """The intents that have a ready answer in the ticket's language."""
        return list(self._wording(ticket).answers)

    def acknowledge(self, ticket: Ticket) -> str:
        """A reply that says only that the ticket has arrived."""
        words = self._wording(ticket)
        return self._letter(ticket, [words.opening["other"]], Diagnosis(severity="low"), "")

    def write(self, ticket: Ticket, category: str, found: Diagnosis) -> str:
        words = self._wording(ticket)
        openings = {name.casefold(): opening for name, opening in words.opening.items()}
        of_order = found.order and found.finding != "nothing"
        routine = found.answers and not of_order
        body = [openings.get("other" if routine else category.casefold(), openings["other"])]
        body += [words.order] if of_order else []
        body += [
            words.findings.get(found.finding, "")
            * (found.finding != "status" or not found.concerns),
            *map(words.answers.__getitem__, found.answers),
        ]
        return self._letter(ticket, [*body, words.handover * bool(found.concerns)], found, category)

    def essentials(self, ticket: Ticket, category: str, found: Diagnosis) -> list[str]:
        """What no rewrite may lose: the decision, the handover and a parcel's tracking number."""
        words = self._wording(ticket)
        decision = "" if found.finding == "status" else words.findings.get(found.finding, "")
        sentences = [decision, words.handover * bool(found.concerns)]
        kept = self._filled(ticket, sentences, found, category)
        if found.order.get("status") == "shipped" and found.order["tracking"] != UNKNOWN:
            kept.append(found.order["tracking"])
        return list(filter(None, kept))

    def _letter(self, ticket: Ticket, body: list[str], found: Diagnosis, category: str) -> str:
        words = self._wording(ticket)
        parts = [words.greeting, *body, words.closing]
        greeting, *sentences, closing = self._filled(ticket, parts, found, category)
        return f"{greeting}\n\n{words.joiner.join(filter(None, sentences))}\n\n{closing}"

    def _filled(
        self, ticket: Ticket, sentences: list[str], found: Diagnosis, category: str
    ) -> list[str]:
        words = self._wording(ticket)
        order = dict.fromkeys(COLUMNS, "") | {k: v for k, v in found.order.items() if v != UNKNOWN}
        order["status_name"] = words.statuses.get(order["status"], order["status"])
        amount = (found.refund or order)["amount"]
        money = "" if amount == "" else with_currency(float(amount), order["currency"])
        facts = {"customer": ticket.customer, "order": order, "money": money, "category": category}
        return [_template(sentence).render(facts) for sentence in sentences]
