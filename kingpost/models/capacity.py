"""How much a provider takes at once, learned from its refusals. Pure rules: time is passed in."""

import math

START = 8
MOST = 512
"""Open requests to one endpoint, well inside the usual limit of 1,024 open files."""

_CALM = (50, 100, 200)
_PROBE_SECONDS = 10.0
_FORGET_SECONDS = 90.0
_ROUGH_ROUNDS = 3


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
        self._stalled_at = -math.inf
        self._served = 0
        self._rate = 0.0
        self._horizon = _PROBE_SECONDS

    def searching(self, now: float) -> bool:
        """Whether no recent refusal says where the limit lies."""
        return self.limit < MOST and now - self._refused_at > _FORGET_SECONDS

    def widen(self) -> None:
        """Every open request has been out long enough to be refused, and none was."""
        self.limit = min(MOST, self.limit + max(4, self.limit // 16))

    def gap(self, now: float) -> float:
        """Seconds between starts: at the rate last measured, then ever faster, to find more."""
        age = (now - self._stalled_at) / self._horizon
        return 1 / (self._rate * (0.97 + age**3 / 4)) if self._rate and age < 10 else 0.0

    def succeeded(self, now: float, *, saturated: bool) -> None:
        self._served += 1
        if self._stalled:
            self._stalled, self._refused_at = False, -math.inf
        if not saturated or self.searching(now):
            return
        self._calm += 1
        self._round += 1
        if self._round >= self.limit:
            self._end_round()
        overdue = self._raises or now - self._changed_at >= _PROBE_SECONDS
        if self._calm >= (self.limit if overdue else max(self.limit, _CALM[self._misses])):
            step = min(2 ** min(self._raises, 9), max(2, self.limit // 4))
            self.limit = min(MOST, self.limit + step)
            self._raises += 1
            self._calm, self._changed_at, self._rough = 0, now, 0

    def throttled(self, now: float, accepted: int) -> None:
        """A request was refused while `accepted` others were open."""
        if self._raises:
            self._misses = min(self._misses + 1, len(_CALM) - 1) if self._raises <= 2 else 0
        self.limit = max(1, min(self.limit, accepted))
        self._calm = self._raises = 0
        self._refused_at = self._changed_at = now
        self._refused_in_round = True

    def stalled(self, now: float, pause: float, *, backlog: bool) -> None:
        """A request was refused with no other open, so the provider counts time, not slots."""
        if self._stalled:
            return
        since = now - self._stalled_at
        measurable = backlog and self._served and 0 < since < 10 * self._horizon
        self._rate = self._served / since if measurable else 0.0
        self._horizon = max(_PROBE_SECONDS, 2 * pause)
        self._stalled, self._stalled_at, self._served = True, now, 0

    def overloaded(self, now: float, served: int) -> None:
        """A request timed out while `served` others finished: the server queues what it is sent."""
        if served < 2 * self.limit:
            self.throttled(now, served // 2)

    def _end_round(self) -> None:
        """Undo the cuts if round after round of them has not stopped the refusals.

        A provider that sheds a share of all requests would otherwise grind the limit down to one.
        """
        if self._refused_in_round:
            if not self._rough:
                self._rough_limit = self.limit
            self._rough += 1
            if self._rough > _ROUGH_ROUNDS:
                self.limit, self._rough = min(MOST, self._rough_limit * 3 // 2 + 2), 0
        self._round, self._refused_in_round = 0, False
