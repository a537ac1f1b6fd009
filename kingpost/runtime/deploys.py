"""A run that meets other code than it last had: who does its steps now, and what is missing."""

from collections.abc import Iterable, Iterator
from typing import Any

from kingpost.core.arguments import InvalidArguments
from kingpost.core.errors import KingpostError, Stranded
from kingpost.core.events import Deployed
from kingpost.core.exact_values import StandIn, Unavailable, Vault, comparable
from kingpost.core.jsonish import Json
from kingpost.core.plan import Plan, Step
from kingpost.core.recording import Recording, Request, Track
from kingpost.core.routing import able
from kingpost.core.run import Approval
from kingpost.core.shape import plan_changes, worker_changes
from kingpost.core.tool import Tool
from kingpost.core.worker import Worker
from kingpost.runtime.spec import Spec, lost
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.tools.gateway.arguments import accept

_MOST_TOLD = 5


def worker_for(spec: Spec, step: Step, track: Track) -> Worker | None:
    """The worker of a step's latest attempt. If that name is gone, it is the cheapest that could
    take the step and has the tools which the attempt has used."""
    if (worker := spec.by_name.get(track.routes[-1].worker)) is not None:
        return worker
    used = {
        getattr(call, "tool", None) for call in track.calls if call.attempt == len(track.routes)
    }
    used |= {request.asked.request.tool for request in track.requests}
    fit = able(spec.workers, step, track.failures[track.forgiven :])
    return max(fit, key=lambda worker: len(used & worker.toolbox.keys()), default=None)


def worker_asking(spec: Spec, recording: Recording, ask: Approval) -> Worker:
    """The worker that goes on from a request."""
    if (worker := spec.by_name.get(ask.worker)) is None and recording.plans:
        track = recording.tracks[ask.step]
        worker = worker_for(
            spec, spec.restore(recording.plans[-1].plan).by_id[track.id.name], track
        )
    if worker is None:
        raise Stranded(ask.run, f'worker "{ask.worker}" is gone')
    return worker


async def deployed(spec: Spec, store: Store, record: RunRecord) -> Deployed:
    """The event that says that a run goes on under this version."""
    before, now = await store.roster.shape(record.version), spec.shape
    changes = [
        *worker_changes(before, now, before["workers"]),
        *plan_changes(before["plan"], now["plan"]),
    ]
    tools = (tool for worker in before["workers"].values() for tool in worker["tools"].items())
    keyed = {name for name, tool in tools if tool["idempotence"]}
    today = {tool.name for worker in spec.workers for tool in worker.tools if tool.idempotent}
    event = Deployed(before=record.version, after=spec.version, changes=changes[:50])
    event.newly_idempotent = sorted(today - keyed)
    event.altered = sorted(set(_altered(before, now)))
    return event


def _altered(before: Json, now: Json) -> Iterator[str]:
    anywhere = {name: t for w in now["workers"].values() for name, t in w["tools"].items()}
    for name, worker in before["workers"].items():
        today = now["workers"][name]["tools"] if name in now["workers"] else anywhere
        for tool, old in worker["tools"].items():
            if tool not in today or _rules(today[tool]["arguments"]) != _rules(old["arguments"]):
                yield tool


async def _shapes(store: Store, record: RunRecord, recording: Recording) -> dict[str, Json]:
    """Of each version that a run has had."""
    versions = {record.version, *(event.before for event in recording.deploys)}
    return {version: await store.roster.shape(version) for version in versions}


async def lost_tools(
    spec: Spec, store: Store, record: RunRecord, recording: Recording, steps: Iterable[Step]
) -> list[str]:
    """The tools that the workers of these steps had earlier in the run, and have no longer."""
    shapes, found = (await _shapes(store, record, recording)).values(), set()
    for step in steps:
        track = recording.tracks[step.id]
        begun = track.under_way and worker_for(spec, step, track)
        for worker in [begun] if begun else able(spec.workers, step, ())[:1]:
            name = track.routes[-1].worker if begun else worker.name
            had = {t for shape in shapes for t in shape["workers"].get(name, {}).get("tools", ())}
            found |= {
                f'worker "{worker.name}" no longer has the tool "{tool}", which step '
                f'"{step.id}" may yet call'
                for tool in had - worker.toolbox.keys()
            }
    return sorted(found)


async def require_fit(
    spec: Spec, store: Store, record: RunRecord, recording: Recording, approving: str = ""
) -> None:
    """Raise `Stranded` if today's code lacks what a run still needs. A request that is open counts
    only if `approving` is its id, or is "*"."""
    shapes = await _shapes(store, record, recording)
    if _is_another_team(shapes[record.version], spec.shape):
        found = [f'worker "{name}" is gone' for name in shapes[record.version]["workers"]]
    else:
        found = list(_in_plan(spec, recording)) if recording.plans else []
        made = {call.subject for call in recording.calls.values() if hasattr(call, "subject")}
        made |= {key for key, write in recording.writes.items() if write.status != "absent"}
        for subject, request in recording.requests.items():
            ask, seq = recording.asks[subject], request.asked.seq
            due = ask.status == "approved" or (
                ask.status == "pending" and approving in (ask.id, "*")
            )
            if due and subject not in made and recording.tracks[ask.step].under_way:
                then = next((e.before for e in recording.deploys if e.seq > seq), record.version)
                found += _in_request(spec, shapes[then], recording, request)
    if found:
        raise Stranded(record.id, "; ".join(list(dict.fromkeys(found))[:_MOST_TOLD]))


