"""An action that an answer reports must be among the run's writes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kingpost.checks.actions import Action, failed, moved_by, writes_for
from kingpost.checks.arguments import holds
from kingpost.checks.claim_phrases import ANYTHING, field_report, reports
from kingpost.checks.evidence import Evidence, Figures, KnownIds, Source, cents, squash
from kingpost.checks.excerpts import needle_for_id
from kingpost.checks.facts import Fact, emails, facts, role, scan
from kingpost.checks.grounding import MAX_PROBLEMS, ungrounded
from kingpost.checks.language import is_foreign
from kingpost.checks.movements import WAYS, Movement, Results, come_to, is_undecided
from kingpost.checks.promises import promises
from kingpost.checks.states import States, flat_facts, shape
from kingpost.checks.verbs import (
    ALWAYS,
    COMMON,
    MONEY,
    THING,
    VAGUE,
    Report,
    meaning,
    verb,
)
from kingpost.checks.walking import leaves, normal, parsed, prose_of

UNREADABLE = "The answer is in a language in which its claims of action cannot be checked."
_INSTEAD = re.compile(r"\b(?:from|replaced|instead of|original|previous|old)\b|[由从原]")
_ASKED = re.compile("request|submit|申请|提交")
_OTHER_AMOUNT = "the write was for another amount"


def unbacked_claims(
    answer: Any,
    done: Sequence[Action],
    available: Sequence[Action],
    evidence: Evidence,
    *,
    general: bool = False,
    waiting: bool = False,
    strict: bool = False,
) -> list[str]:
    """One sentence for each action that the answer reports, and that neither a write in `done`
    nor the state in a trusted source bears out. `available` are the worker's write tools.

    With `general` the answer may tell of the world, so only what the worker says that it did, or
    could have done with its tools, is a claim. An answer in another language than English or
    Chinese is a problem in itself if the worker could have written and did not, or with `strict`
    even if it did. So is one that says that the work is under way when nothing was written, unless
    it is `waiting` for a person."""
    prose = prose_of(parsed(answer)) if available and (strict or not done) else ""
    if prose and is_foreign(prose):
        return [UNREADABLE]
    offered = {act for a in (*available, *done) for act in meaning(a.name, a.description).acts}
    problems: dict[str, None] = {}
    judged = set()
    for report, found in _claims(parsed(answer), offered):
        if report in judged or not _counts(report, offered):
            continue
        if general and report.frame != "own" and report.action not in offered:
            continue
        judged.add(report)
        # After any write, such as a cancellation, money may well be on its way.
        if report.frame == "promise" and (done or report.action not in offered):
            continue
        ids = {squash(f.text): f.text for f in found if f.kind in ("id", "email")}
        fault = _fault(report, ids, found, done, available, evidence)
        evidence.seek(map(needle_for_id, ids) if fault else ())
        # That something was paid does not bear out a new payment of another sum.
        new = fault == _OTHER_AMOUNT and (report.frame, report.action) == ("fresh", "pay")
        if fault and (
            new or report.frame == "own" or not evidence.index(States).shows(report, ids, found)
        ):
            problems[f'The answer says "{report.clause.strip()[:160]}", but {fault}.'] = None
            if len(problems) == MAX_PROBLEMS:
                break
    if prose and not (done or problems or waiting):
        return _empty_promises(prose, offered, evidence, general)
    return list(problems)


def _empty_promises(
    prose: str, offered: Collection[str], evidence: Evidence, general: bool
) -> list[str]:
    for report in promises(prose, offered):
        if report.frame == "imminent" or not (general or evidence.index(States).goes_on(report)):
            return [
                f'The answer says "{report.clause[:160]}", but this run made no write, and '
                "nothing more is done once it has answered."
            ]
    return []


def _claims(answer: Any, offered: Collection[str]) -> Iterator[tuple[Report, list[Fact]]]:
    beside: dict[int, list[Fact]] = {}
    for key, leaf, record in leaves(answer):
        if key and (action := field_report(key, leaf)):
            if id(record) not in beside:
                beside[id(record)] = flat_facts(record)
            found = beside[id(record)]
            named = "".join(f" for {f.text}" for f in found[:3] if f.kind == "id")
            yield Report(action, "state", f"{key}: {leaf}{named}"), found
        elif isinstance(leaf, str):
            for report in reports(normal(leaf), offered):
                addresses = [Fact("email", address) for address in emails(report.clause)]
                # The clause is in lower case, in which a code such as JW6LEQ looks like a word.
                codes = [Fact("id", code) for code in _codes(leaf) if code.lower() in report.clause]
                yield report, [*scan(report.clause), *addresses, *codes]


@lru_cache(maxsize=1)
def _codes(text: str) -> list[str]:
    ids = {fact.text for fact in scan(normal(text)) if fact.kind == "id"}
    return sorted(name for name in ids if name.isupper() and not scan(name.lower()))[:50]


def _counts(report: Report, offered: Collection[str]) -> bool:
    if report.action == ANYTHING:
        return bool(offered)
    if report.frame != "own" and report.action not in ALWAYS | MONEY and _is_background(report):
        return False
    if report.action in offered or report.action in ALWAYS:
        return True
    if report.frame == "state" or report.action not in COMMON:
        return False
    return report.action not in VAGUE or THING.search(report.clause.lower()) is not None


def _is_background(report: Report) -> bool:
    """Whether it is the reason for something else, and lies before this turn."""
    return (report.frame == "state" or "already" in report.clause) and report.clause.startswith(
        ("because ", "since ")
    )


def _fault(
    report: Report,
    ids: Mapping[str, str],
    found: Sequence[Fact],
    done: Sequence[Action],
    available: Sequence[Action],
    evidence: Evidence,
) -> str:
    action, amounts = report.action, [fact for fact in found if fact.kind == "amount"]
    done = [write for write in done if not (failed(write) or _is_idle(report, write, evidence))]
    fault = _mismatch(report, ids, amounts, writes_for(report, done, available))
    # Where no tool takes payments, what was bought has been paid for.
    if fault and action == "pay" and not any(_is_for(action, tool) for tool in available):
        buying = [w for w in done if not _is_for("refund", w)]
        moved = [m for write in buying for m in moved_by(write) if m.way in ("pay", "plain")]
        if come_to(moved, [cents(fact.value) for fact in amounts]):
            return _mismatch(report, ids, [], buying)
    return fault


def _is_idle(report: Report, write: Action, evidence: Evidence) -> bool:
    """Whether a write only asked for the money to move, or gave back a record of old payments."""
    result = parsed(write.result)
    if report.action not in WAYS or not isinstance(result, dict):
        return False
    if _is_for(report.action, write):
        return is_undecided(str(result.get("status"))) and not _ASKED.search(report.clause)
    return evidence.index(Results).only_repeat(result, WAYS[report.action])


def _is_for(action: str, tool: Action) -> bool:
    return action in meaning(tool.name, tool.description).acts


def _mismatch(
    report: Report, ids: Mapping[str, str], amounts: Sequence[Fact], writes: Sequence[Action]
) -> str:
    if not writes:
        return "this run made no such write"
    if ids:
        # Most claims name just what a write was given.
        given = [w for w in writes if all(_is_argument(name, w) for name in ids)]
        # A change may name what it replaced, which the write does not.
        swap = report.action in ("update", "exchange") and _INSTEAD.search(report.clause)
        swap = swap if any(_targets(w.args) & ids.keys() for w in writes) else None
        if not (given or swap) and (other := _other_target(ids, writes)):
            return f"this run made no such write for {other if '@' in other else other.upper()}"
        writes = given or [w for w in writes if _targets(w.args) & ids.keys()] or writes
    groups = [writes, *([write] for write in writes if len(writes) > 1)]
    if amounts and not any(_moved(amounts, group, report.action) for group in groups):
        return _OTHER_AMOUNT
    return ""


def _is_argument(name: str, write: Action) -> bool:
    return any(isinstance(value, str) and squash(value) == name for value in write.args.values())


def _other_target(ids: Mapping[str, str], writes: Sequence[Action]) -> str:
    """An id of a kind that the writes were aimed at, which none of them touched."""
    shapes = {shape(name) for write in writes for name in _targets(write.args)}
    touched = KnownIds()
    touched.read(Source("tool", [[dict(w.args), parsed(w.result)] for w in writes]))
    for name, text in ids.items():
        known = name in touched.ids or text in touched.emails or f"*{name}" in touched.ids
        if not known and shape(name) in shapes:
            return text
    return ""


def _targets(args: Mapping[str, Any]) -> set[str]:
    names = {fact.text for _, fact in facts(dict(args)) if fact.kind == "id"}
    names.update(e for _, leaf, _ in leaves(dict(args)) for e in emails(str(leaf)))
    return {squash(name) for name in names}


def _moved(amounts: Sequence[Fact], writes: Sequence[Action], action: str) -> bool:
    """Whether one of a claim's amounts is what the writes moved, each or in all."""
    wanted = {cents(fact.value) for fact in amounts}
    for write in writes:
        for key, leaf in write.args.items():
            if type(leaf) is int and leaf in wanted and role(key) == "minor":
                return True
    for key, fact in facts([parsed(write.result) for write in writes]):
        if fact.kind == "amount" and cents(fact.value) in wanted and verb(key.lower()) == action:
            return True  # charge=6.0
    asked = [
        fact
        for write in writes
        for key, leaf, record in leaves(dict(write.args))
        if holds(key) == "money"
        for _, fact in facts(
            {key: leaf, "unit": record["unit"]} if "unit" in record else {key: leaf}
        )
        if fact.kind == "amount"
    ]
    if asked:
        sums = {cents(f.value) for f in asked} | {sum(cents(f.value) for f in asked)}
        if any(f.unitless for f in asked):
            sums |= {s // 100 for s in sums if s % 100 == 0}
        return any(cents(f.value) in sums or (f.unitless and f.value in sums) for f in amounts)
    moved = [movement for write in writes for movement in moved_by(write)]
    named = [m for m in moved if m.way in WAYS.get(action, ()) or _is_the_amount(m)]
    if named and action in MONEY:
        return come_to(named, wanted)
    results = Evidence()
    results.add([parsed(write.result) for write in writes])
    if action not in MONEY or not results.index(Figures).money:
        return True
    return any(not ungrounded(f"${fact.value:.2f}", results) for fact in amounts[:5])


def _is_the_amount(movement: Movement) -> bool:
    return movement.way == "plain" and movement.path[0] in ("amount", "金额")
