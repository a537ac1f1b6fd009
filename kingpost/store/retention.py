"""Erasing what runs hold. A run's row stays, so that its id is never run a second time."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, column, func, or_, select, table

from kingpost.core.jsonish import dumps, loads
from kingpost.core.run import OPEN
from kingpost.store import attachments, family
from kingpost.store.memory import sessions
from kingpost.store.memory.memories import Owner, Scope, head
from kingpost.store.queries.watching import recordings_of
from kingpost.store.tables.base import batches
from kingpost.store.tables.cluster import handovers
from kingpost.store.tables.evals import evaluation_cases, grades
from kingpost.store.tables.memories import memories, scopes
from kingpost.store.tables.outbox import outbox
from kingpost.store.tables.runs import approvals, events, runs, signals, spend

PRUNED = "This run was pruned, so its input, output and journal are gone. It is not run again."
FORGOTTEN = "This run's user was forgotten, so its content is gone. It is not run again."

RUNS_AT_ONCE, _EVENTS_AT_ONCE = 200, 4000
_FINISHED = runs.c.status.not_in(OPEN)
_THREAD = table("checkpoints", column("thread_id")).c.thread_id


class Thread(NamedTuple):
    """A thread of checkpoints, with the runs and the users that they name."""

    id: str
    runs: set[str]
    users: set[str]


def _of_team(team: str | None) -> list[ColumnElement[bool]]:
    return [] if team is None else [runs.c.team == team]


def _due(before: float) -> list[ColumnElement[bool]]:
    """A child is erased with the run at the top of its family, which may yet undo it."""
    return [_FINISHED, ~runs.c.pruned, runs.c.ended < before, ~family.is_child(runs.c.id)]


def due(conn: Connection, team: str | None, before: float) -> list[list[str]]:
    """The runs that ended before then, in batches small enough for a commit that live runs share.
    The oldest come first, since rows that were written together lie together."""
    size = select(func.max(events.c.seq)).where(events.c.run == runs.c.id).scalar_subquery()
    query = select(runs.c.id, func.coalesce(size, 0)).where(*_due(before), *_of_team(team))
    found, total = list[list[str]](), 0
    for id, length in conn.execute(query.order_by(runs.c.ended)):
        if not found or len(found[-1]) == RUNS_AT_ONCE or total + length > _EVENTS_AT_ONCE:
            found.append([])
            total = 0
        found[-1].append(id)
        total += length
    return found


def in_doubt(conn: Connection, ids: Sequence[str]) -> set[str]:
    """Those of the runs that have a real write in doubt, or one whose undo has not succeeded."""
    found = {
        id
        for some in batches(ids)
        for id, recording in recordings_of(conn, family.at_or_below(events.c.run, some)).items()
        if any(
            (write.status == "open" or (write.undo and not write.undone)) and not write.simulated
            for write in recording.writes.values()
        )
    }
    return found.union(*(conn.scalars(family.above(id)) for id in found)) & set(ids)


def sources_in_use(conn: Connection) -> set[str]:
    """The runs whose recording an unfinished replay, fork or shadow reads."""
    query = select(runs.c.parent).where(runs.c.status.in_(OPEN), runs.c.parent.is_not(None))
    return set(conn.scalars(query))


def abandoned(conn: Connection, team: str | None, before: float) -> Sequence[str]:
    """Simulated runs that were cut off before then. Nothing recovers those."""
    stale = runs.c.status == "running", runs.c.mode != "live", runs.c.created < before
    return conn.scalars(select(runs.c.id).where(*stale, *_of_team(team))).all()


def prune(conn: Connection, ids: Sequence[str], before: float) -> int:
    """Erase those of the runs that are still due, and count them."""
    gone = _erase(conn, ids, _due(before), reason=PRUNED)
    for some in batches(conn.scalars(family.below(gone)).all()):
        _erase(conn, some, [_FINISHED], reason=PRUNED)
    return len(gone)


def summaries_left(conn: Connection, team: str | None) -> list[tuple[Owner, str]]:
    """The owner and id of each summary of a pruned run, which still holds the run's input."""
    query = (
        select(scopes.c.team, scopes.c.user, memories.c.id)
        .join_from(memories, scopes, scopes.c.id == memories.c.scope)
        .join(runs, runs.c.id == memories.c.run)
        .where(memories.c.id.startswith("summary:"), runs.c.pruned, *_of_team(team))
    )
    rows = conn.execute(query.order_by(scopes.c.name))
    return [(Owner(row.team, row.user), row.id) for row in rows]


