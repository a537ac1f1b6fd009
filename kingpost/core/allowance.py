"""The rule behind every rate limiter, whether its state is in memory or in the database."""

import math
from dataclasses import dataclass, field

_MINUTE = 60.0
_CATCH_UP = 0.1
"""Seconds by which a request may be late and not delay the next, since asking takes time."""


@dataclass(slots=True)
class Allowance:
    """Requests are evenly spaced, since providers also enforce their limits by the second. Tokens
    are counted over a sliding minute: `spent` has them by the second at which they stop counting.
    """

    requests: float | None
    tokens: float | None
    due: float = -math.inf
    spent: dict[int, int] = field(default_factory=dict)

    def take(self, now: float, tokens: int) -> float:
        """Take one request and `tokens` and return 0, or take nothing and return the wait."""
        self.spent = {until: n for until, n in self.spent.items() if until > now}
        if now < self.due:
            return self.due - now
        # A request larger than the whole allowance goes alone, or it would wait for ever.
        if self.tokens and self.spent and sum(self.spent.values()) + tokens > self.tokens:
            return min(self.spent) - now
        gap = _MINUTE / self.requests if self.requests else 0.0
        self.due = (self.due if now - self.due < _CATCH_UP else now) + gap
        self.charge(now, tokens)
        return 0.0

    def charge(self, now: float, tokens: int) -> None:
        """Count tokens that a request used beyond those it took."""
        if self.tokens and tokens > 0:
            until = math.ceil(now + _MINUTE)
            self.spent[until] = self.spent.get(until, 0) + tokens
