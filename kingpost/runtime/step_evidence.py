"""What a step's model may draw on before it has called anything."""

from collections.abc import Iterable, Iterator
from typing import Any

from kingpost.checks.evidence import Origin
from kingpost.core.events import CallEnded, ModelCalled
from kingpost.core.expressions import Expression, variables
from kingpost.core.jsonish import as_text
from kingpost.core.recording import Track
from kingpost.core.step_id import StepId
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Brief


def add_brief(scope: Scope, brief: Brief) -> None:
    """Add a step's brief to its evidence. What a model wrote in an earlier step or in the plan is
    no record, or a customer's figure would become one by being repeated."""
    evidence, step = scope.evidence, brief.step
    evidence.retold = scope.journal.record.options.get("retold", {})
    if (proposed := scope.journal.record.options.get("proposed")) == "call":
        return  # or the call's arguments would be their own source
    # The difference matters only to a model's writes, and a worker's code may run an agent.
    writes = any(tool.writes for tool in scope.worker.tools)
    by_model = _add_model_steps(scope, {*step.after, *brief.results}) if writes else set()

    def origin(expressions: Iterable[Expression | None], otherwise: Origin) -> Origin:
        names = {name for e in expressions if by_model and e is not None for name in variables(e)}
        if "item" in names and step.each is not None:
            names |= variables(step.each)
        return "answer" if names & {*by_model, "results"} else otherwise

    def said(value: Any) -> Any:
        """The fields of an input are on record, unless a model wrote them."""
        return as_text(value) if proposed and value is not None else value

    evidence.add_from("user", said(brief.input))
    planned = writes and step.task and step.task not in given_tasks(scope)
    evidence.add_from("note" if planned else "operator", step.task)
    evidence.add_from(origin(step.args.values(), "user"), said(brief.args or None))
    evidence.add_from(origin([step.each], "user"), said(brief.item))
    evidence.add_from("note", dict(brief.scratchpad) or None)
    for name, result in brief.results.items():
        made = "answer" if name in by_model else origin([step.select.get(name)], "tool")
        evidence.add_from(made, {name: result})


def _add_model_steps(scope: Scope, names: set[str]) -> set[str]:
    """Add what tools gave in those of the steps that a model worked on, and return their names."""
    found = set()
    for name in sorted(names):
        for track in tracks_of(scope, name):
            if any(isinstance(event, ModelCalled) for event in track.calls):
                found.add(name)
                for event in track.calls:
                    if isinstance(event, CallEnded) and event.status == "ok":
                        origin: Origin = "note" if is_local(event) else "tool"
                        scope.evidence.add_from(origin, event.result, event.args)
    return found


def is_local(event: CallEnded) -> bool:
    """Whether it called a tool such as the scratchpad, which takes no time and looks nothing up."""
    return event.seconds is None and not (event.cached or event.write)


def tracks_of(scope: Scope, name: str) -> Iterator[Track]:
    """The step's track and those of its items. An item that follows an item sees only that one."""
    tracks, position = scope.recording.tracks, scope.step.position
    if name in tracks:
        yield tracks[StepId(name)]
    if position is not None and scope.context.step.each == name:
        positions: Iterable[int] = [position]
    else:
        positions = range(len(tracks))
    for n in positions:
        if (item := StepId.of_item(name, n)) not in tracks:
            return
        yield tracks[item]


def given_tasks(scope: Scope) -> Iterator[str]:
    """The steps' tasks that no model wrote."""
    given = (p for p in scope.recording.plans if p.source in ("team", "run", "alone", "edit"))
    return (step.get("task", "") for plan in given for step in plan.plan["steps"])
