"""A person's edit of a call that waits, checked before it can use the request up."""

from decimal import Decimal

from kingpost.checks.arguments import amounts
from kingpost.core.board import Board
from kingpost.core.errors import KingpostError
from kingpost.core.events import Decided
from kingpost.core.jsonish import Json, plain
from kingpost.core.run import Approval
from kingpost.runtime.agent.briefing import Briefing
from kingpost.runtime.deploys import worker_asking
from kingpost.runtime.services import Services
from kingpost.runtime.step_scope import brief_for, scope_for
from kingpost.store.journal import ReadOnlyJournal
from kingpost.store.writer import Lease
from kingpost.tools.context import Context
from kingpost.tools.gateway.arguments import Arguments, edit, stored
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.require import RuleBroken, require


async def edited(
    services: Services, request: Approval, typed: Json, before: Decided | None
) -> Arguments | None:
    """The call's arguments with these changes, or None if they change nothing. `before` is an
    earlier approver's edit."""
    spec, (record, events) = services.spec, await services.store.runs.load(request.run)
    journal = ReadOnlyJournal(services.store, (Lease(record.id, 0), record, events), spec.secrets)
    recording = journal.recording
    worker = worker_asking(spec, recording, request)
    tool = worker.toolbox[request.tool or ""]
    asked = next(r.asked for r in recording.requests.values() if r.asked.request.id == request.id)
    args = asked.whole.request.args or {}
    # What they left alone may have been shown with a credential struck out.
    typed = {k: v for k, v in plain(typed).items() if (k, v) not in (request.args or {}).items()}
    old = stored(tool, args, asked.whole.exact, asked.identity)
    old = stored(tool, before.value, before.exact, before.identity) if before else old
    new = edit(tool, old, typed)
    if new.shown == old.shown:
        return None
    _check_units(old.shown, {**old.shown, **typed}, new.shown)
    if tool.require is not None:
        plan = spec.restore(recording.plans[-1].plan)
        board = Board(plan, record.input, recording, journal.note)
        if job := next((job for job in board.ready if job.id == asked.step), None):
            scope = scope_for(await services.site(journal), plan, job, worker, 0)
            Context(scope, Briefing(services), brief_for(board, job, recording))
            try:
                await require(scope, Call(tool, new, "edit"))
            except RuleBroken as error:
                raise KingpostError(f"{error} The request is still open.") from None
    return new


def _check_units(shown: Json, typed: Json, result: Json) -> None:
    """A validator may turn dollars into the cents that were shown. Refuse an edit that seems to
    be in the shown unit already."""
    before, given = amounts(shown), amounts(typed)
    for path, after in amounts(result).items():
        old, new = before.get(path), given.get(path)
        if not (old and new and after) or _factor(after, new) < 10:
            continue
        if _factor(new, old) < _factor(after, old):
            raise KingpostError(
                f"The tool would turn {path}={new} into {after}, where {old} was proposed. "
                "Give the amount as the tool takes it."
            )


def _factor(one: Decimal, other: Decimal) -> Decimal:
    return max(one / other, other / one)
