"""The server's tokens, and the browsers that have signed in with them."""

import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, bindparam, select

from kingpost.core.errors import Conflict, KingpostError, NotFound, did_you_mean
from kingpost.core.validation import GROUP, LIST, require
from kingpost.store.database import Database
from kingpost.store.tables.base import insert_new
from kingpost.store.tables.tokens import sign_ins, tokens

ROLES = ("submit", "view", "approve")
SIGN_IN_SECONDS = 14 * 24 * 3600
_LONGEST_NAME = 80

_BY_SECRET = select(tokens).where(tokens.c.hash == bindparam("hash"))
_BY_COOKIE = select(tokens).where(
    sign_ins.c.hash == bindparam("hash"),
    sign_ins.c.until > bindparam("now"),
    sign_ins.c.token == tokens.c.hash,
)


@dataclass(frozen=True, slots=True)
class Token:
    """Whoever holds a token. Their decisions are recorded under its `name`."""

    name: str
    roles: Sequence[str]
    created: float
    groups: Sequence[str] = ()
    """Those that its holder approves for."""

    def may(self, *roles: str) -> bool:
        """Whether it has any of these roles. Nobody approves unseen, so approve includes view."""
        held = {*self.roles, "view"} if "approve" in self.roles else self.roles
        return any(role in held for role in roles)


def _hash(secret: str) -> str:
    # A secret is 256 random bits, so a salt or a slow hash would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()


def _token(row: Any) -> Token:
    return Token(row.name, row.roles.split(), row.created, row.member_of.split())


class Tokens:
    """A token holds for every team in its database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(
        self, name: str, roles: Collection[str] = ROLES, groups: Collection[str] = ()
    ) -> str:
        """Make a token and give its secret, which cannot be read again."""
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
            raise KingpostError(
                f"A token's name is printable text of 1 to {_LONGEST_NAME} characters, "
                f"not {name[:100]!r}."
            )
        for role in roles or [""]:
            if role not in ROLES:
                hint = did_you_mean(role, ROLES)
                raise KingpostError(f'A role is submit, view or approve, not "{role}".{hint}')
        require("A token", {"groups": groups}, {"groups": LIST})
        for group in groups:
            require("A token", {"group": group}, {"group": GROUP})
        secret, held = f"kp_{secrets.token_hex(32)}", " ".join(r for r in ROLES if r in roles)
        row = {"name": name, "hash": _hash(secret), "roles": held, "created": time.time()}
        row["member_of"] = " ".join(dict.fromkeys(groups))
        if not await self._database.write(lambda conn: insert_new(conn, tokens, **row)):
            raise Conflict(f'There is already a token "{name}". Revoke it, or use another name.')
        return secret

    async def list(self) -> Sequence[Token]:
        query = select(tokens).order_by(tokens.c.created)
        return await self._database.read(lambda conn: [*map(_token, conn.execute(query))])

    async def revoke(self, name: str) -> None:
        """End a token at once, with every browser that signed in with it."""
        names = [token.name for token in await self.list()]
        if name not in names:
            raise NotFound(f'There is no token "{name[:100]}".{did_you_mean(name, names)}')
        delete = tokens.delete().where(tokens.c.name == name)
        await self._database.write(lambda conn: conn.execute(delete))

    async def find(self, secret: str) -> Token | None:
        return await self._one(_BY_SECRET, hash=_hash(secret))

    async def groups_of(self, name: str) -> Sequence[str]:
        """The groups of the token with this name, if there is one and it may approve."""
        token = await self._one(select(tokens).where(tokens.c.name == name))
        return token.groups if token and token.may("approve") else ()

    async def sign_in(self, secret: str) -> str:
        """A cookie that stands for a token, so that no browser has to keep the token itself."""
        cookie, now = secrets.token_hex(32), time.time()
        row = {"hash": _hash(cookie), "token": _hash(secret), "until": now + SIGN_IN_SECONDS}

        def job(conn: Connection) -> None:
            conn.execute(sign_ins.delete().where(sign_ins.c.until < now))
            conn.execute(sign_ins.insert().values(row))

        await self._database.write(job)
        return cookie

    async def signed_in(self, cookie: str) -> Token | None:
        return await self._one(_BY_COOKIE, hash=_hash(cookie), now=time.time())

    async def sign_out(self, cookie: str) -> None:
        delete = sign_ins.delete().where(sign_ins.c.hash == _hash(cookie))
        await self._database.write(lambda conn: conn.execute(delete))

    async def _one(self, query: Any, **values: Any) -> Token | None:
        row = await self._database.read(lambda conn: conn.execute(query, values).first())
        return None if row is None else _token(row)
