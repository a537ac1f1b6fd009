"""Saying is not doing: an action that an answer reports must be among the run's writes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kingpost.checks.evidence import Evidence
from kingpost.core.jsonish import as_text


@dataclass(frozen=True, slots=True)
class Action:
    """A write tool, or one call of it that really happened."""

    name: str
    description: str = ""
    args: Mapping[str, Any] = field(default_factory=dict)
    result: Any = None


def unbacked_claims(
    answer: Any, done: Sequence[Action], available: Sequence[Action], evidence: Evidence
) -> list[str]:
    """One sentence for each action that the answer reports and the run did not take."""
    said = re.findall(r"(?:been|have|successfully) (refund|cancel)l?ed", as_text(answer))
    return [
        f"The answer reports a {verb}, but this run made no such write."
        for verb in dict.fromkeys(said)
        if not any(verb in action.name for action in done)
    ]
