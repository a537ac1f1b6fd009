"""What has really become of a request, or of a run that was handed over, by its journal."""

from dataclasses import dataclass

from kingpost.checks.masking import Mask
from kingpost.core.events import Called
from kingpost.core.recording import Recording, Write
from kingpost.core.run import Approval, show_call
from kingpost.reports.translation import _
from kingpost.server.wording import word
from kingpost.store.runs import RunRecord


@dataclass(frozen=True, slots=True)
class Outcome:
    """The tone "busy" means that more is to come."""

    tone: str
    text: str

    def after(self, first: str) -> "Outcome":
        return Outcome(self.tone, f"{first} {self.text}")


def of_request(
    record: RunRecord, recording: Recording, ask: Approval, show: Mask
) -> Outcome | None:
    """None while it waits."""
    if ask.status == "pending":
        return None
    if ask.status == "expired":
        return Outcome("warning", _("Nobody decided in time, so nothing was done."))
    if ask.status == "cancelled":
        return Outcome("", _("The request was withdrawn, since its run has ended."))
    if ask.status == "rejected":
        said = _("Rejected by %s, so it does not go ahead.") % ask.by
        return Outcome("", f"{said} {show(ask.note)}".strip())
    if ask.kind == "question":
        return Outcome("good", _("Answered by %s.") % show(ask.by))
    if ask.kind == "doubt" and ask.value is not False:
        return Outcome("good", _("%s says that it happened. It is not made again.") % ask.by)
    if ask.kind == "doubt":
        again = [w for w in recording.begun if w.intent.time > ask.created and w.args == ask.args]
        made = of_call(record, recording, [w for w in again if w.tool == ask.tool][:1], show)
        return made.after(_("%s says that it did not happen.") % ask.by)
    first = _("Approved by %s.") if ask.value is None else _("Approved with changes by %s.")
    if ask.kind == "review":
        return Outcome("good", first % ask.by)
    subjects = [name for name, other in recording.asks.items() if other.id == ask.id]
    tries = [write for write in recording.begun if write.intent.subject in subjects]
    calls = [c for c in recording.calls.values() if isinstance(c, Called) and c.subject in subjects]
    if calls and not tries:
        return _of_unwritten(calls[-1], show).after(first % ask.by)
    return of_call(record, recording, tries, show).after(first % ask.by)


def of_call(record: RunRecord, recording: Recording, tries: list[Write], show: Mask) -> Outcome:
    """A write that is to be made, by the last of its tries."""
    if tries and tries[-1].status != "absent":
        under_way = record.status == "running" and not _is_doubted(recording, tries[-1])
        if tries[-1].status != "open" or not under_way:
            return of_write(tries[-1], show)
    if record.ended is None:
        return Outcome("busy", _("The call has not been made yet."))
    return Outcome("bad", _("The call was not made. %s") % show(record.reason))


def _is_doubted(recording: Recording, write: Write) -> bool:
    asks = map(recording.asks.__getitem__, recording.pending.values())
    return any((ask.kind, ask.tool, ask.args) == ("doubt", write.tool, write.args) for ask in asks)


def of_write(write: Write, show: Mask) -> Outcome:
    call = show_call(write.tool, show(write.args))[:300]
    if write.status == "open":
        return Outcome("bad", _("Nobody knows whether %s happened.") % call)
    if write.undone:
        return Outcome("", _("%s was made, and then undone.") % call)
    if write.status == "ok":
        return Outcome("good", _("%s was made.") % call)
    why = show(write.outcome.error) if write.outcome else ""
    return Outcome("bad", _("The call was not made. %s") % why)


def _of_unwritten(call: Called, show: Mask) -> Outcome:
    shown = show_call(call.tool, show(call.args))[:300]
    if call.status != "ok":
        return Outcome("bad", _("The call was not made. %s") % show(call.error))
    return Outcome("good", (_("%s was made before.") if call.repeat else _("%s was made.")) % shown)


def of_handover(record: RunRecord, recording: Recording) -> Outcome | None:
    """None while it needs a person."""
    if record.needs_person:
        return None
    if recording.resolved:
        return Outcome("good", _("Closed by %s.") % recording.resolved.by)
    if record.status == "running":
        return Outcome("busy", _("The team is working on it."))
    return Outcome("", _("It is no longer handed over. The run is now: %s.") % word(record.status))