def forget_summaries(conn: Connection, found: Sequence[tuple[Owner, str]]) -> int:
    ids = defaultdict(list)
    for owner, id in found:
        ids[owner].append(id)
    return sum(Scope(conn, owner).forget(ids[owner]) for owner in ids if head(conn, owner))


def forget(conn: Connection, ids: Sequence[str]) -> int:
    """Erase those of the runs that have ended, with whose they were and what was said of them."""
    gone = _erase(conn, ids, [_FINISHED], reason=FORGOTTEN, user_id=None, session=None)
    conn.execute(grades.update().where(grades.c.run.in_(gone)).values(note=""))
    cases = evaluation_cases
    for row in conn.execute(select(cases).where(cases.c.run.in_(gone))).all():
        result = loads(row.result)
        result |= {"problems": [FORGOTTEN] if result["problems"] else [], "notes": []}
        this = cases.c.evaluation == row.evaluation, cases.c.position == row.position
        conn.execute(cases.update().where(*this).values(result=dumps(result)))
    return len(gone)


def _erase(
    conn: Connection, ids: Sequence[str], only: list[ColumnElement[bool]], **left: Any
) -> Sequence[str]:
    # A new epoch fences off a process that has just taken the run to retry it.
    empty = {"input": "null", "output": "null", "options": "{}", "epoch": runs.c.epoch + 1}
    change = runs.update().where(runs.c.id.in_(ids), *only)
    change = change.values(pruned=True, holder=None, cancelled_by=None, **empty, **left)
    gone = conn.scalars(change.returning(runs.c.id)).all()
    for held in (events, approvals, signals, outbox, handovers):
        conn.execute(held.delete().where(held.c.run.in_(gone)))
    sessions.forget_runs(conn, gone)
    attachments.erase(conn, gone)
    saver = _saver(conn)
    for id in gone:
        saver.delete_thread(id)
    return gone


def runs_of(conn: Connection, team: str | None, user: str) -> list[Any]:
    """Rows of `id`, `mode` and `status`, for a user's runs and all that were made from them."""
    about = select(runs.c.id, runs.c.mode, runs.c.status, runs.c.parent)
    found = list(conn.execute(about.where(runs.c.user_id == user, *_of_team(team))))
    children = defaultdict[str, list[Any]](list)
    known = {row.id for row in found}
    for row in conn.execute(about.where(runs.c.parent.is_not(None))) if found else ():
        children[row.parent] += [] if row.id in known else [row]
    for row in found:
        found += children.pop(row.id, ())
    return found


def teams_of(conn: Connection, user: str) -> list[str]:
    """The teams that have runs or memories of a user."""
    having = select(runs.c.team).where(runs.c.user_id == user)
    return sorted(conn.scalars(having.union(select(scopes.c.team).where(scopes.c.user == user))))


def close_accounts(conn: Connection, teams: Collection[str], user: str) -> None:
    """Delete what a user has spent of their budgets, since an account's name holds theirs."""
    starts = [f'["user",{dumps(user)},', f'["session",[{dumps(user)},']
    theirs = or_(*(func.substr(spend.c.scope, 1, len(start)) == start for start in starts))
    names = [n for n in conn.scalars(select(spend.c.scope).where(theirs)) if loads(n)[2] in teams]
    for some in batches(names):
        conn.execute(spend.delete().where(spend.c.scope.in_(some)))


def other_threads(conn: Connection) -> list[Thread]:
    """The threads that a caller of the graph named. A run's own thread goes with its journal."""
    threads = select(_THREAD).distinct().subquery()
    owned = select(runs.c.id).where(runs.c.id == threads.c[0], ~runs.c.pruned).exists()
    saver, found = _saver(conn), []
    for id in conn.scalars(select(threads).where(~owned)).all():
        found.append(thread := Thread(id, set(), set()))
        for saved in saver.list({"configurable": {"thread_id": id}}):
            state = saved.checkpoint["channel_values"]
            for key, names in (("run", thread.runs), ("user", thread.users)):
                if isinstance(state.get(key), str):
                    names.add(state[key])
    return found


def drop_thread(conn: Connection, thread: str, unless_kept: Sequence[str] = ()) -> None:
    """Delete a thread's checkpoints, unless one of these runs still has its journal."""
    kept = select(runs.c.id).where(~runs.c.pruned)
    if not any(conn.scalar(kept.where(runs.c.id.in_(some))) for some in batches(unless_kept)):
        _saver(conn).delete_thread(thread)


def _saver(conn: Connection) -> Any:
    from kingpost.store.checkpoints import stock_saver  # which imports LangGraph

    return stock_saver(conn)
