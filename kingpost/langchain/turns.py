"""The team behind a `GuardMiddleware`. Each of its runs is one turn of the agent's thread."""

import contextvars
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, NoReturn

from kingpost.checks import redact
from kingpost.control.driver import Driver
from kingpost.core.errors import Conflict, Halted, KingpostError
from kingpost.core.events import Proposed
from kingpost.core.jsonish import digest
from kingpost.core.moves import ToEnd, ToWorkers
from kingpost.core.plan import Step
from kingpost.core.recording import Recording
from kingpost.core.run import Approval
from kingpost.core.step_id import StepId
from kingpost.core.task import Task
from kingpost.core.tool import IN_WORKER
from kingpost.langchain.thread import Mark
from kingpost.nodes.finish import wind_up
from kingpost.nodes.supervisor import next_move_of
from kingpost.runtime.agent.briefing import Briefing
from kingpost.runtime.agent.langchain.tools import AgentCall, Answer
from kingpost.runtime.engine import Engine
from kingpost.runtime.invocation import Invocation, held
from kingpost.runtime.spec import ONLY_STEP
from kingpost.store.approvals import signal, up_to_date
from kingpost.store.journal import Journal, ReadOnlyJournal
from kingpost.store.memory.turn_queue import last_run, session_of
from kingpost.store.runs import RunRecord, read_record
from kingpost.store.writer import Lease
from kingpost.team import Team
from kingpost.tools.context import Context
from kingpost.tools.gateway import call_tool
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Brief

_STEP = StepId(ONLY_STEP)


class Standing(NamedTuple):
    """How a call stands: it has an `answer`, or waits for `requests`."""

    run: str
    answer: Answer | None
    requests: list[Approval]
    asked: int
    """How many requests it has waited for in all."""


