"""What a batch came to. It holds counts and a few rows, however long the file is."""

import re
from collections import Counter
from typing import Any

from kingpost.checks.masking import mask, masker
from kingpost.cli.batch.particulars import LONGEST
from kingpost.cli.batch.running import Result
from kingpost.cli.terminal import coloured, one_line, say
from kingpost.core.chat import Usage
from kingpost.core.jsonish import as_text
from kingpost.core.verdict import without_steps
from kingpost.reports.wording import count, duration, spent

NOTES = {
    "earlier": "From earlier runs, not run again: {}. To run afresh, add --afresh.",
    "other": "Begun with other settings or another version of the team: {}.",
    "kept": "Not run afresh, having made a write or been put to a person, or being unfinished "
    "or pruned: {}.",
    "pruned": "Pruned, so that only the status is left: {}.",
    "repeats": "The same as an earlier row, id and all, and so given its result: {}.",
    "unread": "Could not be read: {}.",
}
GROUPS = ("category", "severity")
MOST_VALUES = 500
MOST_LISTED = 200
_OTHERS = "(others)"
_PARTICULAR = re.compile(r"(?<![A-Za-z0-9-])[A-Za-z-]*+\d[A-Za-z0-9-]*+(?:[.,]\d+)*")


class Summary:
    def __init__(self) -> None:
        self.rows, self.usage, self._to_follow_up = 0, Usage(), 0
        self._statuses, self._notes, self._reasons = Counter[str](), Counter[str](), Counter[str]()
        self._groups = {name: Counter[str]() for name in GROUPS}
        self._wording: dict[str, str] = {}
        self.listed: list[dict[str, Any]] = []

    def add(self, result: Result) -> None:
        self.rows += 1
        self.usage += result.usage
        self._statuses[result.status] += 1
        self._notes.update(result.notes)
        output = result.output if isinstance(result.output, dict) else {}
        for name, counts in self._groups.items():
            if output.get(name) not in (None, ""):
                _tally(counts, as_text(output[name])[:100])
        if why := _why_a_person(result, output):
            hide = masker(result.run or "", {"id": result.id})
            why = one_line(hide(why[:2000]), LONGEST)
            self._to_follow_up += result.status == "done"
            # Reasons that differ only in their numbers and ids are counted as one.
            kind = _tally(self._reasons, _PARTICULAR.sub("#", why))
            self._wording[kind] = why if self._wording.get(kind, why) == why != _OTHERS else kind
            if len(self.listed) < MOST_LISTED:
                id = "" if result.id is None else as_text(result.id)[:100]
                self.listed.append(
                    {"id": id, "run": result.run, "status": result.status, "reason": why}
                )

    def as_json(self, seconds: float) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "status": dict(self._statuses.most_common()),
            **{name: dict(counts.most_common()) for name, counts in self._groups.items()},
            "needs_person": self._reasons.total(),
            "to_follow_up": self._to_follow_up,
            "reasons": {self._wording[kind]: n for kind, n in self._reasons.most_common()},
            "first_for_a_person": self.listed,
            "notes": {name: self._notes[name] for name in NOTES},
            "seconds": round(seconds, 3),
            "tokens": self.usage.tokens,
            "cost": self.usage.cost,
            "unpriced": self.usage.unpriced,
        }


def _tally(counts: Counter[str], value: str) -> str:
    value = value if value in counts or len(counts) < MOST_VALUES else _OTHERS
    counts[value] += 1
    return value


def _why_a_person(result: Result, output: dict[str, Any]) -> str:
    if output.get("needs_human") is True and result.status in ("done", "partial"):
        return as_text(output.get("reason") or "The team asks for a person.")
    if result.status in ("done", "cancelled"):
        return ""
    return (
        f"Waiting: {result.asks}" if result.asks else without_steps(result.reason) or result.status
    )


def notes_of(summary: dict[str, Any]) -> list[str]:
    return [NOTES[name].format(count(n, "row")) for name, n in summary["notes"].items() if n]


def tell(summary: dict[str, Any]) -> None:
    took = duration(summary["seconds"])
    cost = spent(summary["tokens"], summary["cost"], summary["unpriced"])
    say((f"{count(summary['rows'], 'row')} in {took}, {cost}", "bold"))
    for name in ("status", *GROUPS):
        counts = list(summary[name].items())
        parts: list[str | tuple[str, str]] = []
        for value, n in counts[:10]:
            shown = coloured(value) if name == "status" else one_line(mask(value), 40)
            parts += [", ", shown, f" {n:,}"]
        if counts:
            more = f", and {len(counts) - 10:,} more" if counts[10:] else ""
            say(f"  {name.capitalize():<10}", *parts[1:], more)
    if needing := summary["needs_person"]:
        say((f"For a person: {count(needing, 'row')}", "bold"))
        reasons = list(summary["reasons"].items())
        for reason, n in reasons[:8]:
            say(f"  {n:>6,}  {one_line(reason, 200)}")
        if rest := sum(n for _, n in reasons[8:]):
            say(f"  {rest:>6,}  Other reasons.")
    for note in notes_of(summary):
        say((note, "yellow"))
