"""Memories in the database, from which every index is built."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, bindparam, select, text

from kingpost.core.jsonish import digest
from kingpost.store.memory import sessions
from kingpost.store.tables.base import IDS, batches, upsert
from kingpost.store.tables.memories import (
    answers,
    embedders,
    memories,
    recorded_runs,
    scopes,
    vectors,
)
from kingpost.store.tables.runs import versions as team_versions
from kingpost.store.tables.sessions import sessions as session_rows

Kind = Literal["memory", "summary", "lesson", "document"]


class Owner(NamedTuple):
    """Whose memories: a user's, the team's own (no user), or its knowledge base's."""

    team: str
    user: str | None = None
    space: Literal["memory", "knowledge"] = "memory"

    @property
    def name(self) -> str:
        return digest(*self)


class Entry(NamedTuple):
    """One memory. Times are seconds since the epoch."""

    id: str
    text: str
    kind: Kind = "memory"
    key: str | None = None
    session: str | None = None
    run: str | None = None
    subject: str | None = None
    created: float = 0.0
    expires: float | None = None


class Change(NamedTuple):
    """What a place in a scope now holds; None if that was forgotten."""

    place: int
    version: int
    entry: Entry | None


_ENTRY = [memories.c[field] for field in Entry._fields]
_BLANK = dict.fromkeys(Entry._fields)
_HEAD = select(scopes.c.id, scopes.c.version).where(scopes.c.name == bindparam("name"))
_OWNED = _HEAD.with_only_columns(*_ENTRY).join_from(
    scopes, memories, scopes.c.id == memories.c.scope
)
_UNEXPIRED = memories.c.expires.is_(None) | (memories.c.expires > bindparam("now"))
_BY_ID = _OWNED.where(memories.c.id.in_(IDS), _UNEXPIRED)
_ON_SUBJECT = _OWNED.where(memories.c.subject == bindparam("subject")).order_by(memories.c.created)
_LOCK = text(
    'INSERT INTO memory_scopes (name, id, team, space, "user", version) '
    "VALUES (:name, :id, :team, :space, :user, 0) "
    "ON CONFLICT (name) DO UPDATE SET team = :team RETURNING id, version"
)
_MINE = memories.c.scope == bindparam("mine")
_PLACES = select(memories.c.place, memories.c.version, memories.c.id, memories.c.key).where(_MINE)
_WITH = {column: _PLACES.where(memories.c[column].in_(IDS)) for column in ("id", "key")}
_CHANGES = select(memories.c.place, memories.c.version, *_ENTRY).where(
    _MINE, memories.c.version > bindparam("after")
)
_INSERT = memories.insert()
_REWRITE = memories.update().where(_MINE, memories.c.place == bindparam("at"))
_UNINDEX = vectors.delete().where(
    vectors.c.scope == bindparam("mine"), vectors.c.version == bindparam("version")
)
_ADVANCE = scopes.update().where(scopes.c.id == bindparam("mine"))


def head(conn: Connection, owner: Owner) -> tuple[str, int] | None:
    """The id and version of an owner's scope, if anything was ever stored in it."""
    row = conn.execute(_HEAD, {"name": owner.name}).first()
    return (row[0], row[1]) if row else None


def changes(conn: Connection, scope: str, after: int) -> list[Change]:
    """What changed after a version, in the order in which it was first stored."""
    rows = conn.execute(_CHANGES, {"mine": scope, "after": after}).all()
    return sorted(Change(r[0], r[1], None if r[2] is None else Entry(*r[2:])) for r in rows)


