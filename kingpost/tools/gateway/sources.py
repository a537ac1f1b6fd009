"""The stage that holds a model's ids and amounts to the evidence, and adds results to it."""

from collections.abc import Sequence
from typing import Any

from kingpost.checks.arguments import amounts, targets
from kingpost.checks.handed_on import written_in
from kingpost.checks.sources import (
    Problem,
    Rules,
    amounts_on_record,
    ungrounded_arguments,
    unsourced,
    unsourced_in_request,
    unsourced_values,
)
from kingpost.core.errors import KingpostError
from kingpost.core.events import Called, CallEnded
from kingpost.core.validation import is_number
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope

_TOLD = 3


class SentBack(KingpostError):
    """A model's call rests on something that the run has not seen. `disputed` are the arguments
    at fault, each as its path and its value."""

    def __init__(self, message: str, disputed: Sequence[list[Any]] = ()) -> None:
        super().__init__(message)
        self.disputed = disputed


async def check_sources(scope: Scope, call: Call) -> str:
    """Why a person has to see a model's call, if one does. It may raise `SentBack`."""
    if call.proposed:
        check = _check_write if call.tool.writes else _check_read
    elif scope.evidence.retold and call.tool.writes:
        check = _check_handed_on
    else:
        return ""
    return await scope.checking(lambda: check(scope, call))


def add_evidence(scope: Scope, call: Call, ended: CallEnded) -> None:
    """Let later calls and answers draw on how a call ended."""
    evidence = scope.evidence
    if ended.status == "ok":
        evidence.add_from("tool", ended.result, ended.args, call.tool.description)
        if call.tool.writes:
            evidence.add_from("operator" if ended.subject else "note", ended.args)
    elif ended.status in ("refused", "rejected", "invalid") and not ended.ungrounded:
        evidence.add_from("error", ended.shown or ended.error, ended.args)


def _check_read(scope: Scope, call: Call) -> str:
    """A model that is bound to write may look up an id that it made up, only to comply."""
    if scope.context.step.must_call and not (call.tool.correct or scope.is_direct):
        problems = ungrounded_arguments(call.arguments.steady, scope.evidence)
        if problems:
            raise SentBack(" ".join(problems[:_TOLD]))
    return ""


def _check_handed_on(scope: Scope, call: Call) -> str:
    """Code cannot tell what a model has put in its run's input, and cannot be sent back."""
    args, evidence = call.arguments.steady, scope.evidence
    facts = written_in(args, [fact for fact, was in evidence.retold.items() if was != "stated"])
    problems = unsourced_values(args, evidence, Rules(None, prose=False)) if facts else []
    found = [problem.text for problem in problems if str(problem.argument.value) in facts]
    return " ".join(["A model wrote this run's input.", *found[:_TOLD]]) if found else ""


def _check_write(scope: Scope, call: Call) -> str:
    tool, worker = call.tool, scope.worker
    if scope.being_read and not scope.being_read.isdisjoint(targets(call.args).values()):
        early = "It was sent before the look-up's result was seen. Decide on it from that result."
        raise SentBack(f"{early}{_shown(scope, call)}")
    reads = worker.reads or scope.has_other_reads
    stated = tool.stated if reads else None
    rules = Rules(stated, tool.parameters.schema, tool.description, worker.grounded, tool.name)
    problems = unsourced(_as_proposed(call.arguments.steady, call.given), scope.evidence, rules)
    if tool.local:  # a team. Its child run is told of the bare numbers, which are mostly harmless
        told = unsourced_in_request(call.args, scope.evidence)
        problems += [problem for fact, problem in told if fact.kind in ("id", "amount")]
    back = [problem for problem in problems if not _is_for_a_person(scope, call, problem)]
    if not back:
        found = " ".join(problem.text for problem in problems[:_TOLD])
        return found and f"{found}{_shown(scope, call)}"
    found, shown = " ".join(problem.text for problem in back[:_TOLD]), _shown(scope, call)
    advice = "Look it up first." if reads and not scope.succeeded else ""
    raise SentBack(f"{found}{shown} {advice}".strip(), [_disputed(problem) for problem in back])


def _as_proposed(valid: Any, given: Any) -> Any:
    """Validated arguments with the model's own numbers, which a validator may have converted."""
    if isinstance(valid, dict) and isinstance(given, dict):
        return {key: _as_proposed(part, given.get(key)) for key, part in valid.items()}
    if isinstance(valid, list) and isinstance(given, list) and len(valid) == len(given):
        return list(map(_as_proposed, valid, given))
    return given if is_number(valid) and is_number(given) and given != valid else valid


def _disputed(problem: Problem) -> list[Any]:
    return [problem.argument.path, problem.argument.value]


def _is_for_a_person(scope: Scope, call: Call, problem: Problem) -> bool:
    """Whether it is hearsay, or the model was told of it and insists."""
    if scope.is_direct or problem.remedy == "ask":  # a direct call's user may have said it, unheard
        return True
    return problem.remedy != "refuse" and any(
        isinstance(event, Called)
        and (event.tool, event.attempt) == (call.tool.name, scope.attempt)
        and _disputed(problem) in event.disputed
        for event in scope.track.calls
    )


def _shown(scope: Scope, call: Call) -> str:
    on_record = amounts(call.args) and amounts_on_record(call.args, scope.evidence)
    return f" The record has: {on_record}." if on_record else ""
