"""What the inbox's list says of each item, and what its card leads with."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kingpost.checks.masking import Mask, input_id, masker
from kingpost.checks.money import CURRENCY_KEYS, Money, money_of, sum_in
from kingpost.core.jsonish import digest
from kingpost.core.run import Approval
from kingpost.core.task import BY_HAND
from kingpost.server.service import Service
from kingpost.store.queries.inbox import View
from kingpost.store.runs import RunRecord


@dataclass(eq=False)
class Summary:
    """`ask` is None for a run that was handed over. `known` is what the run has found out."""

    record: RunRecord
    ask: Approval | None
    known: Sequence[Any]

    @property
    def key(self) -> str:
        return f"ask-{self.ask.id}" if self.ask else f"run-{self.record.id}"

    @property
    def id(self) -> str:
        """Its key in a form that is safe as the id of an element."""
        return f"card-{digest(self.key)[:12]}"

    @property
    def kind(self) -> str:
        if self.ask:
            return self.ask.kind
        return "escalation" if self.record.status == "escalated" else "flag"

    @property
    def ticket(self) -> str:
        """The input's own id, or else that of the run."""
        run = self.record.options.get(BY_HAND, {}).get("run", self.record.root)
        return input_id(self.record.input) or str(run)

    @cached_property
    def hide(self) -> Mask:
        return masker(self.record.id, self.record.input)

    @cached_property
    def money(self) -> Money | None:
        """Of the call as it was approved, if it was edited."""
        ask = self.ask
        args = ask and ((ask.kind == "call" and ask.value) or ask.args)
        return money_of(args, [self.record.input, *self.known]) if args else None

    @property
    def since(self) -> float:
        return self.ask.created if self.ask else self.record.ended or self.record.created

    @property
    def may_be_picked(self) -> bool:
        """Whether it can be decided with no word typed, and so among others."""
        return self.kind in ("call", "review", "flag")


async def listed(service: Service, view: View, limit: int) -> list[Summary]:
    """The head of the queue. No journal is read, but for the currency of a sum."""
    items = await service.inbox.queue(view, limit)
    paying = {item.record.id for item in items if item.ask and sum_in(item.ask.args or {})}
    known = defaultdict(list)
    for run, value in await service.inbox.results_with(CURRENCY_KEYS, paying):
        known[run].append(value)
    for item in items:
        known[item.record.id] += item.record.options.get(BY_HAND, {}).get("results", {}).values()
    return [Summary(item.record, item.ask, known[item.record.id]) for item in items]
