"""The stage that holds a model's ids and amounts to the evidence."""

from collections.abc import Sequence

from kingpost.checks import negated, ungrounded, ungrounded_arguments
from kingpost.core.errors import KingpostError
from kingpost.core.validation import is_number
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope

_BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}


class SentBack(KingpostError):
    """A model's call rests on something that the run has not seen."""

    def __init__(self, message: str, negated: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.negated = negated


async def check_sources(scope: Scope, call: Call) -> str:
    """Why a person has to see a model's call, if one does. It may raise `SentBack`."""
    return await scope.checking(lambda: _check(scope, call)) if call.proposed else ""


def _check(scope: Scope, call: Call) -> str:
    tool, required = call.tool, scope.context.step.must_call
    if not tool.writes and (tool.correct or not required):
        return ""
    problems, flipped = ungrounded_arguments(call.args, scope.evidence), []
    can_look = any(not (other.writes or other.local) for other in scope.worker.tools)
    if tool.writes and tool.name in required and can_look:
        numbers = {name: value for name, value in call.args.items() if is_number(value)}
        schema = call.tool.parameters.schema["properties"]
        unbounded = {k: v for k, v in numbers.items() if not _BOUNDS & schema.get(k, {}).keys()}
        flipped = negated(unbounded, scope.evidence)
        problems += ungrounded(numbers, scope.evidence)
        problems += [f"{name} has the wrong sign: it is {-numbers[name]}." for name in flipped]
    if problems:
        raise SentBack(" ".join(problems[:3]), flipped)
    return ""
