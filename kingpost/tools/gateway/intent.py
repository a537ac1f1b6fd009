"""The stage that syncs a write's intent to disk, with its claim on what may happen only once."""

import asyncio
import time
from functools import partial

from kingpost.checks.arguments import amounts, targets
from kingpost.core.errors import Rejected
from kingpost.core.events import Intent
from kingpost.core.jsonish import Json, as_text, digest
from kingpost.core.recording import Write
from kingpost.store import keys
from kingpost.store.leases import LEASE_SECONDS
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope


async def claims_of(scope: Scope, call: Call) -> keys.Claims:
    """The write's business key, and its mark on the row of a file that the run came from."""
    tool, row = call.tool, scope.journal.record.options.get("row")
    if not scope.mode.real:
        return keys.Claims()
    tenant = scope.journal.record.tenant
    business = await call.hook(scope, tool.key) if tool.key else None
    if business is not None:
        key = digest(tool.name, as_text(business))
        return keys.Claims(digest(tenant, key), everyones=key) if tenant else keys.Claims(key)
    mark = row and digest("row", row, tool.name, _substance(call.arguments.steady))
    return keys.Claims(row=digest(tenant, mark) if mark and tenant else mark)


def _substance(args: Json) -> Json:
    """A payment to the same ids may be the same one, whatever its note or its amount says."""
    return (amounts(args) and targets(args)) or args


async def by_claim(scope: Scope, call: Call, claims: keys.Claims) -> str:
    """Refuse a write whose business key is taken, and say if its row has had the same write."""
    if not any(claims):
        return ""
    find = partial(keys.holder, claims=claims, run=scope.journal.record.id)
    return _objection(call, claims, await scope.journal.store.database.read(find))


def _objection(call: Call, claims: keys.Claims, holder: str | None) -> str:
    if holder and claims.business:
        raise Rejected(f'{call} was not made: run "{holder}" already has its business key.')
    return (
        f'Run "{holder}" made this write, or paid the same ids, for a row with this id.'
        if holder
        else ""
    )


async def intend(scope: Scope, call: Call, key: str, claims: keys.Claims) -> Write | str:
    """The write, once its intent is on disk; or why it needs a person after all."""
    journal = scope.journal
    scope.met.add(key)
    intent = call.event(Intent, write=key, exact=call.arguments.unless_shown())
    if not scope.mode.real:
        intent.simulated = True
        scope.note(intent)
        return scope.recording.writes[key]
    if scope.abandoned:
        raise asyncio.CancelledError
    journal.reach("before_intent")
    started = time.monotonic()
    if any(claims):
        run, overrule = journal.record.id, bool(call.subject)
        claim = partial(keys.claim, claims=claims, run=run, write=key, overrule=overrule)
        if holder := await journal.note_unless(claim, scope.signed(intent)):
            return _objection(call, claims, holder)
    else:
        scope.note(intent)
        await journal.flush()
    journal.reach("after_intent")
    if time.monotonic() - started > LEASE_SECONDS / 4:
        await journal.flush()  # the process may have been frozen, and replaced
    return scope.recording.writes[key]
