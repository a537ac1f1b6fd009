"""One worker's attempt at one step, from its slot to its result, failure or pause."""

import asyncio
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kingpost.core.board import Job
from kingpost.core.errors import Escalate, Halted, KingpostError, ModelError, Rejected
from kingpost.core.expressions import evaluate
from kingpost.core.jsonish import digest, dumps, plain
from kingpost.core.outputs import InvalidOutput, stored, validated
from kingpost.core.recording import Json, Write
from kingpost.core.routing import able
from kingpost.core.signals import Diverged, Pause, Stop
from kingpost.core.tool import IN_WORKER
from kingpost.core.worker import Worker
from kingpost.runtime.agent.answers import confidence_of, judge, own_problems
from kingpost.runtime.agent.must_call import missing_calls
from kingpost.runtime.replay_checks import compare_attempt
from kingpost.tools.approval import decision, refusal
from kingpost.tools.builtin import MAX_SCRATCHPAD
from kingpost.tools.context import Context, Notes
from kingpost.tools.invoking import back_off, storable, text_of
from kingpost.tools.scope import Scope
from kingpost.tools.settling import settle_all

if TYPE_CHECKING:
    from kingpost.runtime.execution import Execution

GRACE = 3.0
"""Seconds for which a run that is stopping waits for the writes that it has begun."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A journal event to be: "result", "failure" or "wait"."""

    kind: str
    data: Json


