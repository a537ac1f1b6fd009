"""What a finished run leaves in memory: its facts, a summary and a lesson."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kingpost.core.jsonish import as_text, digest
from kingpost.memory.records import new_entry, storable
from kingpost.memory.window import shorten
from kingpost.store.memory import answers
from kingpost.store.memory.memories import Entry, Scope, on_subject

MAX_ON_SUBJECT = 20
_LISTED = 8
_TOLD = ("args", "result", "status", "by", "reason")
"""The fields of an effect or an approval that are kept. A draft answer is not among them."""
_SUCCESSES = ("done", "partial")
_SAID_TOKENS, _DATA_TOKENS = 20_000, 500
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


def record(run: FinishedRun, scope: Scope) -> None:
    # An anonymous conversation is private, so the team does not learn from it.
    recallable = scope.owner.user is not None or run.session is None
    if recallable and run.status in _SUCCESSES:
        # Each only once, or a retry would bring back what has since been replaced or forgotten.
        facts = [new_entry(**f, id=id, run=run.id) for id, f in (run.facts or {}).items()]
        if new := [fact for fact in facts if answers.mark_recorded(scope, fact.id, "fact")]:
            scope.put(new)
            answers.outdate_answers(scope)
    mark = digest(run.status, run.output, len(run.effects), len(run.decisions))
    if not answers.mark_recorded(scope, run.id, mark):
        return
    now = time.time()
    told = Entry(f"summary:{run.id}", "", "summary", None, run.session, run.id, None, now)
    if recallable and not (told := told._replace(text=summary(run))).text:
        scope.forget([told.id])  # It may tell of writes that are now undone.
    subject, text = storable(run.subject)[:200] or "general", storable(lesson(run))
    taught = told._replace(id=f"lesson:{run.id}", text=text, kind="lesson", subject=subject)
    scope.put([told, taught] if told.text else [taught])
    _merge(scope, [e for e in on_subject(scope.conn, scope.owner, subject) if e.kind == "lesson"])


def summary(run: FinishedRun) -> str:
    """What was asked, what was really written and what people decided. The answer is left out:
    it is a model's word, and a later run would take it for a fact."""
    if not (run.effects or run.decisions or run.status == "done"):
        return ""
    asked = _brief(run.input, _SAID_TOKENS if isinstance(run.input, str) else _DATA_TOKENS)
    parts = [f"Asked: {asked}" + ("" if run.status == "done" else f" | Ended {run.status}")]
    for title, items in (("Did", run.effects), ("Decided", run.decisions)):
        if items:
            more = f"; and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
            parts.append(f"{title}: {'; '.join(map(_action, items[:_LISTED]))}{more}")
    return storable(" | ".join(parts))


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
    """Past the limit, the older half of the lessons becomes one. Summaries are never merged,
    since they hold a user's own words."""
    if len(entries) <= MAX_ON_SUBJECT:
        return
    entries.sort(key=lambda entry: not entry.id.startswith("merged:"))
    old = entries[: -MAX_ON_SUBJECT // 2]
    lines = [line for entry in old for line in entry.text.splitlines()]
    id = f"merged:{digest(old[0].kind, old[0].subject)[:12]}"
    scope.forget([entry.id for entry in old])
    scope.put([old[-1]._replace(id=id, text=_tally(lines), session=None)])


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
