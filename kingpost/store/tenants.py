"""Keeps apart the users and sessions of different tenants that have the same name.

A name belongs to the first tenant that uses it. Any other's is stored as "tenant/name", and so is
a name with a slash, which could otherwise pass for another tenant's."""

from functools import partial

from sqlalchemy import Connection, select

from kingpost.core.errors import Conflict
from kingpost.core.jsonish import digest
from kingpost.store.database import Database
from kingpost.store.tables.base import insert_new
from kingpost.store.tables.runs import business_keys as claims

_CLAIMS = ("owner", "shared")


def _claimant(conn: Connection, *claim: str) -> str | None:
    tenant: str | None = conn.scalar(select(claims.c.run).where(claims.c.key == digest(*claim)))
    return tenant


async def stored_name(database: Database, kind: str, tenant: str, name: str) -> str:
    """The name under which a tenant's "user" or "session" is kept."""

    def settle(conn: Connection, claim: bool) -> str | None:
        if claim and "/" not in name:
            insert_new(conn, claims, key=digest("owner", kind, name), run=tenant, call="")
        if _claimant(conn, "owner", kind, name) == tenant:
            return name
        if claim:
            insert_new(conn, claims, key=digest("shared", kind, name), run=tenant, call="")
        return _claimant(conn, "shared", kind, name) and f"{tenant}/{name}"

    known = await database.read(partial(settle, claim=False))
    return known or str(await database.write(partial(settle, claim=True)))


def _is_a_tenants(conn: Connection, kind: str, name: str) -> bool:
    """Whether the name is what a tenant's user, session or own memory is stored under."""
    _, slash, own = name.partition("/")
    return bool(slash) and (not own or any(_claimant(conn, c, kind, own) for c in _CLAIMS))


async def reserve(database: Database, user: str | None, session: str | None) -> None:
    """Keep a name for a client that has no tenant, or raise if a tenant has it. Your own code may
    use any tenant's name, but a client must neither find a tenant's data nor leave it any."""
    kind, name = ("user", user) if user else ("session", session)
    if name is None:
        return

    def owner(conn: Connection, claim: bool) -> str | None:
        if _is_a_tenants(conn, kind, name):
            return name
        if claim:
            insert_new(conn, claims, key=digest("owner", kind, name), run="", call="")
        return _claimant(conn, "owner", kind, name)

    found = await database.read(partial(owner, claim=False))
    if found or (found is None and await database.write(partial(owner, claim=True))):
        raise Conflict(
            f'The {kind} "{name}" is a tenant\'s, so the request has to name its tenant.'
        )


async def meant(database: Database, kind: str, name: str) -> str:
    """The stored name that a caller means by "name" or "tenant/name". It does not guess."""
    tenant, _, own = name.partition("/")

    def find(conn: Connection) -> str:
        other = _claimant(conn, "shared", kind, name)
        if other and not _is_a_tenants(conn, kind, name):
            raise Conflict(
                f'Several tenants have a {kind} "{name}". Say whose, as in "{other}/{name}".'
            )
        return own if own and _claimant(conn, "owner", kind, own) == tenant else name

    return await database.read(find)
