"""A run in the hands of this process: its lease, its board, and the tasks of its steps."""

import asyncio
import time
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from typing import Any

from kingpost.core.alerts import Alert
from kingpost.core.board import Board, Job
from kingpost.core.events import Alerted, Failure, Planned, Result, Waiting
from kingpost.core.moves import ToEnd
from kingpost.core.plan import Plan, Step
from kingpost.core.run import Approval
from kingpost.core.signals import Diverged
from kingpost.core.step_id import NO_STEP, StepId
from kingpost.core.turns import Floor
from kingpost.core.verdict import Verdict, cancelled, verdict
from kingpost.core.worker import Worker
from kingpost.runtime.agent.briefing import Briefing
from kingpost.runtime.attempt import GRACE, Attempt
from kingpost.runtime.deploys import worker_for
from kingpost.runtime.services import Services
from kingpost.store.journal import Journal
from kingpost.tools.scope import Site


class Execution:
    """Steps run as its tasks and not as the graph's, so a slow one holds up no superstep."""

    board: Board

    def __init__(self, services: Services, site: Site) -> None:
        journal = site.journal
        self.services, self.journal, self.briefing = services, journal, Briefing(services)
        self.record, self.recording = journal.record, journal.recording
        self.mode = site.mode
        self.plan: Plan | None = None
        self.assigned: dict[str, tuple[Job, Worker]] = {}
        self.tasks: dict[str, asyncio.Task[None]] = {}
        self.parked: dict[str, Job] = {}
        self.verdict: Verdict | None = None
        """Set once it is known how the run ends."""
        self._halted: BaseException | None = None
        self._news = news = asyncio.Event()
        loop = asyncio.get_running_loop()

        # Neither refers to `self`, so that a finished run is freed without the cycle collector.
        def notify(_: Approval | Alert) -> None:
            news.set()
            if site.mode.real:
                services.courier.wake()

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(news.set)

        journal.lease.on_change = wake
        notices = services.courier.notices if site.mode.real else site.notices
        self.site = replace(site, notices=notices, notify=notify)
        if self.recording.pending and site.mode.real:
            services.courier.wake()  # the process that asked may have died before it told anyone

    @classmethod
    async def of(cls, services: Services, journal: Journal) -> "Execution":
        """Take up a run where its journal leaves off."""
        record, recording = journal.record, journal.recording
        run = cls(services, await services.site(journal))
        if record.ended is not None:
            run.verdict = Verdict(record.status, record.reason, record.output)
        elif not run.is_stopped:
            if services.is_new_to(record) or record.options.keys() & {"began", "settings"}:
                await journal.collect()  # what was decided meanwhile belongs to the old version
            await services.check_fit(record, recording)
            await services.take_on(journal)
            await run._until_ready()
            if recording.plans:
                run.lay_out(services.spec.restore(recording.plans[-1].plan))
        return run

    @property
    def may_revise(self) -> bool:
        made = sum(event.source == "revision" for event in self.recording.plans)
        return self.plan is not None and made < self.plan.revisions

    @property
    def wants_planner(self) -> bool:
        return self.plan is None or bool(self.recording.to_revise or self.board.unplanned)

    @property
    def is_stopped(self) -> bool:
        """Whether its end is known, or a person has cancelled or undone it."""
        return bool(self.verdict or self.journal.lease.cancelled or self.recording.undo_request)

    @property
    def deadline(self) -> float | None:
        """When the first of its open requests expires."""
        return self.recording.deadline

    async def conclude(self) -> ToEnd | None:
        """The move to the end, if the run is stopped or has no work left. It sets `verdict`."""
        await self.catch_up()
        if self.verdict is None and (asked := self.recording.undo_request):
            self.verdict = Verdict("cancelled", f"Undone by {asked.by}.", self.record.output)
        elif self.verdict is None and self.journal.lease.cancelled:
            self.verdict = cancelled(self.journal.lease.cancelled_by)
        elif self.verdict is None:
            if self.wants_planner or self.tasks or self.assigned or self.parked or self.board.ready:
                return None
            plan, recording = self.board.plan, self.recording
            try:
                self.verdict = self.mode.check_end(plan, recording, verdict(plan, recording))
            except Diverged as error:
                self.verdict = self.diverged(error)
        return ToEnd.of(self.verdict.status)

    def heed(self, floor: Floor) -> None:
        """A new turn is not answered while a person has its session, and needs no planner while
        a model worker has. Code cannot tell that a message is not for it, so it keeps none."""
        spec = self.services.spec
        if self.plan is not None or self.is_stopped:
            return
        worker = spec.by_name.get(floor.specialist or "")
        if floor.person:
            self.verdict = Verdict(
                "done", f"{floor.person} has this session, so the team is silent."
            )
        elif worker and worker.run is None and not spec.given_plan(self.record.options):
            self.adopt(Plan([Step("reply", needs=worker.tags)]), "session")

    def plan_at_once(self) -> None:
        """A run whose plan is given skips the planner, unless its answer may be in the cache."""
        if self.plan is None and not (
            self.is_stopped or self.mode.offline or self.services.may_cache(self.record)
        ):
            self.adopt_given_plan()

    def adopt_given_plan(self) -> bool:
        """Take the run's or the team's own plan, and say whether there is one."""
        if given := self.services.spec.given_plan(self.record.options):
            self.adopt(*given)
        return given is not None

    def adopt(self, plan: Plan, source: Any, **more: Any) -> None:
        self.journal.note(Planned(plan=plan.as_json, source=source, **more))
        self.lay_out(plan)

    def lay_out(self, plan: Plan) -> None:
        self.plan = plan
        self.board = Board(
            plan, self.record.input, self.recording, self.journal.note, self.mode.evaluated
        )
        self.board.ready = [job for job in self.board.ready if job.id not in self.tasks]
        self.assigned.clear()
        self.parked.clear()

    def start(self, id: str) -> None:
        """Start a step that the supervisor has routed, in this invocation or the last."""
        track = self.recording.tracks[id]
        if id not in self.assigned and track.under_way and not track.waiting:
            job = next((job for job in self.board.ready if job.id == id), None)
            if job and (worker := worker_for(self.services.spec, job.step, track)):
                self.board.ready.remove(job)
                self.assigned[id] = job, worker
        if pair := self.assigned.pop(id, None):
            self.tasks[id] = asyncio.create_task(self._see_to(*pair))

    def alert(self, kind: str, worker: str, message: str, step: StepId = NO_STEP) -> None:
        courier, alert = self.services.courier, Alert(kind, message, worker, self.record.id)
        notices = courier.notices(alert) if self.mode.real else []
        self.journal.note(Alerted(step=step, about=kind, worker=worker, message=message), *notices)
        if notices:
            courier.wake()

    async def until_news(self) -> None:
        """Wait until the supervisor has something to do."""
        lease = self.journal.lease
        while self.tasks and not (
            self.board.ready
            or self.wants_planner
            or self.verdict
            or self._halted
            or lease.broken
            or lease.signal != self.journal.signals_seen
            or (left := self._time_to_decide()) == 0
        ):
            self._news.clear()
            # A cancelled timer keeps its context until it is due, and a node's holds the whole run.
            later = asyncio.get_running_loop().call_later
            timer = left and later(left, self._news.set, context=Context())
            await self._news.wait()
            if timer:
                timer.cancel()

    async def catch_up(self) -> None:
        """Take in decisions, deadlines and a cancellation, and raise what has halted the run."""
        journal = self.journal
        if error := self._halted or journal.lease.broken:
            raise error
        if journal.lease.signal != journal.signals_seen or self._time_to_decide() == 0:
            await journal.collect()
            for id in [id for id in self.parked if not self.recording.tracks[id].waiting]:
                self.board.ready.append(self.parked.pop(id))

    def diverged(self, error: Diverged) -> Verdict:
        self.verdict = self.verdict or Verdict(
            "failed", f"The replay differs {error}.", diverged=True
        )
        return self.verdict

    async def stop_tasks(self) -> None:
        """Cancel every step and wait for it, so that nothing goes on without the lease."""
        while tasks := [task for task in self.tasks.values() if task.cancel()]:
            await asyncio.wait(tasks, timeout=GRACE + 1)
        self.tasks.clear()

    async def _until_ready(self) -> None:
        """Wait for the team's `prepare`, which may take minutes, unless the run is cancelled."""
        if self.services.prepare is None:
            return await self.services.ready()
        ready = asyncio.ensure_future(self.services.ready())
        ready.add_done_callback(lambda _: self._news.set())
        try:
            while not (ready.done() or self.journal.lease.cancelled):
                self._news.clear()
                await self._news.wait()
            if ready.done():
                ready.result()
        finally:
            ready.cancel()

    def _time_to_decide(self) -> float | None:
        if not self.recording.paused_as:
            return None
        first = min(filter(None, (self.deadline, self.recording.wake)), default=None)
        return first and max(first - time.time(), 0)

    async def _see_to(self, job: Job, worker: Worker) -> None:
        try:
            about = self.services, self.site, self.board, job, worker
            self._take_in(job, await Attempt(*about, self.alert, lambda: self.may_revise).make())
        except Diverged as error:
            self.diverged(error)
        except Exception as error:
            self._halted = self._halted or error
        finally:
            del self.tasks[job.id]
            self._news.set()

    def _take_in(self, job: Job, outcome: Result | Failure | Waiting) -> None:
        if isinstance(outcome, Waiting):
            if not all(map(self.recording.is_awaited, outcome.on)):
                self.board.ready.append(job)  # decided while the step was stopping
            else:
                self.journal.note(outcome)
                self.parked[job.id] = job
            return
        self.journal.note(outcome)
        if self.mode.real:
            self._judge(job, outcome)
        if isinstance(outcome, Result):
            self.board.settle(job)
        else:
            self.board.ready.append(job)

    def _judge(self, job: Job, outcome: Result | Failure) -> None:
        health, worker = self.services.pool.health, outcome.worker
        kind = outcome.cause if isinstance(outcome, Failure) else None
        if kind in (None, "unsure") and health.succeeded(worker, job.step.id, outcome.seconds or 0):
            self.alert("worker_back", worker, f"{worker} passed its probe, and is back in.")
        elif kind in ("check", "error", "timeout", "model") and health.failed(worker):
            self.alert("worker_out", worker, f"{worker} keeps failing, and was taken out.")
        else:
            return
        marking = self.services.store.roster.mark(
            self.record.team, worker, failing=kind not in (None, "unsure")
        )
        self.services.background.spawn(marking, "Recording a worker's health")
