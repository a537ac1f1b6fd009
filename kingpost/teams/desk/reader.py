"""Reads messages by the examples in an intents file. The desk and the support team share it."""

import asyncio
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kingpost import Context, Tool, ToolError, tool
from kingpost.checks.walking import fold
from kingpost.core.errors import KingpostError
from kingpost.teams.desk.batching import Batcher
from kingpost.teams.desk.clauses import clauses, tidied
from kingpost.teams.desk.intents import Clause, Reading
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.parts.settings import load

if TYPE_CHECKING:
    from kingpost.teams.desk.classifier import Classifier

INTENTS = Path(__file__).with_name("intents.yaml")
MAX_CLAUSES = 60
REMEMBERED = 10_000

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d\u3400-\u9fff]+")


class Reader:
    def __init__(self, file: Path, embeddings: str = "auto") -> None:
        self._file, self._embeddings = file, embeddings
        self._recent: dict[str, dict[str, float]] = {}
        self._batcher = Batcher[str, dict[str, float]](self._chances)

        @tool(risk="read", timeout=900)  # The first call may have to fetch a model and learn.
        async def read_intents(clauses: list[str]) -> Reading:
            """Give what each clause of a message is likely to mean, as learnt from examples."""
            return await self.read_clauses(clauses)

        self.tool: Tool = read_intents

    async def read(self, ctx: Context, ticket: Ticket) -> Reading:
        """A ticket's reading, which is empty if it cannot be had."""
        if not (parts := clauses_of(ticket)):
            return Reading()
        try:
            return Reading(**await ctx.call(self.tool, clauses=parts) or {})
        except ToolError:
            return Reading()

    async def read_clauses(self, parts: list[str]) -> Reading:
        """A message that is too long to be routine has its last clauses left unrecognised."""
        found = await asyncio.gather(*map(self._batcher.ask, parts[:MAX_CLAUSES]))
        read = [Clause(text=t, chances=c) for t, c in zip(parts, found, strict=False)]
        return Reading(clauses=read + [Clause(text=t) for t in parts[MAX_CLAUSES:][:1]])

    @cached_property
    def examples(self) -> dict[str, list[str]]:
        """The clauses of each intent."""
        lines = load(self._file, dict[str, str])
        found = {k: [*filter(None, map(tidied, text.splitlines()))] for k, text in lines.items()}
        if lacking := [name for name in ("aside", "refund") if not found.get(name)]:
            raise KingpostError(
                f'{self._file} has no example of "{lacking[0]}". Start from the desk\'s own.'
            )
        return found

    @cached_property
    def _refund_words(self) -> set[str]:
        return set(_WORD.findall(" ".join(self.examples["refund"])))

    def strange_to_refunds(self, clause: str, item: str) -> list[str]:
        """The words of a request for a refund that no example of one has. A sentence vector hardly
        moves for the word or two that name another card, or a part of the order."""
        known = self._refund_words | set(_WORD.findall(fold(item)))
        return [word for word in _WORD.findall(clause) if word not in known]

    @cached_property
    def classifier(self) -> "Classifier":
        """It blocks the first time."""
        from kingpost.teams.desk.classifier import learn

        pairs = [(text, name) for name, texts in self.examples.items() for text in texts]
        return learn(pairs, embeddings=self._embeddings, clauses=True)

    def _chances(self, texts: list[str]) -> list[dict[str, float]]:
        """Greetings come again and again, and each of a team's workers may read one message."""
        if len(self._recent) > REMEMBERED:
            self._recent.clear()
        new = [text for text in dict.fromkeys(texts) if text not in self._recent]
        self._recent.update(zip(new, self.classifier.chances(new), strict=True))
        return [self._recent[text] for text in texts]


def clauses_of(ticket: Ticket) -> list[str]:
    """Its clauses, less those that only give the sender's name."""
    name = set(_WORD.findall(fold(f"{ticket.customer} {ticket.email.partition('@')[0]}")))
    parts = clauses(ticket.text, ticket.references())
    # A sender chooses their own name, so it excuses no more than a name's worth of words.
    return [p for p in parts if len(words := _WORD.findall(p)) > 3 or not name >= set(words)]
