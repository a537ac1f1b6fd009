"""`team.memory`: storing, recalling and forgetting a team's long-term memories."""

import asyncio
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from sqlalchemy import Connection

from kingpost.core.errors import KingpostError, NotFound
from kingpost.core.hosting import ThreadPool
from kingpost.core.jsonish import as_text
from kingpost.core.validation import NONE, POSITIVE, WHOLE, require
from kingpost.memory import after_run, records
from kingpost.memory.knowledge import Knowledge
from kingpost.memory.records import IN_PROMPT, Record, checked_name, checked_text, new_entry
from kingpost.store.database import Database
from kingpost.store.memory import answers, memories, sessions
from kingpost.store.memory.memories import Entry, Kind, Owner, Scope
from kingpost.store.memory.sessions import Session
from kingpost.store.tables.base import batches
from kingpost.store.tables.sessions import sessions as session_rows

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

    from kingpost.memory.search import Search

T = TypeVar("T")

_MAX_QUERY = 4000


class Memory:
    """A team's memories. `user=None` means the team's own. Building one does no I/O."""

    def __init__(
        self,
        database: Database,
        *,
        team: str = "team",
        embeddings: "Embeddings | None" = None,
        chroma_url: str | None = None,
        window_tokens: int = 16_000,
        distill_after: float | None = 120,
    ) -> None:
        chroma_url = chroma_url or os.environ.get("KINGPOST_CHROMA_URL") or None
        if chroma_url and not chroma_url.startswith(("http://", "https://")):
            raise KingpostError(f'chroma_url="{chroma_url}" has to look like http://host:8000.')
        if embeddings is not None and not hasattr(embeddings, "embed_documents"):
            raise KingpostError(f"embeddings={embeddings!r:.60} is not a LangChain Embeddings.")
        self.database, self.team, self.embeddings = database, team, embeddings
        require("A memory", locals(), {"window_tokens": WHOLE, "distill_after": POSITIVE | NONE})
        self.window_tokens, self.distill_after = window_tokens, distill_after
        self.knowledge = Knowledge(database, Owner(team, space="knowledge"), self._recall)
        self._chroma_url = chroma_url
        self._search: Search | None = None
        self._starting = threading.Lock()
        # Threads of its own, so that a long first indexing cannot starve the team's tools.
        self._threads = ThreadPool(8, "kingpost-memory")

    async def remember(
        self,
        text: str,
        user: str | None = None,
        session: str | None = None,
        id: str | None = None,
        *,
        key: str | None = None,
        run: str | None = None,
        expires_in: float | None = None,
    ) -> str:
        """Store a memory and return its id; it is on disk when this returns. It replaces the
        user's memory with the same `id` or `key`, and lasts for `expires_in` seconds if given."""
        entry = new_entry(text, session=session, id=id, key=key, run=run, expires_in=expires_in)
        await self._revise(user, lambda scope: scope.put([entry]))
        return entry.id

    async def remember_many(
        self, items: Iterable[str | Mapping[str, Any]], user: str | None = None
    ) -> list[str]:
        """Store texts, or dicts of `remember`'s arguments. If any is invalid, none is stored."""
        ids, by_owner = await asyncio.to_thread(self._entries, items, user)
        for owner, entries in by_owner.items():
            for batch in batches(entries, 2000):
                await self._revise(owner.user, partial(Scope.put, entries=batch))
        return ids

    async def recall(self, query: str, user: str | None = None, k: int = 5) -> list[Record]:
        """The `k` memories that best answer the query, best first."""
        return await self._recall(self._owner(user), checked_text("A query", query), k, False)

    async def index(self, user: str | None = None) -> None:
        """Embed and index what is new now, which the user's next recall would otherwise do."""
        owner = self._owner(user)
        await self._searching(lambda search: search.index(owner))

    async def correct(self, id: str, text: str, user: str | None = None) -> None:
        """Change a memory's text. It keeps its key, its expiry and its place in its session."""
        name, text = checked_name("id", id) or "", checked_text("A memory", text)

        def change(scope: Scope) -> bool:
            if entry := scope.get(name):
                scope.put([entry._replace(text=text)])
            return entry is not None

        if not await self._revise(user, change, create=False):
            raise _missing(id, user)

    async def forget(self, id: str, user: str | None = None) -> None:
        """Delete one memory."""
        name = checked_name("id", id) or ""
        if not await self._revise(user, lambda scope: scope.forget([name]), create=False):
            raise _missing(id, user)

    async def forget_session(self, session: str, user: str | None = None) -> bool:
        """Delete a session's turns and the memories made in it, and say whether there were any."""
        name = checked_name("session", session) or ""

        this = session_rows.c.id == Session(self.team, self._owner(user).user, name).id
        gone = await self._revise(user, lambda scope: scope.forget_session(name), create=False)
        return bool(await self.database.write(lambda conn: sessions.forget(conn, this)) or gone)

    async def forget_user(self, user: str) -> int:
        """Delete a user's memories, sessions, cached answers and vectors; count the memories."""
        owner = self._owner(user)
        if owner.user is None:
            raise KingpostError("forget_user needs the user to forget.")
        if self._chroma_url:
            # If the server is down, the user stays known, so that a second try finds them.
            await self._searching(lambda search: search.forget(owner))
        count = await self.database.write(lambda conn: memories.erase(conn, owner))
        await self._searching(lambda search: search.forget(owner))
        return count

    async def prune(self, idle_sessions: float | None = None) -> int:
        """Delete what has expired, which is already hidden, and count the memories. Sessions go
        too if they have had no run for `idle_sessions` seconds. This covers every team."""
        if idle_sessions is not None:
            require("Pruning", {"idle_sessions": idle_sessions}, {"idle_sessions": POSITIVE})
            since = time.time() - idle_sessions
            idle = session_rows.c.updated < since
            await self.database.write(lambda conn: sessions.forget(conn, idle))
        return await self.database.write(lambda conn: memories.prune(conn, time.time()))

    async def for_prompt(
        self,
        query: Any,
        *,
        user: str | None,
        team_memories: bool = False,
        tenant: str | None = None,
        session: str | None = None,
        in_prompt: Collection[str] = (),
    ) -> list[Record]:
        """The memories that a worker is given, less the summaries of the runs of its session that
        are `in_prompt` already."""
        shared = records.shared_with(tenant)
        owners = [self._owner(who) for who in [user] * bool(user) + shared * team_memories]
        if not owners:
            return []
        heads = await self.database.read(lambda conn: [memories.head(conn, o) for o in owners])
        text, found = records.storable(as_text(query))[:_MAX_QUERY], list[Record]()

        def recall(owner: Owner, search: "Search") -> list[Record]:
            if session and owner.user:
                return search.for_session(owner, text, IN_PROMPT, session, in_prompt)
            return search.recall(owner, text, IN_PROMPT, True)

        for owner, head in zip(owners, heads, strict=True):
            if head and head[1]:
                found += await self._searching(partial(recall, owner))
        return found

    async def after_run(self, id: str, **fields: Any) -> None:
        """Record a `FinishedRun`: its facts, a summary and a lesson. Repeating it
        changes nothing; a run that ends again another way replaces all but its facts."""
        run = after_run.FinishedRun(id, **fields)
        owner = self._owner(run.user)
        await self.database.write(lambda conn: after_run.record(run, Scope(conn, owner)))

    async def aclose(self) -> None:
        """Release the index. The database is left open, and later use opens the index again."""
        if self._search:
            await self._searching(lambda search: search.close())
        await asyncio.to_thread(self._threads.close)

    async def _recall(self, owner: Owner, query: str, k: int, for_prompt: bool) -> list[Record]:
        require("A search", {"k": k}, {"k": WHOLE})
        return await self._searching(lambda s: s.recall(owner, query[:_MAX_QUERY], k, for_prompt))

    def _entries(
        self, items: Iterable[str | Mapping[str, Any]], user: str | None
    ) -> tuple[list[str], dict[Owner, list[Entry]]]:
        if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
            raise KingpostError("remember_many takes a list. For one memory, use remember.")
        ids: list[str] = []
        by_owner: dict[Owner, list[Entry]] = {}
        for number, item in enumerate(items, 1):
            fields = dict(item) if isinstance(item, Mapping) else {"text": item}
            try:
                owner = self._owner(fields.pop("user", user))
                entry = new_entry(**fields)
            except (KingpostError, TypeError) as error:
                raise KingpostError(f"Memory {number}: {error}") from None
            by_owner.setdefault(owner, []).append(entry)
            ids.append(entry.id)
        return ids, by_owner

    async def list(
        self,
        user: str | None = None,
        *,
        kind: Kind | None = None,
        limit: int = 1000,
        everyone: bool = False,
    ) -> Sequence[Record]:
        """A user's memories, or with `everyone` all users' and the team's, newest first."""
        if kind is not None and kind not in get_args(Kind):
            raise KingpostError(f'kind="{kind}" has to be one of {", ".join(get_args(Kind))}.')
        owner = self.knowledge.owner if kind == "document" else self._owner(user)
        require("A list", {"limit": limit}, {"limit": WHOLE})
        rows = await self.database.read(
            lambda conn: memories.listing(conn, owner, time.time(), kind, limit, everyone)
        )
        return [Record(*entry, user=whose) for whose, entry in rows]

    def _owner(self, user: str | None) -> Owner:
        return Owner(self.team, checked_name("user", user))

    async def _revise(
        self, user: str | None, change: Callable[[Scope], T], *, create: bool = True
    ) -> T | None:
        """Change a user's memories. Without `create`, an unknown user's name is not stored."""
        owner = self._owner(user)

        def revise(conn: Connection) -> T | None:
            if not (create or memories.head(conn, owner)):
                return None
            scope = Scope(conn, owner)
            answers.outdate_answers(scope)
            return change(scope)

        return await self.database.write(revise)

    async def _searching(self, job: Callable[["Search"], T]) -> T:
        def work() -> T:
            with self._starting:
                if self._search is None:
                    from kingpost.memory.search import Search

                    self._search = Search(self.database, self.embeddings, self._chroma_url)
            return job(self._search)

        return await asyncio.get_running_loop().run_in_executor(self._threads, work)


def _missing(id: str, user: str | None) -> NotFound:
    whose = "The team itself" if user is None else f'User "{user}"'
    return NotFound(f'{whose} has no memory "{id}". `kingpost memory list` shows ids and users.')
