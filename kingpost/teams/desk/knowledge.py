"""A desk's files, each read when it is first needed."""

import asyncio
import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kingpost.core.errors import KingpostError
from kingpost.files import read_rows, usual
from kingpost.teams.desk.batching import Batcher
from kingpost.teams.desk.diagnosis import Lookup
from kingpost.teams.desk.orders import Orders, latest
from kingpost.teams.desk.policy import Policy
from kingpost.teams.desk.reader import Reader
from kingpost.teams.desk.replies import Replies
from kingpost.teams.parts.errors import tool_errors
from kingpost.teams.parts.settings import load

if TYPE_CHECKING:
    from kingpost.teams.desk.classifier import Classifier, Guess

log = logging.getLogger("kingpost")

EMBEDDINGS = ("auto", "english", "multilingual", "none")
MISSES = 3
MAX_EXAMPLES = 100_000
MAX_CATEGORIES = 1_000


@dataclass
class Knowledge:
    """Its properties block the first time. After `prepare` none does."""

    examples_file: Path
    orders_file: Path | None
    policy_file: Path
    replies_file: Path
    intents_file: Path
    embeddings: str = "auto"
    accuracy: float = 0.98
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.embeddings not in EMBEDDINGS:
            raise KingpostError(f"embeddings={self.embeddings} is none of {', '.join(EMBEDDINGS)}.")
        self.reader = Reader(self.intents_file, self.embeddings)
        self._latest = latest(self.orders_file, lambda: Orders(self.orders_file, self.encoding))
        self._misses: int | None = 0
        self._batcher = Batcher[str, "Guess"](lambda texts: self.classifier.classify(texts))

    async def prepare(self) -> None:
        """Read every file, the quick ones first so that a mistake shows before training."""
        await asyncio.to_thread(lambda: (self.policy, self.replies, self.orders, self.classifier))
        named = {name for rule in self.policy.refunds for name in rule.categories or ()}
        taught = set(map(str.casefold, self.examples))
        if self.orders_file and (idle := sorted(n for n in named if n.casefold() not in taught)):
            log.warning(
                "The policy has refund rules for %s, which the examples lack, so those rules will "
                "refund nothing. Name your own categories in a copy of it: --set policy=FILE.",
                " and ".join(f'"{name}"' for name in idle),
            )
        if self.orders_file:
            await asyncio.to_thread(lambda: self.reader.classifier)

    async def guess(self, text: str) -> "Guess":
        return await self._batcher.ask(text)

    def note_lookup(self, lookup: Lookup) -> None:
        """Say so, once, when the first tickets that quote a number all miss the orders file."""
        if self._misses is not None and lookup.outcome != "none":
            self._misses = self._misses + 1 if lookup.outcome == "unknown" else None
            if self._misses == MISSES:
                log.warning(
                    "No ticket's order number has been found in %s, whose numbers look like %s, "
                    "so those tickets go to a person. Is it the right file? Its column of numbers "
                    'may need the header "order_id".',
                    self.orders_file,
                    self.orders.form,
                )

    @cached_property
    def policy(self) -> Policy:
        return load(self.policy_file, Policy)

    @cached_property
    def replies(self) -> Replies:
        return Replies(self.replies_file)

    @cached_property
    def orders(self) -> Orders:
        """As they were last read."""
        return self._latest()

    def orders_now(self) -> Orders:
        """As the file has them now, for whatever decides on money. It blocks."""
        with tool_errors():
            orders = self.orders = self._latest()
        return orders

    @cached_property
    def examples(self) -> dict[str, list[str]]:
        """The texts of each category."""
        return _examples(self.examples_file)

    @cached_property
    def classifier(self) -> "Classifier":
        from kingpost.teams.desk.classifier import learn

        pairs = [(text, name) for name, texts in self.examples.items() for text in texts]
        return learn(pairs, embeddings=self.embeddings, accuracy=self.accuracy)


def _examples(path: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    rows = read_rows(
        path, columns=usual("text", "subject", "category"), required=["text", "category"]
    )
    for count, row in enumerate(rows, 1):
        if row.problem:
            raise KingpostError(f"{path}: {row.problem}")
        subject, text, category = (
            "" if (cell := row.values.get(name)) is None else str(cell)
            for name in ("subject", "text", "category")
        )
        if (text := f"{subject}\n{text}".strip()) and category:  # Else it is not labelled yet.
            found.setdefault(spellings.setdefault(category.casefold(), category), []).append(text)
        if count > MAX_EXAMPLES or len(found) > MAX_CATEGORIES:
            raise KingpostError(
                f"{path} has more than {MAX_EXAMPLES:,} examples or {MAX_CATEGORIES:,} categories. "
                "Give a sample, or merge categories."
            )
    return found
