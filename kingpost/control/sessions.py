"""What a caller can do with a session: read it, and speak in the team's place."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

from sqlalchemy import Connection

from kingpost.control.driver import Driver
from kingpost.control.stopping import cancel
from kingpost.control.streaming import follow
from kingpost.core.chat import ChatMessage
from kingpost.core.errors import Conflict, KingpostError
from kingpost.core.people import named
from kingpost.core.task import MAX_INPUT, Task
from kingpost.core.turns import Part
from kingpost.events import RunEvent
from kingpost.runtime.variables import callers
from kingpost.store import tenants
from kingpost.store.memory import sessions, turn_queue
from kingpost.store.memory.sessions import Session
from kingpost.store.store import Store


def session_named(team: str, name: Any, user: str | None) -> Session:
    if name is None:
        raise KingpostError("Name the session.")
    Task("", session=name, user=user).checked_input()
    return Session(team, user, name)


async def session_meant(store: Store, team: str, name: Any, user: str | None) -> Session:
    """`session_named`, where tenants may have users or sessions of the same name."""
    session = session_named(team, name, user)
    if user is not None:
        return session._replace(user=await tenants.meant(store.database, "user", user))
    return session._replace(name=await tenants.meant(store.database, "session", name))


async def transcript(
    store: Store, session: Session, after: int = 0, turns: int = 2**31
) -> list[ChatMessage]:
    """The messages of the turns numbered above `after`."""
    from kingpost.memory.transcript import messages

    found = await store.database.read(lambda conn: sessions.read(conn, session, after, limit=turns))
    return [message for turn in found for message in messages(turn)]


async def take_over(store: Store, session: Session, by: str) -> None:
    """Silence the team, and stop the turn that is under way. Its writes stand."""
    by = named(by)

    def job(conn: Connection) -> list[str]:
        person = sessions.lock(conn, session).person
        sessions.update(conn, session, person=by)
        return [] if person else turn_queue.open_runs(conn, session)[:1]

    for id in await store.database.write(job):
        with suppress(Conflict):  # it has just ended
            await cancel(store, id, by)


async def say(store: Store, session: Session, text: str, by: str) -> None:
    if not isinstance(text, str) or not text.strip() or len(text) > MAX_INPUT:
        raise KingpostError(
            f"A message is text of 1 to {MAX_INPUT:,} characters, not {text!r:.60}."
        )
    said = [Part(kind="person", content=text, by=named(by))]
    await store.database.write(
        lambda conn: sessions.append(conn, session, said, sessions.lock(conn, session).last)
    )


async def release(store: Store, session: Session) -> None:
    await store.database.write(lambda conn: sessions.update(conn, session, person=None))


async def stream(driver: Driver, task: Task) -> AsyncGenerator[RunEvent, None]:
    """A message that answers a question gives the rest of the events of the run that asked."""
    record, store = await driver.engine.record_for(task), driver.store
    if asker := await driver.services.answer_question(record):
        after = await store.database.read(lambda conn: turn_queue.seq_before(conn, record.id))
        events = follow(store, asker, after, lambda: driver.proceed(asker, callers()))
    else:
        events = follow(store, record.id, work=lambda: driver.run(task))
    async with aclosing(events):
        async for event in events:
            yield event
