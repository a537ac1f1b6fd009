"""How much a provider takes at once, learned from its refusals. Pure rules: time is passed in."""

import math

START = 8
MOST = 512
"""Open requests to one endpoint, well inside the usual limit of 1,024 open files."""

_CALM = (50, 100, 200)
_PROBE_SECONDS = 10.0
_FORGET_SECONDS = 90.0
_ROUGH_ROUNDS = 4


class Capacity:
    """The number of requests to keep open, and for a provider that limits rate, their spacing.

    A refusal comes back far sooner than an answer, so the first search widens on silence and does
    not wait for answers. A refusal sets the limit to what the provider did accept, where halving
    it would idle half of the capacity. From then on, rare probes look for more.
    """

    def __init__(self) -> None:
        self.limit = START
        self._refused_at = -math.inf
        self._changed_at = 0.0
        self._calm = 0
        self._misses = 0
        self._raises = 0
        self._round = 0
        self._rough = 0
        self._rough_limit = 0
        self._refused_in_round = False
        self._stalled = False
        self._counting_from = math.inf
        self._too_slow = math.inf
        self._served = 0
        self._rate = 0.0
        self._horizon = _PROBE_SECONDS

    def searching(self, now: float) -> bool:
        """Whether no recent refusal says where the limit lies."""
        never_overloaded = self._too_slow == math.inf
        return never_overloaded and self.limit < MOST and now - self._refused_at > _FORGET_SECONDS

    def widen(self) -> None:
        """Raise the limit, since every open request has had time to be refused and none was."""
        self.limit = min(MOST, self.limit + min(max(4, self.limit // 2), 16))

    def gap(self, now: float) -> float:
        """Seconds between starts: at the rate last measured, then ever faster, to find more."""
        if not self._rate:
            return 0.0
        age = max(0.0, now - self._counting_from) / self._horizon
        if age >= 10:
            self._rate, self._served, self._counting_from = 0.0, 0, now
            return 0.0
        return 1 / (self._rate * (0.97 + age**3 / 4))

    def succeeded(self, now: float, seconds: float, *, saturated: bool) -> None:
        """A request was served in `seconds`. Only a `saturated` limit says anything of capacity."""
        self._served += 1
        self._counting_from = min(self._counting_from, now - seconds)
        if self._stalled:
            self._stalled, self._refused_at = False, -math.inf
        if not saturated and not self._rate:
            self._served, self._counting_from = 0, math.inf
        if not saturated or seconds > self._too_slow or self.searching(now):
            return
        self._calm += 1
        self._round += 1
        if self._round >= self.limit:
            self._end_round()
        overdue = self._raises or now - self._changed_at >= _PROBE_SECONDS * (1 + self._misses)
        if self._calm >= (self.limit if overdue else max(self.limit, _CALM[self._misses])):
            step = min(2 ** min(self._raises, 9), max(2, self.limit // 4))
            self.limit = min(MOST, self.limit + step)
            self._raises += 1
            self._calm, self._changed_at, self._rough = 0, now, 0

    def throttled(self, now: float, accepted: int) -> None:
        """A request was refused while `accepted` others were open."""
        if self._raises:
            self._misses = min(self._misses + 1, len(_CALM) - 1) if self._raises <= 2 else 0
        else:
            self._refused_in_round = True
        self.limit = max(1, min(self.limit, accepted))
        self._calm = self._raises = 0
        self._refused_at = self._changed_at = now

    def stalled(self, now: float, pause: float, *, backlog: bool) -> None:
        """A request was refused with no other open, so the provider counts time, not slots."""
        if self._stalled:
            return
        period = now + pause - self._counting_from
        self._rate = self._served / period if backlog and period > 0 else 0.0
        self._horizon = max(_PROBE_SECONDS, 2 * pause)
        self._stalled, self._counting_from, self._served = True, now + pause, 0

    def overloaded(self, now: float, seconds: float, served: int) -> None:
        """A request timed out after `seconds` in which only `served` others finished: the server
        queues what it is sent and refuses nothing. From now on only quick answers raise
        the limit."""
        if served < 2 * self.limit:
            self._too_slow = seconds / 3
            self.throttled(now, served // 2)

    def _end_round(self) -> None:
        """Undo the cuts if round after round of them has not stopped the refusals.

        A provider that sheds a share of all requests would otherwise grind the limit down to one.
        """
        if self._refused_in_round:
            self._rough += 1
            if self._rough <= 2:  # A real drop in capacity takes two rounds to follow.
                self._rough_limit = self.limit
            if self._rough > _ROUGH_ROUNDS:
                self.limit, self._rough = min(MOST, 2 * self._rough_limit + 4), 0
        self._round, self._refused_in_round = 0, False
