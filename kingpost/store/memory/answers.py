"""Cached answers, and the marks on the runs whose memories are stored."""

from typing import NamedTuple

from sqlalchemy import Connection, select, text

from kingpost.store.memory.memories import Scope
from kingpost.store.tables.base import put
from kingpost.store.tables.memories import answers

_MARK = text(
    "INSERT INTO memory_runs (scope, run, ending) VALUES (:scope, :run, :ending) "
    "ON CONFLICT (scope, run) DO UPDATE SET ending = :ending WHERE memory_runs.ending != :ending"
)


class Answer(NamedTuple):
    """A cached answer. `request` and `output` are JSON."""

    key: str
    user: str | None
    request: str
    output: str
    run: str
    expires: float


def mark_recorded(scope: Scope, run: str, ending: str) -> bool:
    """Note that a run ended this way, or that one of its facts was kept.
    False if that was noted before."""
    row = {"scope": scope.id, "run": run, "ending": ending}
    return scope.conn.execute(_MARK, row).rowcount > 0


def find_answer(conn: Connection, key: str, now: float) -> Answer | None:
    row = conn.execute(select(answers).where(answers.c.key == key, answers.c.expires > now)).first()
    return Answer(*row) if row else None


def drop_answers(conn: Connection, user: str | None) -> None:
    conn.execute(answers.delete().where(answers.c.user == user))


def outdate_answers(scope: Scope) -> None:
    """Drop the answers that may rest on a scope: everyone's, if it is the whole team's."""
    theirs = [] if scope.owner.user is None else [answers.c.user == scope.owner.user]
    scope.conn.execute(answers.delete().where(*theirs))


def keep_answer(conn: Connection, answer: Answer, now: float) -> None:
    conn.execute(answers.delete().where(answers.c.expires <= now))
    put(conn, answers, **answer._asdict())
