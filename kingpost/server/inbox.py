"""What a person needs in front of them to decide a request, or to take over a run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kingpost.checks import mask
from kingpost.core import verdict
from kingpost.core.events import Called
from kingpost.core.jsonish import Json
from kingpost.core.recording import Recording
from kingpost.core.run import Approval, Status, show_call
from kingpost.core.step_id import StepId
from kingpost.server.editing import Field, fields_of
from kingpost.server.schemas import hidden
from kingpost.server.service import Service
from kingpost.store.queries.watching import load_many
from kingpost.store.runs import RunRecord

_MOST_EVIDENCE = 8

Piece = tuple[str, str, Any]
"""Of evidence: its kind, its name and its value."""


@dataclass(frozen=True, slots=True)
class Card:
    """`ask` is None for a run that has ended, and `fields` are what the person may edit."""

    run: str
    status: Status
    ask: Approval | None
    reason: str
    since: float
    input: Any
    evidence: Sequence[Piece]
    fields: Sequence[Field]
    draft: Any


def draft_of(record: RunRecord, recording: Recording) -> Any:
    """What a person's result starts from: the output that asked for them, or else the last answer
    that a worker could not stand behind."""
    if _is_flagged(record):
        return {**record.output, "needs_human": False}
    return next((a["answer"] for a in reversed(verdict.advice(recording)) if "answer" in a), None)


def _is_flagged(record: RunRecord) -> bool:
    return record.status != "escalated" and record.needs_person


def editable(ask: Approval) -> Any:
    return ask.args if ask.kind == "call" else ask.draft


def card(record: RunRecord, recording: Recording, ask: Approval | None, exact: bool) -> Card:
    def show(value: Any) -> Any:
        return value if exact else mask(value)

    evidence = [
        (kind, show(name), show(value)) for kind, name, value in _evidence(record, recording, ask)
    ]
    if ask is None:
        draft, reason = show(draft_of(record, recording)), record.reason
        fields = [] if draft is None else fields_of(draft, "Result")
        if _is_flagged(record):
            said = record.output.get("reason")
            reason = said if said and isinstance(said, str) else "Its output has needs_human set."
            told = ("needs_human", "reason") if reason is said else ("needs_human",)
            draft = {name: item for name, item in draft.items() if name not in told} or None
            fields = [field for field in fields if field.label != "needs_human"]
        reason, since = show(reason), record.ended or record.created
    else:
        ask = ask if exact else hidden(ask)
        fields = fields_of(editable(ask)) if editable(ask) not in (None, {}) else []
        draft, reason, since = ask.draft, ask.reason, ask.created
    input = show(record.input)
    return Card(record.id, record.status, ask, reason, since, input, evidence, fields, draft)


async def cards(
    service: Service, asks: Sequence[Approval], ids: Sequence[str], exact: bool
) -> list[Card]:
    """A card for each request, and then for each run that needs a person."""
    subjects = [*((ask.run, ask) for ask in asks), *((id, None) for id in ids)]
    wanted = list({id for id, _ in subjects})
    journals = await service.team.store.database.read(lambda conn: list(load_many(conn, wanted)))

    def lay_out() -> list[Card]:
        runs = {record.id: (record, Recording(events)) for record, events in journals}
        return [card(*runs[id], ask, exact) for id, ask in subjects if id in runs]

    return await asyncio.to_thread(lay_out)


def _evidence(record: RunRecord, recording: Recording, ask: Approval | None) -> list[Piece]:
    """What the step was given, what it looked up, and what the run has written."""
    steps = recording.plans[-1].plan["steps"] if recording.plans else []
    own = StepId(ask.step if ask else "")
    step: Json = next((step for step in steps if step["id"] == own.name), {})
    sources = step.get("after", []) if ask else [step["id"] for step in steps]
    given = {id: done.value for id in sources if (done := recording.tracks[id].result)}
    results: list[Piece] = [("Result of", id, data) for id, data in given.items()]
    items: list[Piece] = []
    reads: list[Piece] = []
    if own.position is not None:
        # Its own item comes first, or another's would be read as the grounds for this call.
        listed = recording.tracks[own.name].evaluated.get("each")
        fed = recording.tracks[StepId.of_item(step.get("each", ""), own.position)].result
        if fed or listed:  # the first is an item of another fan-out
            item = fed.value if fed else listed and listed.value[own.position]
            items = [("Item of", own, item)]
    if ask:
        reads = [
            ("Looked up", show_call(call.tool, call.args), call.result)
            for call in recording.tracks[ask.step].calls
            if isinstance(call, Called) and call.status == "ok"
        ]
    writes: list[Piece] = [
        ("Already made", show_call(write.tool, write.args), write.result)
        for write in recording.writes.values()
        if write.stands
    ]
    # The latest result comes first and is shown open, since it is nearest to the decision.
    parts = items, results[::-1][:_MOST_EVIDENCE], reads, writes
    return [piece for part in parts for piece in part[-_MOST_EVIDENCE:]]
