"""Gates: the limits that an evaluation's metrics have to keep."""

import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from kingpost.core.errors import KingpostError
from kingpost.evals.metrics import metric
from kingpost.evals.statistics import Estimate

_TESTS = {"min": operator.ge, "max": operator.le, "under": operator.lt}
_WORDS = {"min": "at least", "max": "at most", "under": "under"}


@dataclass(frozen=True, slots=True)
class Gate:
    """A limit and, once it is applied, the `value` found. A gate that a suite asks for fails when
    its metric was not measured; a default one then does not apply."""

    metric: str
    kind: Literal["min", "max", "under"]
    limit: float
    asked: bool = False
    value: float | None = None

    @property
    def passed(self) -> bool:
        if self.value is None:
            return not self.asked
        return bool(_TESTS[self.kind](round(self.value, 12), self.limit))

    @property
    def wording(self) -> str:
        return f"{_WORDS[self.kind]} {metric(self.metric).show(self.limit)}"

    def __str__(self) -> str:
        found = "not measured" if self.value is None else metric(self.metric).show(self.value)
        return f"{self.metric} is {found}, and must be {self.wording}."


def gates_for(changes: Mapping[str, Any], golden: bool = False) -> list[Gate]:
    """The default gates with `changes`: for a metric's name a limit, {"min": limit},
    {"max": limit}, or None or "off" for no gate."""
    defaults = [
        Gate("success", "min", 0.97 if golden else 0.95),
        Gate("tool_precision", "min", 0.95),
        Gate("wasted_steps", "under", 0.10),
        Gate("escalation", "max", 0.20),
        Gate("ungrounded", "max", 0.0),
    ]
    gates = [gate for gate in defaults if gate.metric not in changes]
    for name, given in changes.items():
        usual = {1: "min", -1: "max", 0: ""}[metric(name).better]
        if given not in (None, "off"):
            limits = given if isinstance(given, dict) else {usual: given}
            gates += [_gate(name, kind, limit) for kind, limit in limits.items()]
    if {gate.metric for gate in gates} == {"judge"}:
        raise KingpostError("A model's judgement cannot be the only gate. Keep one on success too.")
    return gates


def _gate(name: str, kind: Any, given: Any) -> Gate:
    if kind not in _TESTS:
        raise KingpostError(f"Write the gate on {name} as {{min: LIMIT}} or {{max: LIMIT}}.")
    limit = number(text := str(given).strip())
    is_rate = metric(name).unit == "rate"
    if limit is None or (is_rate and not 0 <= limit <= 1):
        form = "a share such as 0.95 or 95%" if is_rate else "a number"
        raise KingpostError(f'The gate on {name} must be {form}, not "{text[:40]}".')
    return Gate(name, kind, limit, asked=True)


def number(text: str) -> float | None:
    """What 0.95 or 95% stands for, or None if it is no number."""
    try:
        found = round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def apply(gates: Sequence[Gate], metrics: Mapping[str, Estimate]) -> list[Gate]:
    return [
        replace(gate, value=metrics[gate.metric].value) if gate.metric in metrics else gate
        for gate in gates
    ]
