"""The named moments at which a test can crash or freeze a process. See `Store.on_fault_point`."""

from typing import Literal, get_args

FaultPoint = Literal[
    "before_intent",
    "after_intent",
    "before_call",
    "after_call",
    "after_outcome",
    "after_ask",
    "after_decision",
    "before_child",
    "after_child",
    "before_undo",
    "after_undo",
    "before_end",
]
FAULT_POINTS: tuple[FaultPoint, ...] = get_args(FaultPoint)
