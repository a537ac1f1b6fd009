"""A session's transcript: all of it for people, and its recent turns and a summary for prompts."""

import time
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from kingpost.core.chat import ChatMessage
from kingpost.core.jsonish import Json, as_text, dumps
from kingpost.core.turns import Part
from kingpost.memory.records import Record, day_of, keyed_text, shared_with, storable
from kingpost.memory.window import fold, shorten
from kingpost.models.tokens import count_tokens
from kingpost.store.database import Database
from kingpost.store.memory import memories, sessions, turn_queue
from kingpost.store.memory.memories import Entry, Owner
from kingpost.store.memory.sessions import Session, Turn

MAX_TURNS = 40
"""The most turns that a prompt holds whole, so that a turn's cost does not grow for ever."""
MEMORY_TOKENS = 300
_SUMMARY_TOKENS = 1000
_PUBLIC = ("role", "content", "tool_calls", "tool_call_id")
_ROLES = {"user": "user", "answer": "assistant", "person": "assistant", "note": "system"}


async def history(
    database: Database, session: Session, run: str, tokens: int, tenant: str | None
) -> Json:
    """What came before a run's turn: the `parts` of the recent turns, their `runs`, and a `summary`
    of the turns up to `folded`. It only grows at its end, until it is folded to a third."""

    def read(conn: Connection) -> tuple[int | None, int, str, list[Turn]]:
        if (row := sessions.row(conn, session)) is None:
            return None, 0, "", []
        mine = turn_queue.number_of(conn, run)
        recent = sessions.read(conn, session, row.folded, mine or row.last + 1)
        _drop_forgotten(conn, session, tenant, [part for turn in recent for part in turn.parts])
        return mine, row.folded, row.summary, recent

    mine, folded, summary, recent = await database.read(read)
    if cut := _to_fold(recent, tokens):
        said = [m for turn in recent[:cut] for m in words(turn.parts)]
        summary = storable(fold(summary, said, min(_SUMMARY_TOKENS, tokens // 4)))
        folded, recent = recent[cut - 1].number, recent[cut:]
        if mine:
            await database.write(
                lambda conn: sessions.update(conn, session, folded=folded, summary=summary)
            )
    parts = [part for turn in recent for part in turn.parts]
    for part in parts:
        text = as_text(part.get("content", ""))
        if len(text) > tokens // 2 and count_tokens(text) > tokens // 2:
            part["content"] = shorten(text, tokens // 2)
    runs = list(dict.fromkeys(turn.run for turn in recent if turn.run))
    return {"summary": summary, "folded": folded, "runs": runs, "parts": parts}


def words(parts: Sequence[Part]) -> list[ChatMessage]:
    """What the user, the team and people said, without the tool calls."""
    return [
        {"role": "user" if p["kind"] == "user" else "assistant", "content": _said(p)}
        for p in parts
        if "content" in p
    ]


def _said(part: Part) -> str:
    """Of an output with a `reply`, only that was said. Its other fields are for staff."""
    content = part["content"]
    if part["kind"] in ("answer", "person") and isinstance(content, dict):
        content = content.get("reply", content)
    return as_text(content)


def messages(turn: Turn) -> Iterator[ChatMessage]:
    """A turn as `team.transcript` gives it."""
    about = {"turn": turn.number, "run": turn.run, "time": turn.created}
    for place, part in enumerate(turn.parts):
        who = {name: part.get(name) for name in ("worker", "by") if part.get(name)}
        if "content" in part:
            found = [{"role": _ROLES[part["kind"]], "content": _said(part)}]
        else:
            found = exchange(part, f"call_{turn.number}_{place}")
        for message in found:
            yield {name: message[name] for name in _PUBLIC if name in message} | about | who


def exchange(part: Part, id: str) -> list[ChatMessage]:
    """A part's tool calls and results, as messages. One that no model has read is given this id."""
    if not part.get("unread"):
        return part.get("messages", [])
    function = {"name": part["tool"], "arguments": dumps(part["args"])}
    call = {"id": id, "type": "function", "function": function}
    result = f"error: {part['error']}" if "error" in part else as_text(part.get("result"))
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": id, "content": result},
    ]


def dated(memory: Entry | Record) -> str:
    """A memory as a model is shown it."""
    return f"{day_of(memory)}: {shorten(keyed_text(memory), MEMORY_TOKENS)}"


def _drop_forgotten(
    conn: Connection, session: Session, tenant: str | None, parts: Sequence[Part]
) -> None:
    """A memory stays beside the message that recalled it, until it is forgotten or replaced."""
    if ids := [id for part in parts for id in part.get("memories", ())]:
        owners = {Owner(session.team, user) for user in (session.user, *shared_with(tenant))}
        kept = {dated(m) for o in owners for m in memories.by_id(conn, o, ids, time.time())}
        for part in parts:
            if "memories" in part:
                part["memories"] = {id: m for id, m in part["memories"].items() if m in kept}


def _to_fold(turns: Sequence[Turn], tokens: int) -> int:
    """How many of the oldest turns go into the summary. The latest never does."""
    if not tokens:
        return len(turns)
    if len(turns) <= MAX_TURNS and _size(turns) <= tokens * 3 // 4:
        return 0
    sizes = [_size([turn]) for turn in turns]
    cut, left = 0, sum(sizes)
    while cut < len(turns) - 1 and (left > tokens // 4 or len(turns) - cut > MAX_TURNS // 3):
        cut, left = cut + 1, left - sizes[cut]
    return cut


def _size(turns: Sequence[Turn]) -> int:
    parts = (part for turn in turns for part in turn.parts)
    shown = [(p.get("content") or exchange(p, ""), p.get("memories", "")) for p in parts]
    return count_tokens(dumps(shown))
