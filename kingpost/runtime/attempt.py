"""One worker's attempt at one step, from its slot to its result, failure or pause."""

import asyncio
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from kingpost.core.board import Board, Job
from kingpost.core.errors import (
    Escalate,
    Halted,
    KingpostError,
    ModelError,
    NoSignal,
    Rejected,
    Stranded,
    ToolError,
)
from kingpost.core.events import Asked, CheckFailed, Failure, Result, Waiting
from kingpost.core.jsonish import Json, dumps, plain
from kingpost.core.outputs import InvalidOutput, stored, validated
from kingpost.core.routing import able
from kingpost.core.signals import Diverged, Pause, Stop
from kingpost.core.step_id import StepId
from kingpost.core.task import BY_HAND
from kingpost.core.tool import IN_WORKER
from kingpost.core.worker import Worker
from kingpost.runtime import directory
from kingpost.runtime.agent.answers import confidence_of, own_problems
from kingpost.runtime.agent.briefing import Briefing
from kingpost.runtime.agent.must_call import missing_calls
from kingpost.runtime.delegation import note_inner_runs
from kingpost.runtime.direct_call import make_call
from kingpost.runtime.nesting import OUTER_STEP
from kingpost.runtime.review import reviewed
from kingpost.runtime.services import Services
from kingpost.runtime.step_evidence import add_brief
from kingpost.runtime.step_scope import brief_for, scope_for
from kingpost.runtime.worker_pool import WorkerPool
from kingpost.tools.builtin import MAX_SCRATCHPAD
from kingpost.tools.context import Context
from kingpost.tools.gateway.doubt import settle_all
from kingpost.tools.gateway.faults import text_of
from kingpost.tools.gateway.invoke import back_off, storable
from kingpost.tools.reentry import Reentry, entries_of
from kingpost.tools.rehearsal import Rehearsal, rehearsing
from kingpost.tools.scope import Site
from kingpost.tools.step_view import Brief
from kingpost.tools.targets import WriteIndex

GRACE = 3.0
"""Seconds for which a run that is stopping waits for the writes that it has begun."""

_MISFITS = (LookupError, TypeError, AttributeError, NameError, ImportError, ValidationError)
"""What new code raises on old data. To fail the run for it would undo writes that were sound."""


