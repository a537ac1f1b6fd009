"""The planner: it takes the given plan, and asks a model only when there is none, when a step is
open, or when the rest has to be revised."""

from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel

from kingpost.core.chat import Request
from kingpost.core.errors import KingpostError, ModelError
from kingpost.core.events import Cached, CheckFailed, Ending
from kingpost.core.jsonish import Json, as_text
from kingpost.core.moves import ToSupervisor
from kingpost.core.outputs import parsed, schema_of
from kingpost.core.plan import Plan, Step
from kingpost.core.replanning import expanded, kept_steps, revised
from kingpost.core.shape import plan_changes
from kingpost.core.signals import Diverged, Stop
from kingpost.core.step_id import NO_STEP, StepId
from kingpost.core.verdict import Verdict
from kingpost.core.worker import Worker
from kingpost.runtime.agent import prompts
from kingpost.runtime.execution import Execution
from kingpost.runtime.invocation import Invocation
from kingpost.tools.context import Context
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Brief

MAX_WRITTEN_STEPS = 20
TRIES = 3
REVISIONS = 2
_SHOWN = 1500
"""Characters of each earlier result that the planner reads."""

_INSTRUCTIONS = f"""\
You plan work for a team. Write the fewest steps that reach the goal, at most {MAX_WRITTEN_STEPS}.
Each step has a short unique id, a task in plain words, in "needs" the tags of one worker, and in \
"after" the ids of the steps whose results it uses. Steps that do not need each other run at once. \
The last step gives the answer.
The workers:
"""


class WrittenStep(BaseModel):
    id: str
    task: str
    needs: list[str]
    after: list[str] = []


class WrittenPlan(BaseModel):
    steps: list[WrittenStep]


_PLANNER = Worker("the planner", _INSTRUCTIONS)


async def planner(invocation: Invocation, state: Json) -> Json:
    run = await invocation.run_for(state)
    if run.wants_planner and not run.is_stopped:
        await _plan(run)
    return await invocation.update(ToSupervisor())


async def _plan(run: Execution) -> None:
    try:
        if run.mode.offline:
            _follow_recording(run)
        elif run.plan is None:
            await _begin(run)
        elif run.recording.to_revise:
            await _revise(run, run.plan)
        else:
            await _expand(run, run.plan, run.board.unplanned[0])
    except Diverged as error:
        run.diverged(error)


async def _begin(run: Execution) -> None:
    services, record = run.services, run.record
    if services.may_cache(record) and (
        found := await services.answers.find(
            record.input, user=record.user, version=record.cache_scope
        )
    ):
        return _answer_from_cache(run, Cached(source=found[0], output=found[1]))
    if run.adopt_given_plan():
        return
    plan = await _write(run, "Plan the work for this input.", {}, lambda new: Plan(new, REVISIONS))
    if isinstance(plan, str):
        run.verdict = Verdict("escalated", f"No valid plan was written. {plan}")
    else:
        run.adopt(plan, "model")


def _answer_from_cache(run: Execution, cached: Cached) -> None:
    run.journal.note(cached)
    run.verdict = Verdict(
        "done", f'Answered from the cache, as in run "{cached.source}".', cached.output
    )


async def _revise(run: Execution, plan: Plan) -> None:
    why, recording = run.recording.to_revise, run.recording
    kept = kept_steps(plan, recording)
    sections = {
        "What happened": why,
        "Steps that stay, which yours may come after": _results(run, [step.id for step in kept]),
        "Already done, so do not plan it again": prompts.writes_made(
            list(recording.writes.values())
        ),
        "Steps that yours replace": [s.to_json() for s in plan.steps if s not in kept][:50],
    }
    task = "Write the remaining steps anew, in the light of what happened."
    # Against the steps as they are then, since those under way go on while the model writes.
    new = await _write(run, task, sections, lambda steps: revised(plan, recording, steps))
    if isinstance(new, str):
        return run.adopt(plan, "revision", reason=f"{why} No valid revision was written. {new}")
    stay = {step.id for step in kept_steps(plan, recording)}
    reopened = [step.id for step in new.steps if step.id not in stay]
    run.adopt(new, "revision", reason=why, reopened=reopened)


