"""The grounds that a card shows for a decision."""

from typing import Any

from kingpost.checks.masking import Mask
from kingpost.core.events import Called
from kingpost.core.jsonish import Json
from kingpost.core.recording import Recording
from kingpost.core.run import Approval, show_call
from kingpost.core.step_id import StepId
from kingpost.reports.translation import _

_MOST = 8

Piece = tuple[str, str, Any]
"""Its kind, its name and its value."""


def evidence(recording: Recording, ask: Approval | None, show: Mask) -> list[Piece]:
    """What the step was given, and what it looked up."""
    steps = recording.plans[-1].plan["steps"] if recording.plans else []
    own = StepId(ask.step if ask else "")
    step: Json = next((step for step in steps if step["id"] == own.name), {})
    sources = step.get("after", []) if ask else [step["id"] for step in steps]
    given = {id: done.value for id in sources if (done := recording.tracks[id].result)}
    results: list[Piece] = [(_("Result of"), id, data) for id, data in given.items()]
    items: list[Piece] = []
    reads: list[Piece] = []
    if own.position is not None:
        # Its own item comes first, or another's would be read as the grounds for this call.
        listed = recording.tracks[own.name].evaluated.get("each")
        fed = recording.tracks[StepId.of_item(step.get("each", ""), own.position)].result
        if fed or listed:  # the first is an item of another fan-out
            item = fed.value if fed else listed and listed.value[own.position]
            items = [(_("Item of"), own, item)]
    if ask:
        reads = [
            (_("Looked up"), show_call(call.tool, show(call.args)), call.result)
            for call in recording.tracks[ask.step].calls
            if isinstance(call, Called) and call.status == "ok"
        ]
    # The latest result comes first, since it is nearest to the decision.
    parts = items, results[::-1][:_MOST], reads[-_MOST:]
    return [(kind, name, show(value)) for part in parts for kind, name, value in part]
