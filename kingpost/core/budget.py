"""`Budget`: how much a step may do, and how much a run, worker, session or user may spend."""

from dataclasses import dataclass
from typing import Literal

from kingpost.core.errors import KingpostError
from kingpost.core.validation import NONE, POSITIVE, require

Per = Literal["run", "worker", "session", "user"]
_KINDS = {
    **dict.fromkeys(("tool_calls", "seconds"), POSITIVE),
    **dict.fromkeys(("tokens", "money", "period"), POSITIVE | NONE),
}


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
        require("A budget", vars(self), _KINDS)

    @property
    def limits_spend(self) -> bool:
        return self.tokens is not None or self.money is not None