class Scope:
    """One owner's memories, opened for writing. It is locked until the transaction ends, so its
    versions become visible in order on Postgres too."""

    def __init__(self, conn: Connection, owner: Owner) -> None:
        new = {"name": owner.name, "id": uuid4().hex[:16], **owner._asdict()}
        self.conn, self.owner = conn, owner
        self.id: str
        self.id, self._version = conn.execute(_LOCK, new).one()

    def put(self, entries: Sequence[Entry]) -> None:
        """Store entries in order. One replaces any that has its id or its key."""
        for batch in batches(entries):
            taken = {name for row in self._with_same_id_or_key(batch) for name in _names(row)}
            fresh: list[Entry] = []
            for entry in batch:
                if taken.isdisjoint(_names(entry)):
                    fresh.append(entry)
                else:
                    self._insert(fresh)
                    fresh = []
                    self._replace(entry)
                taken.update(_names(entry))
            self._insert(fresh)

    def get(self, id: str) -> Entry | None:
        query = select(*_ENTRY).where(_MINE, memories.c.id == id)
        row = self.conn.execute(query, {"mine": self.id}).first()
        return Entry(*row) if row else None

    def forget(self, ids: Sequence[str]) -> int:
        return sum(self._rewrite(self._with("id", batch), _BLANK) for batch in batches(ids))

    def forget_session(self, session: str) -> int:
        return self.forget_where(memories.c.session == session)

    def forget_where(self, which: ColumnElement[bool]) -> int:
        rows = self.conn.execute(_PLACES.where(which), {"mine": self.id}).all()
        return self._rewrite(rows, _BLANK)

    def _with(self, column: str, values: Sequence[str]) -> Sequence[Row[*tuple[Any, ...]]]:
        given = {"mine": self.id, "ids": values}
        return self.conn.execute(_WITH[column], given).all() if values else ()

    def _with_same_id_or_key(self, entries: Sequence[Entry]) -> list[Row[*tuple[Any, ...]]]:
        ids, keys = [e.id for e in entries], [e.key for e in entries if e.key]
        rows = *self._with("id", ids), *self._with("key", keys)
        return list({row.place: row for row in rows}.values())

    def _replace(self, entry: Entry) -> None:
        rows = self._with_same_id_or_key([entry])
        self._rewrite(rows[1:], _BLANK)
        if not self._rewrite(rows[:1], entry._asdict()):
            self._insert([entry])

    def _insert(self, entries: Sequence[Entry]) -> None:
        if entries:
            numbered = enumerate(entries, self._advance(len(entries)))
            rows = [
                {"scope": self.id, "place": n, "version": n, **e._asdict()} for n, e in numbered
            ]
            self.conn.execute(_INSERT, rows)

    def _rewrite(self, rows: Sequence[Row[*tuple[Any, ...]]], values: Mapping[str, Any]) -> int:
        if rows:
            mine, numbered = {"mine": self.id}, enumerate(rows, self._advance(len(rows)))
            new = [{**values, **mine, "at": row.place, "version": n} for n, row in numbered]
            self.conn.execute(_REWRITE, new)
            self.conn.execute(_UNINDEX, [{**mine, "version": row.version} for row in rows])
        return len(rows)

    def _advance(self, count: int) -> int:
        """Take `count` versions, and return the first."""
        self._version += count
        self.conn.execute(_ADVANCE, {"mine": self.id, "version": self._version})
        return int(self._version - count + 1)


def _names(entry: Entry | Row[Any]) -> list[tuple[str, str]]:
    return [("id", entry.id), *([("key", entry.key)] if entry.key else [])]


def listing(
    conn: Connection, owner: Owner, now: float, kind: str | None, limit: int, everyone: bool
) -> list[tuple[str | None, Entry]]:
    """Unexpired memories with their users, newest first."""
    whose = [scopes.c.team == owner.team, scopes.c.space == owner.space]
    query = (
        select(scopes.c.user, *_ENTRY)
        .join_from(scopes, memories, scopes.c.id == memories.c.scope)
        .where(*(whose if everyone else [scopes.c.name == owner.name]))
        .where(memories.c.kind == kind if kind else memories.c.id.is_not(None))
        .where(_UNEXPIRED)
        .order_by(memories.c.created.desc(), memories.c.place.desc())
    )
    rows = conn.execute(query.limit(min(limit, 2**31)), {"now": now})
    return [(row[0], Entry(*row[1:])) for row in rows]


