"""Turns the sessions of format 1, which kept only recent text, into transcripts."""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, select

from kingpost.core.events import decode
from kingpost.core.jsonish import Json, dumps, loads
from kingpost.core.recording import Recording
from kingpost.core.run import OPEN
from kingpost.core.turns import Part, calls_since, ending
from kingpost.store.tables.runs import events, runs
from kingpost.store.tables.sessions import session_id, sessions, turns

_WINDOWS = (
    'SELECT s.team, s."user", m.session, m."window", m.updated '
    "FROM memory_sessions m JOIN memory_scopes s ON s.id = m.scope"
)
_RUNS = (
    select(*runs.c["team", "user_id", "session", "id", "status", "created", "input", "output"])
    .where(runs.c.session.is_not(None), runs.c.mode == "live", ~runs.c.pruned)
    .order_by(runs.c.created)
)


def migrate(conn: Connection) -> None:
    windows = {tuple(row[:3]): tuple(row[3:]) for row in conn.exec_driver_sql(_WINDOWS).all()}
    by_session = defaultdict(list)
    for run in conn.execute(_RUNS).all():
        if tuple(run[:3]) in windows or run.status in OPEN:
            by_session[tuple(run[:3])].append(run)
    for team, user, name in {*windows, *by_session}:
        stored, updated = windows.get(
            (team, user, name), ('{"summary":"","turns":[]}', time.time())
        )
        id, window = session_id(team, user, name), loads(stored)
        found = list(_turns(conn, window["turns"], by_session[team, user, name], updated))
        for number, turn in enumerate(found, 1):
            conn.execute(turns.insert(), {"session": id, "number": number, **turn})
        row = {"id": id, "team": team, "user_id": user, "name": name, "updated": updated}
        row |= {"summary": window["summary"], "last": len(found), "distilled": len(found)}
        conn.execute(sessions.insert(), row)
    conn.exec_driver_sql("DROP TABLE memory_sessions")


def _turns(conn: Connection, window: list[Json], own: list[Any], updated: float) -> Iterator[Json]:
    """A run in the window gets its whole turn from its journal. An older one gives only its
    writes, since its words were folded into the summary or forgotten."""
    said, known = {turn["run"] for turn in window}, {run.id for run in own}
    of_pruned = [
        Part(kind="user" if turn["role"] == "user" else "answer", content=turn["content"])
        for turn in window
        if turn["run"] not in known
    ]
    if of_pruned:
        yield {"created": updated, "open": False, "parts": dumps(of_pruned)}
    # Those that were under way are the queue, so they come last.
    for run in sorted(own, key=lambda run: run.status == "running"):
        rows = conn.execute(select(events).where(events.c.run == run.id).order_by(events.c.seq))
        recording = Recording(
            decode(r.run, r.seq, r.kind, r.step, r.at, loads(r.data), 0) for r in rows
        )
        parts = [Part(kind="user", content=loads(run.input))]
        if run.status != "running":
            parts += [
                *calls_since(recording, 0),
                *ending(recording, 0, run.status, loads(run.output)),
            ]
        if (shown := run.id in said or run.status in OPEN) or recording.writes:
            yield {
                "run": run.id,
                "created": run.created,
                "open": run.status == "running",
                "waits": run.status == "waiting",
                "seq": recording.seq,
                "targets": " * " if recording.writes else None,
                "parts": dumps(parts if shown else []),
            }
