"""What a person needs in front of them to decide a request, or to take over a run."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kingpost.checks import mask
from kingpost.core import verdict
from kingpost.core.errors import KingpostError
from kingpost.core.expressions import evaluate
from kingpost.core.recording import Json, Recording
from kingpost.core.run import Approval, show_call
from kingpost.server.editing import Field, fields_of
from kingpost.server.schemas import hidden
from kingpost.server.service import Service
from kingpost.store.runs import RunRecord

_MOST_EVIDENCE = 8

Piece = tuple[str, str, Any]
"""Of evidence: its kind, its name and its value."""


@dataclass(frozen=True, slots=True)
class Card:
    """`ask` is None for an escalated run, and `fields` are what the person may edit."""

    run: str
    ask: Approval | None
    reason: str
    since: float
    input: Any
    evidence: Sequence[Piece]
    fields: Sequence[Field]
    draft: Any = None


def draft_of(recording: Recording) -> Any:
    """The last answer that a worker could not stand behind, if there is one."""
    return next((a["answer"] for a in reversed(verdict.advice(recording)) if "answer" in a), None)


def editable(ask: Approval) -> Any:
    return ask.args if ask.kind == "call" else ask.draft


def card(record: RunRecord, recording: Recording, ask: Approval | None, exact: bool) -> Card:
    def show(value: Any) -> Any:
        return value if exact else mask(value)

    evidence = [
        (kind, show(name), show(value)) for kind, name, value in _evidence(record, recording, ask)
    ]
    input = show(record.input)
    if ask is None:
        draft, since = show(draft_of(recording)), record.ended or record.created
        fields = [] if draft is None else fields_of(draft, "Result")
        return Card(record.id, None, show(record.reason), since, input, evidence, fields, draft)
    ask = ask if exact else hidden(ask)
    fields = fields_of(editable(ask)) if editable(ask) not in (None, {}) else []
    return Card(record.id, ask, ask.reason, ask.created, input, evidence, fields, ask.draft)


async def cards(service: Service, subjects: Sequence[Approval | str], exact: bool) -> list[Card]:
    """A card for each request, or id of an escalated run."""
    runs: dict[str, tuple[RunRecord, Recording]] = {}
    found = []
    for subject in subjects:
        id, ask = (subject, None) if isinstance(subject, str) else (subject.run, subject)
        if id not in runs:
            record, events = await service.team.store.runs.load(id)
            runs[id] = record, Recording(events)
        found.append(card(*runs[id], ask, exact))
    return found


def _evidence(record: RunRecord, recording: Recording, ask: Approval | None) -> list[Piece]:
    """What the step was given, what it looked up, and what the run has written."""
    steps = recording.plans[-1].data["plan"]["steps"] if recording.plans else []
    own, _, index = ask.step.partition("[") if ask else ("", "", "")
    step: Json = next((step for step in steps if step["id"] == own), {})
    sources = step.get("after", []) if ask else [step["id"] for step in steps]
    given = {id: done.data["data"] for id in sources if (done := recording.tracks[id].result)}
    results: list[Piece] = [("Result of", id, data) for id, data in given.items()]
    items: list[Piece] = []
    reads: list[Piece] = []
    if ask and index:
        # Its own item comes first, or another's would be read as the grounds for this call.
        with suppress(KingpostError, LookupError, TypeError):  # as when `each` is a function
            scope = {"input": record.input, "results": given, **given}
            fed = recording.tracks[f"{step['each']}[{index}"].result  # by an unfinished fan-out
            item = fed.data["data"] if fed else evaluate(step["each"], scope)[int(index[:-1])]
            items = [("Item of", ask.step, item)]
    if ask:
        reads = [
            ("Looked up", show_call(call.data["tool"], call.data["args"]), call.data.get("result"))
            for call in recording.tracks[ask.step].calls
            if call.kind == "call" and call.data["status"] == "ok"
        ]
    writes: list[Piece] = [
        ("Already made", show_call(write.tool, write.args), write.result)
        for write in recording.writes.values()
        if write.status == "ok" and write.undo != "ok"
    ]
    return [piece for part in (items, results, reads, writes) for piece in part[-_MOST_EVIDENCE:]]
