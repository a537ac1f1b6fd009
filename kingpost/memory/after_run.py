"""What a finished run leaves in memory: its facts, its turns, a summary and a lesson."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kingpost.core.jsonish import as_text, digest
from kingpost.memory.records import new_entry, storable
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
class FinishedRun:
    """How a run ended. `effects` are its writes, and `decisions` what people decided."""

    id: str
    input: Any
    output: Any
    status: str
    reason: str
    user: str | None
    session: str | None
    effects: Sequence[Mapping[str, Any]] = ()
    decisions: Sequence[Mapping[str, Any]] = ()
    subject: str = ""
    facts: Mapping[str, Mapping[str, Any]] | None = None
    """The arguments of each `ctx.remember`, by an id."""


def record(run: FinishedRun, window_tokens: int, scope: Scope) -> None:
    # An anonymous conversation is private, so the team does not learn from it.
    recallable = scope.owner.user is not None or run.session is None
    if recallable and run.status in _SUCCESSES:
        # Each only once, or a retry would bring back what has since been replaced or forgotten.
        facts = [new_entry(**f, id=id, run=run.id) for id, f in (run.facts or {}).items()]
        if new := [fact for fact in facts if conversations.mark_recorded(scope, fact.id, "fact")]:
            scope.put(new)
            conversations.outdate_answers(scope)
    mark = digest(run.status, run.output, len(run.effects), len(run.decisions))
    if not conversations.mark_recorded(scope, run.id, mark):
        return
    now = time.time()
    if run.session and window_tokens:
        window = conversations.read_window(scope.conn, scope.id, run.session)
        window = extended(window, run, window_tokens)
        conversations.write_window(scope, run.session, window, now)
    texts: dict[Kind, str] = {"summary": summary(run, now) if recallable else ""}
    texts["lesson"] = lesson(run)
    subject = storable(run.subject)[:200] or "general"
    left = [
        Entry(f"{kind}:{run.id}", storable(text), kind, None, run.session, run.id)
        for kind, text in texts.items()
        if text
    ]
    if not texts["summary"]:
        scope.forget([f"summary:{run.id}"])  # It may tell of writes that are now undone.
    scope.put([entry._replace(subject=subject, created=now) for entry in left])
    on_subject = scope.on_subject(subject)
    for kind in texts:
        _merge(scope, [entry for entry in on_subject if entry.kind == kind])


def extended(window: dict[str, Any], run: FinishedRun, tokens: int) -> dict[str, Any]:
    """The window with this run's turns, and its oldest turns folded if it no longer fits."""
    answer = f"(No answer was given: the run ended {run.status}.)"
    if run.status in _SUCCESSES and run.output is not None:
        note = "(Only part of this was done.) " if run.status == "partial" else ""
        answer = note + as_text(run.output)
    room = tokens * 3 // 4
    turns = [turn for turn in window["turns"] if turn["run"] != run.id]
    for role, text in (("user", as_text(run.input)), ("assistant", answer)):
        content = shorten(storable(text), room // 2 - 5)
        turns.append({"role": role, "content": content, "run": run.id})
    cut = 0
    while cut < len(turns) - 2 and count_messages(turns[cut:]) > room:
        cut += 2
    text = fold(window["summary"], turns[:cut], tokens - room) if cut else window["summary"]
    return {"summary": text, "turns": turns[cut:]}


def summary(run: FinishedRun, now: float) -> str:
    """What was asked, what was really written and what people decided. The answer is left out:
    it is a model's word, and a later run would take it for a fact."""
    if not (run.effects or run.decisions or run.status == "done"):
        return ""
    day = time.strftime("%Y-%m-%d", time.gmtime(now))
    parts = [f"{day}, run {run.id} ({run.status}). Asked: {_brief(run.input, 80)}"]
    for title, items in (("Did", run.effects), ("Decided", run.decisions)):
        if items:
            more = f"; and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
            parts.append(f"{title}: {'; '.join(map(_action, items[:_LISTED]))}{more}")
    return " | ".join(parts)


def lesson(run: FinishedRun) -> str:
    """A line for operators, worded so that runs which went the same way read the same."""
    tools = ", ".join(sorted({_action(effect, _TOLD) for effect in run.effects}))
    text = f"Ended {run.status} " + (f"after {tools}." if tools else "with no writes.")
    if run.status != "done" and run.reason:
        text += f" Why: {_brief(run.reason, 80)}"
    if run.decisions:
        told = dict.fromkeys(_action(d, ("args", "by")) for d in run.decisions[:_LISTED])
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
