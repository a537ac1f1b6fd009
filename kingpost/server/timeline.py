"""A run's attempts along a line of time. Only time that was measured is drawn as work."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from kingpost.core.jsonish import Json

_PAUSE_SHARE = 0.35
_RESTING = ("waiting", "sleeping", "idle")
_BREAKS = ("crash", "retry")
"""The events of a run before which no process was working on it."""


class Span(NamedTuple):
    """`status` is one of `_RESTING`, or "work", or empty while that is not known."""

    start: float
    end: float
    status: str = ""


@dataclass(frozen=True, slots=True)
class Bar:
    """`start` and `length` are percentages of the line."""

    status: str
    start: float
    length: float
    seconds: float


@dataclass(frozen=True, slots=True)
class Row:
    step: Json
    bars: Sequence[Bar]

    @property
    def worked(self) -> float:
        return sum(bar.seconds for bar in self.bars if bar.status not in _RESTING)

    @property
    def waited(self) -> float:
        return sum(bar.seconds for bar in self.bars if bar.status in _RESTING)


def timeline(run: Json, steps: Sequence[Json], at_work: bool) -> list[Row]:
    """Bars for each of a story's steps that began. `at_work` says that a process has the run.
    Time in which nothing worked is drawn short, or an hour's wait would leave no room."""
    now = run["ended"] or time.time()
    breaks = [event["time"] for event in run["events"] if event["kind"] in _BREAKS]
    spans = [
        (step, [span for each in step["attempts"] for span in _spans(each, breaks, now, at_work)])
        for step in steps
        if step["attempts"]
    ]
    changes: Counter[float] = Counter()
    for start, end, status in (span for _, own in spans for span in own):
        changes[start] += status not in _RESTING
        changes[end] -= status not in _RESTING
    stretches, busy = [], 0
    for start, end in pairwise(sorted(changes)):
        busy += changes[start]
        stretches.append((start, end, busy > 0))
    longest = _PAUSE_SHARE * sum(end - start for start, end, works in stretches if works) or 1
    at: defaultdict[float, float] = defaultdict(float)
    for start, end, works in stretches:
        at[end] = at[start] + (end - start if works else min(end - start, longest))
    scale = 99 / (max(at.values(), default=0) or 1)

    def bar(start: float, end: float, status: str) -> Bar:
        length = max((at[end] - at[start]) * scale, 0 if status == "idle" else 0.8)
        return Bar(status, round(at[start] * scale, 2), round(length, 2), end - start)

    return [Row(step, [bar(*span) for span in own]) for step, own in spans]


def _spans(attempt: Json, breaks: Sequence[float], now: float, at_work: bool) -> list[Span]:
    """Calls and waits have their own times. The rest of what was measured is shared among the
    gaps between them, so the gap that holds a restart or a queue is left mostly idle."""
    pieces = [*_pieces(attempt, breaks, now)]
    left = attempt["worked"] - sum(end - start for start, end, kind in pieces if kind == "work")
    gaps = sorted(end - start for start, end, kind in pieces if not kind)
    share = float("inf")
    # What a step is doing now has not been measured yet.
    for place, gap in enumerate([] if at_work and attempt["status"] == "running" else gaps):
        if gap > (even := max(left, 0) / (len(gaps) - place)):
            share = even
            break
        left -= gap
    status = "running" if attempt["status"] in _RESTING else attempt["status"]
    spans: list[Span] = []
    for start, end, kind in pieces:
        turn = start if kind else max(start, end - share)
        for span in (
            Span(start, turn, "idle"),
            Span(turn, end, kind if kind in _RESTING else status),
        ):
            if spans and spans[-1].status == span.status:
                spans[-1] = spans[-1]._replace(end=span.end)
            elif span.end > span.start:
                spans.append(span)
    return spans


def _pieces(attempt: Json, breaks: Sequence[float], now: float) -> Iterator[Span]:
    """The attempt's whole time, cut up by what is known of it."""
    at, end = attempt["started"], max(attempt["ended"] or now, attempt["started"])
    known = [Span(moment, moment, "break") for moment in breaks if at < moment < end]
    entries, answered = attempt["entries"], end
    for entry in reversed(entries):
        moment, seconds = entry["time"], entry.get("seconds") or 0
        if entry["kind"] == "ask":
            known.append(Span(moment, entry["decided"] or end, "waiting"))
        elif entry["kind"] == "sleep":
            known.append(Span(moment, entry["woke"] or end, "sleeping"))
        elif entry["kind"] == "delegate" and entry["status"] in _RESTING:
            known.append(Span(moment, end, entry["status"]))
        elif entry["kind"] == "outage":
            known.append(Span(moment, answered, "idle"))
        elif seconds:  # A write is journalled as it begins, and any other call as it ends.
            begun = moment if entry.get("write") else moment - seconds
            known.append(Span(begun, begun + seconds, "work"))
            answered = begun if entry["kind"] == "model" else answered
    for start, stop, kind in [*sorted(known), Span(end, end)]:
        start, stop = min(max(start, at), end), min(max(stop, at), end)
        if start > at:
            yield Span(at, start, "idle" if kind == "break" else "")
        if stop > start:
            yield Span(start, stop, kind)
        at = stop
