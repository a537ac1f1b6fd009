"""Has a model distil a session's facts and decisions into memories, once the session is quiet."""

import time

from sqlalchemy import Connection

from kingpost.checks import redact
from kingpost.core.chat import Reply, Request
from kingpost.core.outputs import InvalidOutput, parsed, schema_of
from kingpost.core.signals import Stop
from kingpost.memory import facts
from kingpost.models.bill import Bill
from kingpost.models.model import Model
from kingpost.runtime.agent import prompts
from kingpost.runtime.services import Services
from kingpost.store.memory import answers, memories, sessions, turn_queue
from kingpost.store.memory.memories import Entry, Owner, Scope
from kingpost.store.memory.sessions import Session, Turn
from kingpost.store.runs import RunRecord, read_record

_TURNS_AT_ONCE = 20
_CATCH_UP_SECONDS = 7 * 86_400
_LOW_PRIORITY = -1_000_000


async def distill_quiet(services: Services, seconds: float) -> bool:
    """Distil the sessions that have had no turn for so long, and say whether others are left."""
    team, now, database = services.spec.name, time.time(), services.store.database
    quiet = await database.read(
        lambda conn: sessions.undistilled(conn, team, now - _CATCH_UP_SECONDS, now - seconds)
    )
    for session in quiet:
        await distill(services, session)
    return bool(await database.read(lambda c: sessions.undistilled(c, team, now - seconds, 1e18)))


async def distill(services: Services, session: Session) -> int:
    """Read the turns that have not been read for facts, and count the facts that were kept."""
    database, kept = services.store.database, 0
    if (model := services.spec.model) is None or session.user is None:
        return 0
    owner = Owner(session.team, session.user)

    def claim(conn: Connection) -> tuple[int, list[Turn], RunRecord | None]:
        """Marked before the model is asked, so that two processes do not both pay for them."""
        if (row := sessions.row(conn, session, locked=True)) is None:
            return 0, [], None
        before = turn_queue.first_open(conn, session) or row.last + 1
        turns = sessions.read(conn, session, row.distilled, before, _TURNS_AT_ONCE)
        sessions.update(conn, session, distilled=turns[-1].number if turns else before - 1)
        asked = [t.run for t in turns if t.run and any(p["kind"] == "user" for p in t.parts)]
        return row.distilled, turns, read_record(conn, asked[-1]) if asked else None

    def store(conn: Connection) -> None:
        if sessions.row(conn, session):  # it may have been forgotten meanwhile
            facts.keep(scope := Scope(conn, owner), found)
            answers.outdate_answers(scope)

    while True:
        since, turns, payer = await database.write(claim)
        if not turns:
            return kept
        try:
            found = await _ask(services, model, payer, turns) if payer else []
        except BaseException:
            database.defer(lambda conn: sessions.update(conn, session, distilled=since))  # noqa: B023
            raise
        if found:
            await database.write(store)
            kept += len(found)


async def _ask(
    services: Services, model: Model, payer: RunRecord, turns: list[Turn]
) -> list[Entry]:
    """The call is charged to the budgets of the `payer`, its user and its session."""
    owner, schema = Owner(payer.team, payer.user), schema_of(facts.Facts)
    known = await services.store.database.read(
        lambda conn: memories.on_subject(conn, owner, facts.SUBJECT)
    )
    asked = prompts.user("List the facts.", None, facts.material(turns, known[::-1]))
    messages = redact([prompts.system(facts.INSTRUCTIONS, schema), asked], services.spec.secrets)

    async def send(model: Model, request: Request, bill: Bill) -> Reply:
        gateway = services.gateway
        return await gateway.complete(model, request, priority=_LOW_PRIORITY, bill=bill)

    try:
        request = Request(messages, output=schema, max_tokens=1500)
        reply = await services.spending.charged_to(payer, model, request, send)
        listed = parsed(facts.Facts, reply.text).facts
    except (Stop, InvalidOutput):
        return []  # The user's own words are still in their runs' summaries.
    return list(facts.borne_out(listed, turns, payer.session or ""))