def former_names(stored: Iterable[Json], now: Json) -> dict[str, list[str]]:
    """For each of today's write tools, those that are gone and that no version had beside it."""

    def writes(shape: Json) -> set[str]:
        tools = (tool for worker in shape["workers"].values() for tool in worker["tools"].items())
        return {name for name, tool in tools if tool["risk"] != "read"}

    today, past = writes(now), [writes(s) for s in stored if not _is_another_team(s, now)]
    gone = set[str]().union(*past) - today
    return {name: sorted(gone.difference(*(had for had in past if name in had))) for name in today}


def _is_another_team(before: Json, now: Json) -> bool:
    """Two teams may have the same name, as by default, and then have nothing else in common."""

    def marks(shape: Json) -> set[tuple[str, str]]:
        return {
            mark
            for name, worker in shape["workers"].items()
            for mark in [
                ("worker", name),
                *(("tag", tag) for tag in worker["tags"]),
                *(("tool", tool) for tool in worker["tools"]),
                *[("instructions", worker["instructions"])] * bool(worker["instructions"]),
            ]
        }

    return marks(before).isdisjoint(marks(now))


def _in_plan(spec: Spec, recording: Recording) -> Iterator[str]:
    plan = spec.restore(recording.plans[-1].plan)
    for step in plan.steps:
        track = recording.tracks[step.id]
        if track.settled:
            continue
        for name in ("each", "when", "args", "select"):
            value = getattr(step, name)
            is_lost = lost in (value.values() if isinstance(value, dict) else [value])
            if is_lost and name not in track.evaluated and not (name == "when" and track.under_way):
                yield f'the {name}= of step "{step.id}" was a function, and none fits it now'
        if step.open and spec.model is None:
            yield f'step "{step.id}" is open, and the team has no model to plan it'
        begun = track.under_way and track.routes[-1].worker in spec.by_name
        # Those that the plan can do without go to a person if they come up.
        if not (begun or step.open or step.soft or step.id in plan.guards):
            try:
                Plan([Step(step.id, needs=step.needs, must_call=step.must_call)]).check(
                    spec.workers
                )
            except KingpostError as error:
                gone = (
                    f'worker "{track.routes[-1].worker}" is gone, and ' if track.under_way else ""
                )
                yield f"{gone}s{str(error)[1:].rstrip('.')}"


def _in_request(spec: Spec, before: Json, recording: Recording, request: Request) -> Iterator[str]:
    asked, ask = request.asked.whole, request.asked.whole.request
    worker = worker_asking(spec, recording, ask)
    if ask.kind == "call" and ask.tool:
        if (tool := worker.toolbox.get(ask.tool)) is None:
            yield f'worker "{worker.name}" no longer has the tool "{ask.tool}"'
            return
        edit = request.decided.whole if request.decided and request.decided.value else None
        shown, exact = (edit.value, edit.exact) if edit else (ask.args or {}, asked.exact)
        workers = [before["workers"].get(ask.worker, {}), *before["workers"].values()]
        old = next(
            (w["tools"][tool.name] for w in workers if tool.name in w.get("tools", ())), None
        )
        if old and (problem := _misfit(tool, old["arguments"], shown, exact, bool(asked.identity))):
            yield f'the tool "{tool.name}" {problem.rstrip(".")}'


def _misfit(tool: Tool, old: Json, shown: Json, exact: Json | None, is_exact: bool) -> str:
    """Why a tool cannot be given stored arguments just as they are."""
    new = tool.parameters.schema
    if _rules(new) == _rules(old):
        return ""
    for name in sorted(shown.keys() & old["properties"].keys() - new["properties"].keys()):
        return f'no longer takes "{name}"'
    for name in sorted(set(new.get("required", ())) - shown.keys()):
        return f'now needs "{name}"'
    retyped = [
        name
        for name in shown.keys() & new["properties"].keys()
        if _rules(new["properties"][name]) != _rules(old["properties"].get(name))
    ]
    try:
        tool.parameters.codec.thaw(exact, StandIn)
        if retyped or _rules(new.get("$defs")) != _rules(old.get("$defs")):
            today = accept(tool, shown, Vault(), str)
            now, then = (today.exact, exact or shown) if is_exact else (today.shown, shown)
            for name in sorted(retyped):
                if comparable(now[name]) != comparable(then[name]):
                    return f'now takes "{name}" as another type'
    except (InvalidArguments, Unavailable) as error:
        return f"no longer takes those arguments. {error}"
    return ""


def _rules(schema: Any, names: bool = False) -> Any:
    """A schema less its descriptions and defaults, which do not limit what it takes."""
    if not isinstance(schema, dict):
        return list(map(_rules, schema)) if isinstance(schema, list) else schema
    return {
        key: _rules(part, not names and key in ("properties", "$defs"))
        for key, part in schema.items()
        if names or key not in ("description", "default", "examples")
    }
