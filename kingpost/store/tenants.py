"""Keeps apart the users and sessions of different tenants that have the same name.

A name belongs to the first tenant that uses it. Any other's is stored as "tenant/name"."""

from functools import partial

from sqlalchemy import Connection, select

from kingpost.core.errors import Conflict
from kingpost.core.jsonish import digest
from kingpost.store.database import Database
from kingpost.store.tables.base import insert_new
from kingpost.store.tables.runs import business_keys as claims


def _claimant(conn: Connection, *claim: str) -> str | None:
    tenant: str | None = conn.scalar(select(claims.c.run).where(claims.c.key == digest(*claim)))
    return tenant


async def stored_name(database: Database, kind: str, tenant: str, name: str) -> str:
    """The name under which a tenant's "user" or "session" is kept."""

    def settle(conn: Connection, claim: bool) -> str | None:
        if claim:
            insert_new(conn, claims, key=digest("owner", kind, name), run=tenant, call="")
        if _claimant(conn, "owner", kind, name) == tenant:
            return name
        if claim:
            insert_new(conn, claims, key=digest("shared", kind, name), run=tenant, call="")
        return _claimant(conn, "shared", kind, name) and f"{tenant}/{name}"

    known = await database.read(partial(settle, claim=False))
    return known or str(await database.write(partial(settle, claim=True)))


async def meant(database: Database, kind: str, name: str) -> str:
    """The stored name that a caller means by "name" or "tenant/name". It does not guess."""
    tenant, _, own = name.partition("/")

    def find(conn: Connection) -> str:
        if other := _claimant(conn, "shared", kind, name):
            raise Conflict(
                f'Several tenants have a {kind} "{name}". Say whose, as in "{other}/{name}".'
            )
        return own if own and _claimant(conn, "owner", kind, own) == tenant else name

    return await database.read(find)