class TurnDriver(Driver):
    """The agent's graph has the checkpoints and the interrupts, so these runs have no graph of
    their own. The supervisor's moves are made where its node is called."""

    async def run(self, task: Task) -> NoReturn:
        raise KingpostError("A guard's runs are its agent's turns. Invoke the agent to begin one.")

    submit = run

    async def advance(self, invocation: Invocation) -> None:
        run = invocation.run
        assert run is not None
        run.journal.tells_at_rest = True
        if run.plan is None and not run.is_stopped:
            run.adopt_given_plan()
        while isinstance(move := await next_move_of(run), ToWorkers):
            run.start(_STEP)
        if isinstance(move, ToEnd):
            invocation.verdict = await wind_up(run)
        else:
            invocation.interrupted = True

    async def propose(
        self, record: RunRecord, proposed: Proposed, mark: Mark
    ) -> tuple[Standing, bool]:
        """Have a turn's run make a call, and say whether the call was new to it."""
        begun: list[Journal] = []

        async def start(invocation: Invocation) -> bool:
            try:
                if not await invocation.start(record):
                    return False
            except Conflict:
                if await self.store.database.read(partial(read_record, id=record.id)) is None:
                    raise
                return False  # the turn keeps its own user and context, whoever resumes it
            assert invocation.journal is not None
            begun.append(invocation.journal)
            await self._add(invocation.journal, proposed)
            return True

        proposed.step, record.may_answer = _STEP, False
        record.options |= {"message": mark.message, "reply": mark.replies[-1]}
        if await self._invoke(start):
            standing, is_new = await self._standing(record.id, begun[0].recording, proposed), True
        elif not await self._is_same_turn(record, mark):
            own = replace(record, id=_own_id(record, mark), floor=None)
            return await self.propose(own, proposed, mark)
        else:
            journal = await held(self.services, record.id)
            try:
                is_new = await self._add(journal, proposed) or bool(begun)
            finally:
                with suppress(Halted):
                    await journal.release()
            standing = await self.follow(
                record.id, proposed, contextvars.copy_context() if is_new else None
            )
        if standing.requests:
            await self.services.courier.told(record.id)
        return standing, is_new

    async def follow(
        self, run: str, proposed: Proposed, variables: contextvars.Context | None = None
    ) -> Standing:
        """How a call stands once its run has come to rest, here or in another process."""
        while True:
            await self.proceed(run, variables)
            record, events = await self.store.runs.load(run)
            if record.status != "running":  # or else another call has since been added
                return await self._standing(record.id, Recording(events), proposed)

    async def as_begun(self, record: RunRecord, mark: Mark) -> RunRecord:
        """The turn's stored run if it has one, with its user and context whoever resumed it."""
        for id in (record.id, _own_id(record, mark)):
            stored = await self.store.database.read(partial(read_record, id=id))
            if stored and stored.options.get("reply") in mark.replies:
                return stored
        return record

    async def read(self, record: RunRecord, call: AgentCall) -> Answer:
        """A read that needs nobody. It passes the gateway, and is kept by the thread alone."""
        services, worker = self.services, self.services.spec.workers[0]
        journal = ReadOnlyJournal(
            self.store, (Lease(record.id, 0), record, []), services.spec.secrets
        )
        scope = Scope(await services.site(journal), _STEP, 1, worker, 1)
        Context(scope, Briefing(services), Brief(Step(ONLY_STEP), record.input))
        outside = IN_WORKER.set(False)
        try:
            await scope.prepare_deps()
            text, ok = Answer.of(
                call.tool, await call_tool(scope, call.tool, call.args, proposed=True)
            )
        finally:
            IN_WORKER.reset(outside)
            del scope.context  # they refer to each other
        return Answer(redact(text, journal.secrets), ok)

    async def _is_same_turn(self, record: RunRecord, mark: Mark) -> bool:
        """Whether the stored run with this id is this turn's. A thread that loses its latest turn
        in a crash is given the same words again, in a new message."""
        stored = await self.store.runs.record(record.id)
        if stored.options.get("message") == mark.message:
            # Anyone may resume a turn, but they then have its replies.
            theirs = (record.tenant, stored.tenant), (record.user, stored.user)
            is_stranger = any(given not in (None, kept) for given, kept in theirs)
            if is_stranger and stored.options.get("reply") not in mark.replies:
                raise Conflict(
                    "Another user or tenant has this thread_id and message id. Give each "
                    "conversation a thread_id of its own."
                )
            return True
        if stored.input_hash != record.input_hash or (stored.ended and not mark.remembered):
            return False
        last = await self.store.database.read(partial(last_run, session=session_of(stored)))
        return last == record.id

    async def _add(self, journal: Journal, proposed: Proposed) -> bool:
        record, recording = journal.record, journal.recording
        self.services.check_owner(record)
        if proposed.call in recording.proposed or journal.lease.cancelled:
            return False
        known = [source for event in recording.proposed.values() for source in event.whole.sources]
        proposed = replace(proposed, sources=[s for s in proposed.sources if s not in known])
        if record.status in ("done", "partial") and recording.tracks[_STEP].result:
            await journal.reopen(proposed)
        elif record.ended is None:
            journal.note(proposed)
            if record.status == "waiting":
                await self.store.database.write(lambda c: signal(c, record.id), lease=journal.lease)
        return True

    async def _standing(self, run: str, recording: Recording, proposed: Proposed) -> Standing:
        told, stored = recording.told.get(proposed.call, []), recording.proposed.get(proposed.call)
        # A doubt holds up every call of its turn that has yet to end.
        subjects = {event.waits_for for event in told if event.waits_for} | {
            subject
            for subject, request in recording.requests.items()
            if request.asked.request.kind == "doubt"
            and stored
            and (request.decided is None or request.decided.seq > stored.seq)
        }
        if told and not told[-1].waits_for:
            return Standing(run, Answer(told[-1].text, told[-1].ok), [], len(subjects))
        waits = [recording.asks[s] for s in recording.pending.values() if s in subjects]
        if waits:
            waits = await self.store.database.read(lambda conn: up_to_date(conn, waits))
            return Standing(run, None, waits, len(subjects))
        record = await self.store.runs.record(run)
        why = f"error: this turn is {record.status}, so do not try again. {record.reason}"
        return Standing(run, Answer(why), [], len(subjects))


def _own_id(record: RunRecord, mark: Mark) -> str:
    """The id of a turn whose usual one was taken by another in the same words."""
    return digest(record.id, mark.message)[:20]


class GuardTeam(Team):
    driver: TurnDriver

    def _driver_for(self, engine: Engine) -> Driver:
        return TurnDriver(engine)