async def _expand(run: Execution, plan: Plan, step: Step) -> None:
    sections = {"Results so far": _results(run, list(step.after))}
    task = f"Plan only this part of the work: {step.task}"
    new = await _write(run, task, sections, lambda steps: expanded(plan, step, steps))
    if isinstance(new, str):
        ending = {"status": "escalated", "reason": f"No valid plan was written. {new}"}
        run.journal.note(Ending.of(ending, step=StepId(step.id)))
        return run.adopt(plan, "open", expands=step.id, ending=ending)
    run.adopt(new, "open", expands=step.id)


def _results(run: Execution, ids: list[str]) -> Json:
    tracks = {id: run.recording.tracks[id] for id in ids[-50:]}
    return {
        id: as_text(track.result.value)[:_SHOWN] if track.result else track.status
        for id, track in tracks.items()
    }


async def _write(
    run: Execution, task: str, sections: Json, build: Callable[[list[Step]], Plan]
) -> Plan | str:
    """A plan from the model that passes every check, or what was wrong with its last try."""
    spec = run.services.spec
    scope = Scope(run.site, NO_STEP, len(run.recording.plans) + 1, _PLANNER, 0)
    Context(scope, run.briefing, Brief(Step("plan", task), run.record.input))
    recalled = await run.briefing.recollect(scope, as_text(run.record.input)[:1000])
    roster = "\n".join(
        f"- tags {sorted(w.tags)}: {w.description[:300] or w.name}".replace("\n", " ")
        for w in spec.workers
    )
    schema = _schema(list(spec.tags()))
    messages = [
        prompts.system(_INSTRUCTIONS + roster, schema),
        prompts.user(task, run.record.input, {"Recent turns": recalled.get("turns"), **sections}),
    ]
    model_calls, problem = run.briefing.model_calls(scope, task), ""
    for _ in range(TRIES):
        try:
            reply = await model_calls.reply(Request(messages, output=schema, max_tokens=8000))
        except (ModelError, Stop) as error:
            return str(error)
        try:
            plan = build(_steps(parsed(WrittenPlan, reply.text)))
            plan.check(spec.workers)
            return plan
        except KingpostError as error:
            problem = str(error)
            scope.note_once(CheckFailed(check="plan", problems=[problem]))
            again = f"That plan is not valid. {problem} Write the whole plan again."
            messages += [replace(reply, calls=()).message(), prompts.turn(again)]
    return problem


def _schema(tags: list[str]) -> Json:
    """The plan's schema, narrowed so that a server which enforces it cannot go wrong on tags."""
    schema = schema_of(WrittenPlan) or {}
    step = schema["$defs"]["WrittenStep"]
    needs = {"type": "array", "items": {"type": "string", "enum": tags} if tags else {}}
    step = {**step, "properties": {**step["properties"], "needs": needs}}
    steps = {"type": "array", "items": step, "minItems": 1, "maxItems": MAX_WRITTEN_STEPS}
    return {"type": "object", "properties": {"steps": steps}, "required": ["steps"]}


def _steps(written: WrittenPlan) -> list[Step]:
    if not 0 < len(written.steps) <= MAX_WRITTEN_STEPS:
        raise KingpostError(
            f"It has {len(written.steps)} steps, and may have 1 to {MAX_WRITTEN_STEPS}."
        )
    for step in written.steps:
        if not step.needs:
            raise KingpostError(f'Step "{step.id}" needs at least one tag.')
    return [Step(s.id, s.task, needs=s.needs, after=s.after) for s in written.steps]


def _follow_recording(run: Execution) -> None:
    spec, source = run.services.spec, run.mode.source
    assert source is not None
    if source.cached is not None:
        return _answer_from_cache(run, source.cached)
    if len(run.recording.plans) >= len(source.plans):
        if source.plans or source.end is None:
            raise Diverged("at the planner: today's code plans again; the recording does not")
        run.verdict = Verdict(source.end.status, source.end.reason)
        return
    planned = source.plans[len(run.recording.plans)]
    if planned.source == "team" and (
        changes := list(plan_changes(planned.plan, spec.shape["plan"]))
    ):
        raise Diverged(f"at the plan: {changes[0]}")
    if planned.ending:
        run.journal.note(Ending.of(planned.ending, step=StepId(planned.expands)))
    run.journal.note(planned)
    run.lay_out(spec.restore(planned.plan))
