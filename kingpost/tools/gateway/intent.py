"""The stage that syncs a write's intent to disk, with its claim on what may happen only once."""

import asyncio
import inspect
import time
from functools import lru_cache, partial

from kingpost.core.errors import Rejected
from kingpost.core.events import Intent
from kingpost.core.jsonish import as_text, digest
from kingpost.core.recording import Write
from kingpost.core.tool import Hook, wanted
from kingpost.store import keys
from kingpost.store.leases import LEASE_SECONDS
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope
from kingpost.tools.targets import substance


async def claims_of(scope: Scope, call: Call) -> keys.Claims:
    """The write's business key, and its mark on the row of a file that the run came from."""
    tool, row = call.tool, scope.journal.record.options.get("row")
    if not scope.mode.real:
        return keys.Claims()
    tenant = scope.journal.record.tenant
    business = await call.hook(scope, tool.key) if tool.key else None
    if tool.key and business is not None:
        key = digest(tool.name, as_text(business))
        claims = keys.Claims(digest(tenant, key), everyones=key) if tenant else keys.Claims(key)
        names = await scope.site.services.former_names(tool.name) if scope.site.services else ()
        former = [digest(name, as_text(business)) for name in names]
        former += [digest(tenant, key) for key in former] if tenant else []
        own, *others = (_origin(scope, call, tool.key, name) for name in (tool.name, *names))
        return claims._replace(origin=own, former=former, former_origins=others)
    mark = row and digest("row", row, tool.name, substance(call.arguments.steady))
    return keys.Claims(row=digest(tenant, mark) if mark and tenant else mark)


def _origin(scope: Scope, call: Call, rule: Hook, tool: str) -> keys.Origin:
    record, steady = scope.journal.record, call.arguments.steady
    inputs = wanted(rule, steady, ctx=record.user)
    given = {name: value for name, value in steady.items() if name in call.given}
    owner = record.tenant, tool, inputs.get("ctx")
    return keys.Origin(_fingerprint(rule), digest(owner, inputs), digest(owner, given))


@lru_cache(maxsize=1024)
def _fingerprint(function: Hook) -> str:
    """It tells a key function that was edited from one that reads the clock."""
    if not inspect.isfunction(function):
        return type(function).__name__
    code, outer = function.__code__, inspect.getclosurevars(function)
    values = [*code.co_consts, *outer.nonlocals.values(), *outer.globals.values()]
    return digest(code.co_code.hex(), code.co_names, [v for v in values if type(v) in (str, int)])


async def by_claim(scope: Scope, call: Call, claims: keys.Claims) -> str:
    """Refuse a write whose business key is taken, and say if its row has had the same write."""
    if not any(claims):
        return ""
    find = partial(keys.holder, claims=claims, run=scope.journal.record.id)
    return _objection(call, claims, await scope.journal.store.database.read(find))


def _objection(call: Call, claims: keys.Claims, holder: keys.Holder | None) -> str:
    if holder is None:
        return ""
    if holder.rekeyed and not call.subject:
        return f'Run "{holder.run}" made the same write, {keys.REKEYED}.'
    if claims.business:
        raise Rejected(f'{call} was not made: run "{holder.run}" already has its business key.')
    return f'Run "{holder.run}" made this write, or paid the same ids, for a row with this id.'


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
        shown = scope.recording.asks[call.subject].reason if call.subject else None
        claim = partial(keys.claim, claims=claims, run=journal.record.id, write=key, shown=shown)
        if holder := await journal.note_unless(claim, scope.signed(intent)):
            return _objection(call, claims, holder)
    else:
        scope.note(intent)
        await journal.flush()
    journal.reach("after_intent")
    if time.monotonic() - started > LEASE_SECONDS / 4:
        await journal.flush()  # the process may have been frozen, and replaced
    return scope.recording.writes[key]