class Attempt:
    """`alert` takes news of a slow step, and `may_revise` says if the plan can still be revised."""

    def __init__(
        self,
        services: Services,
        site: Site,
        board: Board,
        job: Job,
        worker: Worker,
        alert: Callable[[str, str, str, StepId], object] = lambda *_: None,
        may_revise: Callable[[], bool] = bool,
    ) -> None:
        self._services, self._board, self._job, self._worker = services, board, job, worker
        self._alert, self._may_revise, self._briefing = alert, may_revise, Briefing(services)
        self._budget = services.spec.step_budget(worker)
        self.scope = scope_for(site, board.plan, job, worker, self._budget.tool_calls)
        self._track = self.scope.track
        self._since = 0
        """Where the journal stood when this entry began, or the one that it rehearses."""

    async def make(self) -> Result | Failure | Waiting:
        """It raises only what stops the whole run: `Halted`, `Diverged` or a cancellation."""
        scope = self.scope
        outer = OUTER_STEP.set(scope)
        IN_WORKER.set(False)  # for this task alone
        try:
            if self._track.routes[-1].again:
                await back_off(scope, scope.attempt - 2)
            async with self._services.pool.slot(self._worker, scope.journal.record, self._pools):
                scope.clock.restart()
                outcome = await self._tried()
                # Writes that the worker began are seen through, whatever became of the worker.
                for error in await asyncio.gather(*scope.writing, return_exceptions=True):
                    if isinstance(error, Halted | Diverged):
                        raise error
                if scope.stranded:
                    raise scope.stranded
                if not scope.paused_on:
                    await settle_all(scope, last=True)
        except Pause:
            pass
        finally:
            scope.closed = True
            OUTER_STEP.reset(outer)
            await self._let_writes_end()
            inserted = scope.reentry.inserted if scope.reentry else None
            scope.reentry = scope.reentry if scope.asked_for is not None else None
            scope.writing.clear()  # each task's context refers to the scope
            vars(scope).pop("context", None)  # they refer to each other, and hold the evidence
        if scope.asked_for is None and (scope.inner_runs or scope.recording.children):
            await note_inner_runs(scope)
        if scope.paused_on:
            waiting = Waiting(on=scope.paused_on, seconds=scope.clock.worked, inserted=inserted)
            return scope.signed(waiting)
        scope.mode.check_attempt(scope, outcome)
        outcome.seconds = scope.clock.worked
        return scope.signed(outcome)

    def _pools(self) -> list[WorkerPool]:
        teams = directory.in_reach(self._services)
        return [version.pool for team in teams for version in team.driver.engine.versions]

    def _re_enter(self) -> None:
        """List what the attempt has from before, now that its doubts are settled."""
        scope, track, children = self.scope, self._track, self.scope.recording.children
        self._since = self._since or scope.recording.seq
        order = self._since, track.insertions
        if isinstance(scope.mode, Rehearsal):
            scope.reentry, scope.asked_for = Reentry(entries_of(track, children), None, *order), []
        elif (track.calls or track.requests or children) and (
            scope.mode.real or scope.recording.deploys
        ):
            scope.reentry = Reentry(entries_of(track, children), self._look_ahead, *order)

    async def _look_ahead(self) -> Reentry:
        """Rehearse this attempt, to see what its code asks for further on."""
        journal, site = self.scope.journal, self.scope.site
        await journal.flush()
        events = await journal.store.runs.events(journal.record.id)
        copy = rehearsing(journal.store, journal.record, events, journal.secrets)
        site = replace(site, journal=copy, mode=Rehearsal(site.mode.real), writes=WriteIndex())
        twin = Attempt(self._services, site, self._board, self._job, self._worker)
        twin._since = self._since
        with suppress(Diverged, Stranded), self.scope.clock.waiting():
            await asyncio.create_task(twin.make())
        return twin.scope.reentry or Reentry([], None)

    async def _let_writes_end(self) -> None:
        """When the run is stopping, a write that is about to answer is better than a doubt."""
        scope = self.scope
        if unfinished := [task for task in scope.writing if not task.done()]:
            scope.abandoned = True
            try:
                await asyncio.wait(unfinished, timeout=0 if scope.journal.lease.broken else GRACE)
            finally:
                for task in unfinished:
                    task.cancel()
                await asyncio.gather(*unfinished, return_exceptions=True)

    async def _tried(self) -> Result | Failure:
        scope, step = self.scope, self._job.step
        limit = step.timeout or self._budget.seconds
        try:
            self._brief()
            await scope.prepare_deps()
            await settle_all(scope, last=False)
            self._re_enter()
            async with asyncio.timeout(None) as deadline:
                scope.clock.alarm(limit, lambda: deadline.reschedule(0))
                self._watch_pace()
                try:
                    return await self._work()
                finally:
                    scope.clock.silence()
        except BaseException as error:
            if isinstance(error, TimeoutError) and scope.clock.worked >= limit:
                late = f"The step took more than its {limit:g} seconds of work."
                error = Stop("timeout" if step.timeout else "budget", late)
            failure = _failure(error)
            if isinstance(error, _MISFITS) and self._has_changed():
                cause = f'worker "{self._worker.name}" now fails on it ({failure.reason[:300]})'
                raise Stranded(scope.journal.record.id, cause) from error
            return failure
        finally:
            scope.closed = True

    def _has_changed(self) -> bool:
        """Whether the run began under other code, as its journal or this very entry shows."""
        scope = self.scope
        left = scope.reentry.left() if scope.reentry else ()
        changed = scope.recording.deploys or any(isinstance(e.event, Asked) for e in left)
        return bool(changed) and (scope.mode.real or isinstance(scope.mode, Rehearsal))

    def _brief(self) -> None:
        job, scope = self._job, self.scope
        step = job.step
        Context(scope, self._briefing, Brief(step, scope.input))  # for `settle_all`, if this fails
        brief = brief_for(self._board, job, scope.recording)
        self._context = Context(scope, self._briefing, brief)
        add_brief(scope, brief)

    async def _work(self) -> Result:
        scope, worker = self.scope, self._worker
        if asked := scope.journal.record.options.get(BY_HAND):
            return await self._by_hand(asked)
        if scope.is_direct:
            return self._result(await make_call(scope))
        if worker.run is None:
            answer = await self._briefing.work(scope)
        else:
            async with scope.turn(worker.run):
                answer = validated(worker.output, await self._code(worker.run))
            if missing := missing_calls(scope):
                raise Escalate(f"The step must call {', '.join(missing)}, and did not.")
            if undone := await self._context.left_undone(stored(worker.output, answer)):
                raise Escalate(undone, stored(worker.output, answer))
            if problems := await own_problems(scope, answer):
                scope.note_once(CheckFailed(check="own", problems=problems))
                reason = f"The result failed its checks. {' '.join(problems)}"
                raise Escalate(reason, stored(worker.output, answer))
        result = self._result(storable(stored(worker.output, answer), written=False))
        self._require_confidence(result)
        if scope.asked_for is not None:
            scope.asked_for.append(("result", result.value))
        if worker.review or (scope.reentry and scope.reentry.left("(review)")):
            result.value = await reviewed(scope, answer, result.value)
        return result

    async def _by_hand(self, asked: Json) -> Result:
        """A person's call takes the place of the worker's own work. It is not tried again."""
        try:
            made = await self._context.call(str(asked["tool"]), **asked["args"])
        except ToolError as error:
            raise Rejected(str(error)) from None
        return Result(worker=self._worker.name, value={"result": made, "by": asked["by"]})

    async def _code(self, run: Callable[..., Any]) -> Any:
        from kingpost.runtime.inner_graphs import interrupts_as_questions  # imports LangGraph

        ctx, inside = self._context, IN_WORKER.set(True)
        self.scope.task = asyncio.current_task()
        try:
            async with interrupts_as_questions(self.scope):
                answer = await self.scope.run(run, ctx)
        except (TypeError, AttributeError):
            self.scope.unawaited.require_all()  # the likely cause
            raise
        finally:
            IN_WORKER.reset(inside)
            self.scope.task = None
        self.scope.unawaited.require_all()
        return answer

    def _result(self, value: Any) -> Result:
        notes, worker, id = self.scope.context.notes, self._worker, self._job.id
        result = Result(worker=worker.name, tags=sorted(worker.tags), value=value)
        result.confidence, result.facts = confidence_of(self.scope, value), plain(notes.facts)
        # The items of a fan-out run side by side, so each has a copy that is not kept.
        if notes.scratchpad != (self._track.routes[-1].whole.scratchpad or {}) and not id.is_item:
            if len(dumps(notes.scratchpad)) > MAX_SCRATCHPAD:
                raise KingpostError(f"A scratchpad holds at most {MAX_SCRATCHPAD:,} characters.")
            result.scratchpad = plain(notes.scratchpad)
        if notes.revise and self._may_revise():
            result.revise = f'Step "{id}" found: {notes.revise}'
        return result

    def _require_confidence(self, result: Result) -> None:
        step, worker, confidence = self._job.step, self._worker, result.confidence
        if confidence is None or confidence >= max(step.min_confidence or 0, worker.min_confidence):
            return
        reason = f"Its confidence was only {confidence:.2f}."
        if confidence < (step.min_confidence or 0):
            raise Stop("unsure", reason, work=result.value)
        failures = self._track.failures[self._track.forgiven :]
        tried = {worker.name, *(failure.worker for failure in failures)}
        if any(w.name not in tried for w in able(self._services.spec.workers, step, failures)):
            # It stands if nobody does better, unless it would then skip its review.
            kept = {"work": result.value} if worker.review else {"result": result.data}
            raise Stop("unsure", reason, **kept)

    def _watch_pace(self) -> None:
        name, id, alert = self._worker.name, self._job.id, self._alert
        if slow := self._services.pool.health.slow_after(name, self._job.step.id):
            news = f'Step "{id}" has run {slow:.1f} s on {name}, three times its usual length.'
            self.scope.clock.alarm(slow, lambda: alert("slow", name, news, id))


def _failure(error: BaseException) -> Failure:
    """What an exception out of a worker means for its step."""
    if isinstance(error, BaseExceptionGroup):
        weighty = error.subgroup((Halted, Diverged)) or error.subgroup(Stop) or error
        return _failure(weighty.exceptions[0])
    task = asyncio.current_task()
    cancelled = isinstance(error, asyncio.CancelledError) and task is not None and task.cancelling()
    if cancelled or isinstance(error, Halted | Diverged | Stranded | KeyboardInterrupt):
        raise error
    reason = text_of(error)
    match error:
        case Stop():
            return Failure(cause=error.cause, reason=reason, **error.details)
        case Escalate():
            return Failure(cause="check", reason=reason, work=storable(error.work, written=True))
        case InvalidOutput():
            return Failure(cause="check", reason=reason, misfit=True)
        case Rejected() | NoSignal():
            return Failure(cause="rejected", reason=reason)
        case ModelError():
            return Failure(cause="model", reason=reason)
        case KingpostError():
            return Failure(cause="error", reason=reason)
    reason = f"{type(error).__name__}: {reason}".removesuffix(": ")
    frames = "".join(traceback.format_tb(error.__traceback__, -6))
    return Failure(cause="error", reason=reason, traceback=frames)
