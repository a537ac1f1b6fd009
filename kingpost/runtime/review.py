"""A person's review of a step's answer, before it is published."""

from functools import partial
from typing import Any

from kingpost.core.jsonish import digest
from kingpost.core.outputs import InvalidOutput, validated
from kingpost.core.run import Approval
from kingpost.runtime.agent.answers import judge
from kingpost.tools.gateway.ask import as_asked, decision, refusal
from kingpost.tools.reentry import CERTAIN
from kingpost.tools.scope import Scope


async def reviewed(scope: Scope, answer: Any, data: Any) -> Any:
    """The answer that goes out. `data` is today's as JSON, and a draft that was approved wins."""
    rule: Any = scope.worker.review
    subject = digest("review", scope.step, data)
    subject, wanted = await as_asked(scope, subject, "review", partial(_stands, scope)), True
    if subject not in scope.recording.asks and callable(rule):
        try:
            wanted = await judge(scope, rule, answer)
        except Exception as error:
            wanted = f"The review rule raised {type(error).__name__}."  # type: ignore[assignment]
    if not wanted:
        return data
    reason = wanted if isinstance(wanted, str) else "This answer needs review before it goes out."
    ask = await decision(scope, subject, "review", reason, draft=data)
    if ask.status != "approved":
        raise refusal(ask)
    draft = scope.recording.requests[subject].asked.whole.request.draft
    return draft if ask.value is None else ask.value


def _stands(scope: Scope, ask: Approval) -> float:
    """A decision on an earlier draft holds, unless that no longer fits the worker's type."""
    now = next((other for other in scope.recording.asks.values() if other.id == ask.id), ask)
    try:
        if now.status in ("pending", "approved"):
            validated(scope.worker.output, ask.draft if now.value is None else now.value)
    except InvalidOutput:
        return 0
    return CERTAIN
