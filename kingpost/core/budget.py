"""`Budget`: how much a step may do, and how much a run, worker, session or user may spend."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from kingpost.core.errors import KingpostError
from kingpost.core.validation import NONE, POSITIVE, require

Per = Literal["run", "worker", "session", "user"]
_STEP_BOUNDS = {"tool_calls": 30, "seconds": 180.0}
_UNSTATED: Any = object()
_KINDS = {
    **dict.fromkeys(_STEP_BOUNDS, POSITIVE),
    **dict.fromkeys(("tokens", "money", "period"), POSITIVE | NONE),
}


@dataclass(frozen=True, kw_only=True)
class Budget:
    """`tool_calls` (30) and `seconds` of work (180) bound each step. `tokens` and `money` (US
    dollars) are counted `per` run, worker, session or user, afresh every `period` seconds if given.
    """

    tool_calls: int = _UNSTATED
    seconds: float = _UNSTATED
    tokens: int | None = None
    money: float | None = None
    per: Per = "run"
    period: float | None = None
    _stated: tuple[str, ...] = field(default=(), init=False, repr=False)

    def __post_init__(self) -> None:
        for bound, default in _STEP_BOUNDS.items():
            if getattr(self, bound) is _UNSTATED:
                object.__setattr__(self, bound, default)
            else:
                object.__setattr__(self, "_stated", (*self._stated, bound))
        if self.per not in ("run", "worker", "session", "user"):
            raise KingpostError(
                f'A budget cannot be per {self.per!r}. Use "run", "worker", "session" or "user".'
            )
        require("A budget", vars(self), _KINDS)

    @property
    def limits_spend(self) -> bool:
        return self.tokens is not None or self.money is not None


def step_bounds(budgets: Iterable[Budget | None]) -> Budget:
    """Each bound on a step, from the first of the budgets that states it."""
    given = [budget for budget in budgets if budget is not None]
    stated = {bound: getattr(b, bound) for b in reversed(given) for bound in b._stated}
    return Budget(**stated) if stated else _DEFAULT


_DEFAULT = Budget()