def by_id(conn: Connection, owner: Owner, ids: Sequence[str], now: float) -> list[Entry]:
    """Those of an owner's memories that still exist."""
    rows = conn.execute(_BY_ID, {"name": owner.name, "ids": ids, "now": now})
    return [Entry(*row) for row in rows]


def on_subject(conn: Connection, owner: Owner, subject: str) -> list[Entry]:
    """Oldest first."""
    rows = conn.execute(_ON_SUBJECT, {"name": owner.name, "subject": subject}).all()
    return [Entry(*row) for row in rows]


def subjects(conn: Connection, owner: Owner) -> set[str]:
    query = _OWNED.with_only_columns(memories.c.subject).distinct()
    return set(filter(None, conn.scalars(query, {"name": owner.name})))


def teams(conn: Connection) -> list[str]:
    """The teams that have memories or have had a run."""
    return sorted(conn.scalars(select(scopes.c.team).union(select(team_versions.c.team))))


def scope_ids(conn: Connection) -> set[str]:
    return set(conn.execute(select(scopes.c.id)).scalars())


def erase(conn: Connection, owner: Owner) -> int:
    """Delete all that is kept about a user, and return how many memories that was."""
    scope = Scope(conn, owner).id
    held = memories.delete().where(memories.c.scope == scope, memories.c.id.is_not(None))
    count = conn.execute(held).rowcount
    for table in (memories, vectors, recorded_runs):
        conn.execute(table.delete().where(table.c.scope == scope))
    sessions.forget(conn, session_rows.c.team == owner.team, session_rows.c.user_id == owner.user)
    conn.execute(scopes.delete().where(scopes.c.id == scope))
    conn.execute(answers.delete().where(answers.c.user == owner.user))
    return count


def prune(conn: Connection, now: float) -> int:
    """Delete every team's expired memories and answers, and return how many memories went."""
    conn.execute(answers.delete().where(answers.c.expires <= now))
    is_expired = memories.c.expires <= now
    expired = select(memories.c.scope).where(is_expired)
    query = select(scopes.c.team, scopes.c.user, scopes.c.space).where(scopes.c.id.in_(expired))
    owners = conn.execute(query.order_by(scopes.c.name)).all()
    return sum(Scope(conn, Owner(*owner)).forget_where(is_expired) for owner in owners)


def stored_vectors(
    conn: Connection, scope: str, embedder: str, versions: Sequence[int]
) -> dict[int, bytes]:
    query = select(vectors.c.version, vectors.c.vector).where(
        vectors.c.scope == scope, vectors.c.embedder == embedder, vectors.c.version.in_(versions)
    )
    return {row[0]: row[1] for row in conn.execute(query)}


def store_vectors(conn: Connection, scope: str, embedder: str, made: Mapping[int, bytes]) -> None:
    """Keep vectors, except those of memories that were forgotten while they were being made."""
    conn.execute(select(scopes.c.id).where(scopes.c.id == scope).with_for_update())
    current = select(memories.c.version).where(
        memories.c.scope == scope, memories.c.version.in_(list(made))
    )
    rows = [
        {"scope": scope, "version": version, "embedder": embedder, "vector": made[version]}
        for version in conn.execute(current).scalars()
    ]
    if rows:
        conn.execute(upsert(conn, vectors).on_conflict_do_nothing(), rows)


def known_embedders(conn: Connection, label: str) -> dict[str, bytes]:
    query = select(embedders.c.id, embedders.c.probe).where(embedders.c.label == label)
    return {row[0]: row[1] for row in conn.execute(query.order_by(embedders.c.id))}


def add_embedder(conn: Connection, label: str, probe: bytes) -> str:
    row = {"id": digest(label, probe.hex()), "label": label, "probe": probe}
    conn.execute(upsert(conn, embedders).on_conflict_do_nothing(), row)
    return str(row["id"])
