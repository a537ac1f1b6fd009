"""Listing a team's real runs, and searching them by words."""

import math
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlalchemy import Connection, LargeBinary, cast, func, select

from kingpost.checks.masking import masker
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps, loads
from kingpost.store.database import Database
from kingpost.store.runs import RunRecord
from kingpost.store.tables.runs import HANDED_OVER, runs

SEARCH_SECONDS = 0.2
MASKED_STRETCHES = 8
_STRETCH = 2_000
_MOST_WORDS = 20
_NEWEST_FIRST = (runs.c.created.desc(), runs.c.id.desc())

_HAN = r"\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]+|[^\s{_HAN}]+")
_UNCHANGING = re.compile(rf"[0-9{_HAN}]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
# People name the kind of an id, which the ticket may not have done.
_KIND = re.compile(r"(?:\b(?:order|ticket|run|invoice)|订单号?|工单号?)[ #:]*(?=[a-z-]*\d)")

Mark = tuple[float, str]
"""A place among the runs: a time, and an id to settle ties."""


@dataclass(frozen=True, slots=True)
class Page:
    """`next` continues the list, even from a page with no runs, until it is None."""

    runs: Sequence[RunRecord]
    next: str | None


def fold(text: str) -> str:
    """In lower case, with no accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text).casefold())
    return bare.replace("ø", "o").replace("ł", "l").replace("đ", "d").replace("ı", "i")


def words_of(query: str) -> list[str]:
    text = fold(query)
    if " " in text or not text.isascii():  # or else it may be an id such as "order-7"
        text = _KIND.sub(" ", text)
    words = [word.strip("#,.?!:;，。？！：；、") for word in _WORD.findall(text)]
    if len(words := list(dict.fromkeys(filter(None, words)))) > _MOST_WORDS:
        raise KingpostError(f"A search has at most {_MOST_WORDS} words, not {len(words)}.")
    return words or text.split()[:1]


class Search:
    def __init__(self, database: Database, team: str) -> None:
        self._database, self._ours = database, (runs.c.team == team) & (runs.c.mode == "live")

    async def page(
        self,
        text: str = "",
        status: str | None = None,
        cursor: str | None = None,
        limit: int = 50,
        masked: bool = False,
        **equal: str | None,
    ) -> Page:
        """The newest runs that have each word of `text` in their id, user or input. `status` may
        be "handed_over", and `equal` gives the values of other columns.

        Text has no index, so after `SEARCH_SECONDS` the page ends where the search has got to. A
        `masked` search finds only what masking leaves, and ends after a set number of runs, so
        that its cursor owes nothing to what is hidden.
        """
        mark, scope, words = _mark(cursor), list[Any]([self._ours]), words_of(text)
        scope += [runs.c[name] == value for name, value in equal.items() if value is not None]
        if status:
            scope.append(HANDED_OVER if status == "handed_over" else runs.c.status == status)

        def job(conn: Connection) -> Page:
            if not words:
                return _page(_newest(conn, [*scope, _older(mark)], limit + 1), limit)
            # The run with this very id comes first, however old it is.
            first = limit > 1 and not status and len(scope) == 1
            found = _newest(conn, [*scope, runs.c.id == text], 1) if first and not cursor else []
            wanted = [*scope, *_likely(conn, words), *[runs.c.id != text] * first]
            at, stop = mark, time.monotonic() + SEARCH_SECONDS
            for stretches in count(1):
                ahead = select(runs.c.created).where(*scope, runs.c.created < at[0])
                edge = conn.scalar(ahead.order_by(runs.c.created.desc()).offset(_STRETCH).limit(1))
                within = [_older(at), *([] if edge is None else [runs.c.created >= edge])]
                room = limit + 1 - len(found)
                if ids := [*_matching(conn, [*wanted, *within], words, masked, room)]:
                    found += _newest(conn, [runs.c.id.in_(ids)], room)
                if len(found) > limit or edge is None:
                    return _page(found, limit)
                at = edge, ""
                if stretches >= MASKED_STRETCHES if masked else time.monotonic() > stop:
                    break
            return Page(found, f"{at[0]!r}:")

        return await self._database.read(job)


def _likely(conn: Connection, words: Sequence[str]) -> list[Any]:
    """Conditions that every match meets. A database cannot ignore accents, so a run that may have
    some is passed on to be read."""
    text = runs.c.id + " " + func.coalesce(runs.c.user_id, "") + " " + runs.c.input
    if conn.dialect.name == "sqlite":
        # Its LIKE ignores case already, and several times faster than through lower().
        holds, accented = text.contains, func.length(text) < func.length(cast(text, LargeBinary))
    else:
        holds, accented = text.icontains, text.regexp_match("[^ -~]")
    sure = [max(parts, key=len) for word in words if (parts := _UNCHANGING.findall(word))]
    # In an input, which is JSON, a quote or a backslash is escaped.
    plain = [word for word in words if word.isascii() and dumps(word)[1:-1] == word]
    return [
        *(holds(part) for part in sure),
        *(holds(word, autoescape=True) | accented for word in plain),
    ]


def _matching(
    conn: Connection, conditions: Sequence[Any], words: Sequence[str], masked: bool, most: int
) -> Iterator[str]:
    forms = [(word, dumps(word)[1:-1]) for word in words]

    def holds_all(id: str, user: str | None, input: str) -> bool:
        text = fold(f"{id} {user or ''} {input}")
        return all(word in text or escaped in text for word, escaped in forms)

    query = select(runs.c.id, runs.c.user_id, runs.c.input).where(*conditions)
    with closing(conn.execute(query.order_by(*_NEWEST_FIRST))) as rows:
        for id, user, input in rows:
            if not holds_all(id, user, input):
                continue
            if masked:
                hide = masker(id, value := loads(input))
                if not holds_all(id, hide(user), dumps(hide(value))):
                    continue
            yield id
            if not (most := most - 1):
                return


def _mark(cursor: str | None) -> Mark:
    moment, _, id = (cursor or "1e18").partition(":")
    try:
        if math.isfinite(created := float(moment)):
            return created, id
    except ValueError:
        pass
    raise KingpostError(f'"{moment[:80]}" is not a cursor. Pass the "next" of an earlier page.')


def _older(mark: Mark) -> Any:
    created, id = mark
    return (runs.c.created <= created) & ((runs.c.created < created) | (runs.c.id < id))


def _newest(conn: Connection, conditions: Sequence[Any], limit: int) -> list[RunRecord]:
    query = select(runs).where(*conditions).order_by(*_NEWEST_FIRST).limit(limit)
    return [*map(RunRecord.from_row, conn.execute(query))]


def _page(found: Sequence[RunRecord], limit: int) -> Page:
    last = found[limit - 1] if len(found) > limit else None
    return Page(found[:limit], f"{last.created!r}:{last.id}" if last else None)