class Attempt:
    def __init__(self, run: "Execution", job: Job, worker: Worker) -> None:
        self._run, self._job, self._worker = run, job, worker
        self._track = run.recording.tracks[job.id]
        self._budget = run.services.spec.step_budget(worker)
        number = len(self._track.routes)
        self.scope = Scope(
            run.site, job.id, number, worker, self._budget.tool_calls, self._inherited()
        )

    async def make(self) -> Outcome:
        """It raises only what ends the whole visit: `Halted`, `Diverged` or a cancellation."""
        scope, run = self.scope, self._run
        try:
            if self._track.routes[-1].get("again"):
                await back_off(scope, scope.attempt - 2)
            async with run.services.pool.slot(self._worker, run.record.priority):
                scope.clock.restart()
                outcome = await self._tried()
                # Writes that the worker began are seen through, whatever became of the worker.
                for error in await asyncio.gather(*scope.writing.values(), return_exceptions=True):
                    if isinstance(error, Halted | Diverged):
                        raise error
                if not scope.paused_on:
                    await settle_all(scope)
        except Pause:
            pass
        finally:
            scope.closed = True
            await self._let_writes_end()
            vars(scope).pop("context", None)  # they refer to each other, and hold the evidence
        if scope.paused_on:
            return Outcome("wait", scope.signed({}))
        if run.site.replaying and run.site.source:
            compare_attempt(scope, run.site.source, outcome.kind, outcome.data)
        return Outcome(outcome.kind, scope.signed({**outcome.data, "seconds": scope.clock.worked}))

    async def _let_writes_end(self) -> None:
        """When the run is stopping, a write that is about to answer is better than a doubt."""
        scope = self.scope
        if unfinished := [task for task in scope.writing.values() if not task.done()]:
            scope.abandoned = True
            try:
                await asyncio.wait(unfinished, timeout=0 if scope.journal.lease.broken else GRACE)
            finally:
                for task in unfinished:
                    task.cancel()
                await asyncio.gather(*unfinished, return_exceptions=True)

    async def _tried(self) -> Outcome:
        scope, step = self.scope, self._job.step
        limit = step.timeout or self._budget.seconds
        try:
            self._brief()
            await settle_all(scope)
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
            return _failure(error)
        finally:
            scope.closed = True

    def _brief(self) -> None:
        run, job, scope = self._run, self._job, self.scope
        step, results, scope.input = job.step, run.board.earlier(job), run.board.input_for(job)
        notes = Notes(plain(self._track.routes[-1].get("scratchpad", {})))
        ctx = Context(scope, run.briefing, step, results=results, item=plain(job.item), notes=notes)
        if step.args or step.select:
            names = run.board.scope(job)
            ctx.args = {name: evaluate(source, names) for name, source in step.args.items()}
            results |= {name: evaluate(source, names) for name, source in step.select.items()}
        for source in (scope.input, step.task, ctx.args, job.item, plain(notes.scratchpad)):
            scope.evidence.add(source)
        scope.evidence.add(results, trusted=True)

    async def _work(self) -> Outcome:
        scope, worker = self.scope, self._worker
        if worker.run is None:
            answer = await self._run.briefing.work(scope)
        else:
            async with scope.turn(worker.run):
                answer = validated(worker.output, await self._code(worker.run))
            if missing := missing_calls(scope):
                raise Escalate(f"The step must call {', '.join(missing)}, and did not.")
            if problems := await own_problems(scope, answer):
                scope.note_once("check", {"check": "own", "problems": problems})
                reason = f"The result failed its checks. {' '.join(problems)}"
                raise Escalate(reason, stored(worker.output, answer))
        result = self._result(storable(stored(worker.output, answer), written=False))
        self._require_confidence(result)
        if worker.review:
            result["data"] = await self._reviewed(answer, result["data"])
        return Outcome("result", result)

    async def _code(self, run: Callable[..., Any]) -> Any:
        ctx, inside = self.scope.context, IN_WORKER.set(True)
        try:
            answer = await self.scope.run(run, ctx)
        except (TypeError, AttributeError):
            ctx.require_awaited()  # the likely cause
            raise
        finally:
            IN_WORKER.reset(inside)
        ctx.require_awaited()
        return answer

    def _result(self, data: Any) -> Json:
        notes, worker = self.scope.context.notes, self._worker
        result = {"worker": worker.name, "tags": sorted(worker.tags), "data": data}
        if (confidence := confidence_of(self.scope, data)) is not None:
            result["confidence"] = confidence
        # The items of a fan-out run side by side, so each has a copy that is not kept.
        if (
            notes.scratchpad != self._track.routes[-1].get("scratchpad", {})
            and self._job.index is None
        ):
            if len(dumps(notes.scratchpad)) > MAX_SCRATCHPAD:
                raise KingpostError(f"A scratchpad holds at most {MAX_SCRATCHPAD:,} characters.")
            result["scratchpad"] = plain(notes.scratchpad)
        if notes.facts:
            result["facts"] = plain(notes.facts)
        if notes.revise and self._run.may_revise:
            result["revise"] = f'Step "{self._job.id}" found: {notes.revise}'
        return result

    def _require_confidence(self, result: Json) -> None:
        step, worker, confidence = self._job.step, self._worker, result.get("confidence")
        if confidence is None or confidence >= max(step.min_confidence or 0, worker.min_confidence):
            return
        reason = f"Its confidence was only {confidence:.2f}."
        if confidence < (step.min_confidence or 0):
            raise Stop("unsure", reason, work=result["data"])
        failures = self._track.failures[self._track.forgiven :]
        tried = {worker.name, *(failure["worker"] for failure in failures)}
        if any(w.name not in tried for w in able(self._run.services.spec.workers, step, failures)):
            # It stands if nobody does better, unless it would then skip its review.
            kept = {"work": result["data"]} if worker.review else {"result": result}
            raise Stop("unsure", reason, **kept)

    async def _reviewed(self, answer: Any, data: Any) -> Any:
        scope, rule = self.scope, self._worker.review
        subject, wanted = digest("review", scope.step, data), True
        if subject not in scope.recording.asks and callable(rule):
            try:
                wanted = await judge(scope, rule, answer)
            except Exception as error:
                wanted = f"The review rule raised {type(error).__name__}."  # type: ignore[assignment]
        if not wanted:
            return data
        reason = (
            wanted if isinstance(wanted, str) else "This answer needs review before it goes out."
        )
        ask = await decision(scope, subject, "review", reason, draft=data)
        if ask.status != "approved":
            raise refusal(ask)
        return data if ask.value is None else ask.value

    def _inherited(self) -> list[Write]:
        """The writes of its stand-ins, and those made before its list or the plan changed."""
        recording = self._run.recording
        steps = self._run.board.plan.stand_ins(self._job.step.id)
        found = {key: w for step in sorted(steps) for key, w in recording.writes_of[step].items()}
        revisions = (e.seq for e in recording.plans if e.data["source"] == "revision")
        if revised := max((seq for seq in revisions if seq < self._track.routed_at), default=0):
            found |= {key: w for key, w in recording.writes.items() if w.intent.seq < revised}
        if relisted := recording.relisted.get(self._job.step.id):
            before = recording.writes_of[self._job.step.id].items()
            found |= {key: w for key, w in before if w.intent.seq < relisted}
        others = (write for write in found.values() if write.intent.step != self._job.id)
        return [write for write in others if write.status in ("ok", "error")]

    def _watch_pace(self) -> None:
        run, name, id = self._run, self._worker.name, self._job.id
        if slow := run.services.pool.health.slow_after(name, self._job.step.id):
            news = f'Step "{id}" has run {slow:.1f} s on {name}, three times its usual length.'
            self.scope.clock.alarm(slow, lambda: run.alert("slow", name, news, id))


def _failure(error: BaseException) -> Outcome:
    """What an exception out of a worker means for its step."""
    if isinstance(error, BaseExceptionGroup):
        weighty = error.subgroup((Halted, Diverged)) or error.subgroup(Stop) or error
        return _failure(weighty.exceptions[0])
    task = asyncio.current_task()
    cancelled = isinstance(error, asyncio.CancelledError) and task is not None and task.cancelling()
    if cancelled or isinstance(error, Halted | Diverged | KeyboardInterrupt):
        raise error
    kind, reason, details = "error", text_of(error), dict[str, Any]()
    if isinstance(error, Stop):
        kind, details = error.kind, error.details
    elif isinstance(error, Escalate):
        kind, details = "check", {"work": storable(error.work, written=True)}
    elif isinstance(error, InvalidOutput):
        kind = "check"
    elif isinstance(error, Rejected):
        kind = "rejected"
    elif isinstance(error, ModelError):
        kind = "model"
    elif not isinstance(error, KingpostError):
        reason = f"{type(error).__name__}: {reason}".removesuffix(": ")
        details = {"traceback": "".join(traceback.format_tb(error.__traceback__, -6))}
    return Outcome("failure", {"kind": kind, "reason": reason, **details})
