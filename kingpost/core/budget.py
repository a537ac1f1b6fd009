"""`Budget`: how much a step may do, and how much a run, worker, session or user may spend."""

from dataclasses import dataclass
from typing import Literal

from kingpost.core.errors import KingpostError

Per = Literal["run", "worker", "session", "user"]


@dataclass(frozen=True, kw_only=True)
class Budget:
    """`tool_calls` and `seconds` of work bound each step. `tokens` and `money` (US dollars) are
    counted `per` run, worker, session or user, and start afresh every `period` seconds if given."""

    tool_calls: int = 30
    seconds: float = 180.0
    tokens: int | None = None
    money: float | None = None
    per: Per = "run"
    period: float | None = None

    def __post_init__(self) -> None:
        if self.per not in ("run", "worker", "session", "user"):
            raise KingpostError(
                f'A budget cannot be per {self.per!r}. Use "run", "worker", "session" or "user".'
            )
        for name in ("tool_calls", "seconds", "tokens", "money", "period"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | float) and value > 0):
                raise KingpostError(f"A budget's {name} must be a number above 0, not {value!r}.")

    @property
    def limits_spend(self) -> bool:
        return self.tokens is not None or self.money is not None
