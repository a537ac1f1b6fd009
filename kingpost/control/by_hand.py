"""A write that a person makes for a run that was handed over. It is a run of one step, so it
passes the gateway like any other write, and is recovered, approved and undone like one."""

from itertools import count

from kingpost.core.board import value_of
from kingpost.core.errors import Conflict, NotAllowed, NotFound
from kingpost.core.jsonish import Json, digest
from kingpost.core.people import is_among
from kingpost.core.plan import Plan, Step
from kingpost.core.recording import Recording
from kingpost.core.routing import able
from kingpost.core.run import show_call
from kingpost.core.step_id import StepId
from kingpost.core.task import BY_HAND
from kingpost.core.tool import Tool
from kingpost.core.worker import Worker
from kingpost.runtime.agent.briefing import Briefing
from kingpost.runtime.services import Services
from kingpost.runtime.spec import Spec
from kingpost.store.journal import Journal, ReadOnlyJournal
from kingpost.store.leases import Taken
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.store.writer import Lease
from kingpost.tools.context import Context
from kingpost.tools.gateway.call import Call
from kingpost.tools.gateway.intent import by_claim, claims_of
from kingpost.tools.gateway.require import require
from kingpost.tools.gateway.validate import validate
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Brief

Journalled = tuple[RunRecord, Recording]

_INHERITED = ("row", "settings", "context", "names")


def tools_for(spec: Spec, recording: Recording) -> dict[str, tuple[Tool, Worker, str]]:
    """By name, each write that a step of the run could have made, with its worker and the step.
    One that takes a secret is left out, since its arguments would have to be stored."""
    found: dict[str, tuple[Tool, Worker, str]] = {}
    for step in recording.plans[-1].plan["steps"] if recording.plans else ():
        for worker in able(spec.workers, Step(step["id"], needs=step.get("needs", ())), ()):
            for tool in worker.tools:
                if tool.writes and not (tool.local or tool.parameters.codec.takes_secrets):
                    found.setdefault(tool.name, (tool, worker, step["id"]))
    return found


def _id(run: str, number: int) -> str:
    return f"by-hand-{digest(run, number)[:16]}"


async def made_for(store: Store, id: str) -> list[Journalled]:
    """The runs of the writes that people have begun for this one, in order."""
    found = []
    for number in count():
        try:
            record, events = await store.runs.load(_id(id, number))
        except NotFound:
            break
        found.append((record, Recording(events)))
    return found


def is_unsettled(record: RunRecord, recording: Recording) -> bool:
    return record.ended is None or bool(recording.doubts)


def bars_retry(run: Journalled) -> bool:
    """Whether a retry of the run that this write is for could make it a second time."""
    return is_unsettled(*run) or any(write.stands for write in run[1].writes.values())


async def begin(
    services: Services, source: Journal, name: str, args: Json, by: str, number: int
) -> str:
    """Store the run of a write for a run that the caller holds, and give its id. `number` is how
    many such writes the person knew of. A call that the gateway would refuse raises here."""
    offered = tools_for(services.spec, source.recording)
    if name not in offered:
        raise NotFound(f'No step of run "{source.record.id}" has the write "{name[:100]}".')
    if is_among(by, [source.record.as_given("user"), *source.record.proposers]):
        raise NotAllowed(f'{by} asked for run "{source.record.id}", so someone else has to write.')
    earlier = await made_for(services.store, source.record.id)
    if len(earlier) != number or any(is_unsettled(*each) for each in earlier):
        raise Conflict("Another write was begun for this run. See how it ends first.")
    tool, worker, step = offered[name]
    plan = Plan([Step(step, needs=worker.tags, must_call=[name])])
    tracks = source.recording.tracks
    steps = [each["id"] for each in source.recording.plans[-1].plan["steps"]]
    results = {
        id: done.value if (done := tracks[id].result) else value_of(tracks[id]) for id in steps
    }
    asked = {"run": source.record.id, "by": by, "tool": name, "args": args, "results": results}
    kept = {k: v for k, v in source.record.options.items() if k in _INHERITED}
    record = RunRecord(
        _id(source.record.id, number),
        services.spec.name,
        services.spec.version,
        source.record.input,
        digest(source.record.input_hash, asked),
        {**kept, "plan": plan.as_json, "by": by, BY_HAND: asked},
        user=source.record.user,
        priority=source.record.priority,
    )
    call = await _checked(services, record, plan.steps[0], worker, tool, args)
    for recording in (source.recording, *(recording for _, recording in earlier)):
        for write in recording.writes.values():
            same = write.tool == name and call.is_same(write.args, write.intent.identity)
            if same and write.stands and not tool.repeatable:
                raise Conflict(f"{show_call(name, write.args)[:300]} was already made.")
    await services.begin(record, hold=False)
    return record.id


async def _checked(
    services: Services, record: RunRecord, step: Step, worker: Worker, tool: Tool, args: Json
) -> Call:
    """The call, once it has passed the stages that can refuse it, with nothing stored."""
    services.check_settings(record)
    await services.ready()
    taken: Taken = Lease(record.id, 0), record, []
    site = await services.site(ReadOnlyJournal(services.store, taken, services.spec.secrets))
    scope = Scope(site, StepId(step.id), 0, worker, 0)
    Context(scope, Briefing(services), Brief(step, record.input))
    await scope.prepare_deps()
    call = validate(scope, tool, args, proposed=False)
    await require(scope, call)
    await by_claim(scope, call, await claims_of(scope, call))
    return call
