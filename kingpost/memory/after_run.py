"""What a finished run leaves in memory: its facts, its turns, a summary and a lesson."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kingpost.core.jsonish import as_text, digest
from kingpost.memory.records import storable
from kingpost.memory.window import condense, fold, shorten
from kingpost.models.tokens import count_messages
from kingpost.store.memory import conversations
from kingpost.store.memory.memories import Entry, Kind, Scope

MAX_ON_SUBJECT = 20
_LISTED = 8
_TOLD = ("args", "result", "status", "by", "reason")
"""The fields of an effect or an approval that are kept. A draft answer is not among them."""
_SUCCESSES = ("done", "partial")
_MERGED_TOKENS = 600
_COUNTED = re.compile(r"(\d+) runs: (.*)")


@dataclass(frozen=True, slots=True)
class Ending:
    """How a run ended. `effects` are its writes, and `decisions` what people decided."""

    run: str
    input: Any
    output: Any
    status: str
    reason: str
    session: str | None
    effects: Sequence[Mapping[str, Any]]
    decisions: Sequence[Mapping[str, Any]]
    subject: str
    facts: Sequence[Entry]


def record(ending: Ending, window_tokens: int, scope: Scope) -> None:
    # An anonymous conversation is nobody else's business, so the team does not learn from it.
    recallable = scope.owner.user is not None or ending.session is None
    if recallable and ending.status in _SUCCESSES:
        # Each only once, or a retry would bring back what has since been replaced or forgotten.
        new = [fact for fact in ending.facts if conversations.mark_recorded(scope, fact.id, "fact")]
        if new:
            scope.put(new)
            conversations.outdate_answers(scope)
    mark = digest(ending.status, ending.output, len(ending.effects), len(ending.decisions))
    if not conversations.mark_recorded(scope, ending.run, mark):
        return
    now = time.time()
    if ending.session and window_tokens:
        window = conversations.read_window(scope.conn, scope.id, ending.session)
        window = extended(window, ending, window_tokens)
        conversations.write_window(scope, ending.session, window, now)
    texts: dict[Kind, str] = {"summary": summary(ending, now) if recallable else ""}
    texts["lesson"] = lesson(ending)
    subject = storable(ending.subject)[:200] or "general"
    left = [
        Entry(f"{kind}:{ending.run}", storable(text), kind, None, ending.session, ending.run)
        for kind, text in texts.items()
        if text
    ]
    if not texts["summary"]:
        scope.forget([f"summary:{ending.run}"])  # It may tell of writes that are now undone.
    scope.put([entry._replace(subject=subject, created=now) for entry in left])
    on_subject = scope.on_subject(subject)
    for kind in texts:
        _merge(scope, [entry for entry in on_subject if entry.kind == kind])


def extended(window: dict[str, Any], ending: Ending, tokens: int) -> dict[str, Any]:
    """The window with this run's turns, and its oldest turns folded if it no longer fits."""
    answer = f"(No answer was given: the run ended {ending.status}.)"
    if ending.status in _SUCCESSES and ending.output is not None:
        note = "(Only part of this was done.) " if ending.status == "partial" else ""
        answer = note + as_text(ending.output)
    room = tokens * 3 // 4
    turns = [turn for turn in window["turns"] if turn["run"] != ending.run]
    for role, text in (("user", as_text(ending.input)), ("assistant", answer)):
        content = shorten(storable(text), room // 2 - 5)
        turns.append({"role": role, "content": content, "run": ending.run})
    cut = 0
    while cut < len(turns) - 2 and count_messages(turns[cut:]) > room:
        cut += 2
    text = fold(window["summary"], turns[:cut], tokens - room) if cut else window["summary"]
    return {"summary": text, "turns": turns[cut:]}


def summary(ending: Ending, now: float) -> str:
    """What was asked, what was really written and what people decided. The answer is left out:
    it is a model's word, and a later run would take it for a fact."""
    if not (ending.effects or ending.decisions or ending.status == "done"):
        return ""
    day = time.strftime("%Y-%m-%d", time.gmtime(now))
    parts = [f"{day}, run {ending.run} ({ending.status}). Asked: {_brief(ending.input, 80)}"]
    for title, items in (("Did", ending.effects), ("Decided", ending.decisions)):
        if items:
            more = f"; and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
            parts.append(f"{title}: {'; '.join(map(_action, items[:_LISTED]))}{more}")
    return " | ".join(parts)


def lesson(ending: Ending) -> str:
    """A line for operators, worded so that runs which went the same way read the same."""
    tools = ", ".join(sorted({_action(effect, _TOLD) for effect in ending.effects}))
    text = f"Ended {ending.status} " + (f"after {tools}." if tools else "with no writes.")
    if ending.status != "done" and ending.reason:
        text += f" Why: {_brief(ending.reason, 80)}"
    if ending.decisions:
        told = dict.fromkeys(_action(d, ("args", "by")) for d in ending.decisions[:_LISTED])
        text += f" Needed a person: {'; '.join(told)}"
    return text


def _action(item: Mapping[str, Any], without: Sequence[str] = ()) -> str:
    names = (name for name in _TOLD if item.get(name) not in (None, "") and name not in without)
    fields = [f"{name}={_brief(item[name], 40)}" for name in names]
    return " ".join([item["tool"], *fields])


def _brief(value: Any, tokens: int) -> str:
    return " ".join(shorten(as_text(value), tokens).split())


def _merge(scope: Scope, entries: list[Entry]) -> None:
    """Past the limit, the older half becomes one memory, under the newest of their runs."""
    if len(entries) <= MAX_ON_SUBJECT:
        return
    entries.sort(key=lambda entry: not entry.id.startswith("merged:"))
    old = entries[: -MAX_ON_SUBJECT // 2]
    lines = [line for entry in old for line in entry.text.splitlines()]
    text = _tally(lines) if old[0].kind == "lesson" else condense(lines, _MERGED_TOKENS)
    id = f"merged:{digest(old[0].kind, old[0].subject)[:12]}"
    scope.forget([entry.id for entry in old])
    scope.put([old[-1]._replace(id=id, text=text, session=None)])


def _tally(lines: list[str]) -> str:
    """The commonest lessons, each with the number of runs that taught it."""
    counts: Counter[str] = Counter()
    for line in lines:
        counted = _COUNTED.fullmatch(line)
        counts[counted[2] if counted else line] += int(counted[1]) if counted else 1
    others = counts.pop("Other lessons.", 0)
    kept = counts.most_common(MAX_ON_SUBJECT)
    if others := others + counts.total() - sum(count for _, count in kept):
        kept.append(("Other lessons.", others))
    return "\n".join(f"{count} runs: {text}" for text, count in kept)
