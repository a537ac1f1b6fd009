"""Which of a run's writes a reported action may be about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kingpost.checks.arguments import holds
from kingpost.checks.claim_phrases import ANYTHING
from kingpost.checks.evidence import Source
from kingpost.checks.facts import facts
from kingpost.checks.movements import WAYS, Movement, is_undone, movements
from kingpost.checks.states import States
from kingpost.checks.verbs import (
    ALSO,
    ALWAYS,
    COMMON,
    LIGHT,
    MONEY,
    NOUNS,
    Report,
    meaning,
    stem,
    verb,
)
from kingpost.checks.walking import leaves, name_words, parsed

_TAKES = re.compile(r"charge|debit|扣")
_TAKEN = re.compile(r"charged|debited|扣")
_FAILED = frozenset({"failed", "failure", "error", "declined", "denied", "rejected", "失败"})


@dataclass(frozen=True, slots=True)
class Action:
    """A write tool, or one call of it that really happened."""

    name: str
    description: str = ""
    args: Mapping[str, Any] = field(default_factory=dict)
    result: Any = None


def failed(action: Action) -> bool:
    """Whether the result says that the call did nothing."""
    result = parsed(action.result)
    if isinstance(result, dict):
        refused = any(result.get(key) is False for key in ("ok", "success"))
        status = str(result.get("status")).lower()
        # reject_claim succeeds with the status "rejected".
        intended = verb(status) in meaning(action.name, action.description).acts
        return refused or bool(result.get("error")) or (status in _FAILED and not intended)
    return isinstance(result, str) and result.lower().startswith(("error", "failed"))


def writes_for(report: Report, done: Sequence[Action], available: Sequence[Action]) -> list[Action]:
    """The writes that could be what the report is about."""
    if report.action == ANYTHING or report.action in LIGHT:
        return list(done)
    tools = [m for a in available if report.action in (m := meaning(a.name, a.description)).acts]
    kin = {report.action, *ALSO.get(report.action, ())}
    kin -= {"refund"} if report.action == "pay" and _TAKEN.search(report.clause) else set()
    words = {stem(word) for word in name_words(report.clause)}
    named = {thing for tool in tools for thing in tool.things & words}
    writes = []
    for action in done:
        own = meaning(action.name, action.description)
        # Where a tool exists for this very action, another does not stand in for it.
        if (
            (kin & own.acts and not (report.action == "credit" and _TAKES.match(action.name)))
            or (not tools and _may_describe(report.action, action))
            or _outcome_shows(report.action, action)
            # Any write updates what it names: "your booking was updated", after add_extra.
            or (report.action == "update" and (about := words & _about(action)) and named <= about)
        ):
            writes.append(action)
    # update_address does not bear out "the price was updated" where update_price exists.
    if len(tools) > 1 and writes:
        made = [meaning(action.name, action.description).things for action in writes]
        shared = frozenset.intersection(*(tool.things for tool in tools))
        given = {
            stem(word)
            for write in writes
            for key, leaf, _ in leaves(dict(write.args))
            if holds(key) not in ("id", "thing", "text")
            for word in name_words(f"{key} {leaf}"[:80])
            if len(word) > 3
        }
        keys = {stem(word) for write in writes for key in write.args for word in name_words(key)}
        named -= shared | NOUNS
        if named and not (named & keys.union(*made) or words & given - shared):
            return []
    return writes


def _about(write: Action) -> set[str]:
    """The words in a write's name and arguments, and in the fields of a brief result."""
    result = parsed(write.result)
    keys = [*write.args, *(result if isinstance(result, dict) and len(result) <= 2 else ())]
    words = {stem(word) for key in keys for word in name_words(str(key)) if len(word) > 3}
    return words | meaning(write.name, write.description).things


def _may_describe(action: str, write: Action) -> bool:
    """Whether an action that no tool is named for may be another word for this write."""
    own = meaning(write.name, write.description)
    if action in own.mentions or action == "update":
        return True
    # A refund blocks no card, but set_autopay may well have enabled something.
    if action not in ALWAYS | MONEY | {"ship"}:
        return own.acts & COMMON <= {"update", "create"}
    sends_money = "send" in own.acts and any(f.kind == "amount" for _, f in facts(dict(write.args)))
    return action == "credit" and sends_money  # send_certificate(amount=100)


def _outcome_shows(action: str, write: Action) -> bool:
    result = parsed(write.result)
    if action in WAYS:
        if isinstance(result, dict) and is_undone(result):
            return False
        if any(movement.way in WAYS[action] for movement in moved_by(write)):
            return True
    states = States()
    states.read(Source("tool", result))
    return action in states.targets


def moved_by(write: Action) -> list[Movement]:
    """The money in a write's arguments and result. A payment may show its debit as negative."""
    moved = [*movements(dict(write.args)), *movements(parsed(write.result))]
    pays = [*map(verb, name_words(write.name))][:1] == ["pay"]
    return [m._replace(way="pay") if pays and m.way == "refund" else m for m in moved]
