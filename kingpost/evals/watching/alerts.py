"""`Watch`: checks a team's alert rules, and calls its hook once when one of them trips."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextvars import Context

from sqlalchemy import Connection

from kingpost.core.alerts import Alert
from kingpost.core.errors import KingpostError
from kingpost.core.events import Ended, Event
from kingpost.evals.measures import Values, measure
from kingpost.evals.watching.rules import DEFAULT_RULES, Reading, Rule
from kingpost.runtime.notifying.channels import Hook
from kingpost.store.queries.watching import Alerts, last_ended, load_many
from kingpost.team import Team

log = logging.getLogger("kingpost")

_EARLIER = 3
"""The runs that a window is compared with are this many windows long."""
_MOST_RUNS = 10_000


class Watch:
    """Rules over the `window` real runs that ended last, in any process. The hook is `on_alert`,
    or else the team's own. The team's addresses hear too, and if nobody does, the log."""

    def __init__(
        self,
        team: Team,
        rules: Sequence[Rule] = DEFAULT_RULES,
        *,
        on_alert: Callable[[Alert], object] | None = None,
        window: int = 100,
    ) -> None:
        if not isinstance(rules, Sequence) or not all(isinstance(rule, Rule) for rule in rules):
            raise KingpostError('rules is a list, such as [Rule("escalation", limit=0.2)].')
        least = max((rule.least for rule in rules), default=1)
        if not least <= window <= _MOST_RUNS:
            raise KingpostError(f"These rules need a window of {least} to {_MOST_RUNS:,} runs.")
        self.team, self.rules, self.on_alert, self.window = team, rules, on_alert, window
        self._measured: dict[tuple[str, float], Values] = {}
        self._checking: asyncio.Task[None] | None = None
        self._news = False
        self._untold = True
        """Whether an alert may be in the outbox, as at first one of another process may."""

    async def check(self) -> list[Reading]:
        """Read every rule now, and alert for those that have tripped since any process looked."""
        database, name = self.team.store.database, self.team.name
        alerts = Alerts(database)
        # Read first, so that an alert which is raised meanwhile is not cleared on older runs.
        firing = await alerts.firing(name)
        readings, courier = await database.read(self._read), self.team.services.courier
        for rule, reading in zip(self.rules, readings, strict=True):
            alert, own = Alert(rule.metric, reading.message), f"on_alert:{rule.name}"
            to = courier.takers(alert)
            if self.on_alert:
                courier.channels[own] = Hook(self.on_alert, takes=())
                to = [own, *(channel for channel in to if channel != "on_alert")]
            if reading.state == "ok" and rule.name in firing:
                await alerts.clear(name, rule.name)
            elif reading.state == "firing" and rule.name not in firing:
                new = await alerts.trip(name, rule.name, alert.message, *courier.notices(alert, to))
                self._untold |= new
                if new and not to:
                    log.warning("%s", alert.message)
        if self._untold:
            self._untold = False
            await courier.told("", patience=30)
        return readings

    def __call__(self, event: Event) -> None:
        if not isinstance(event, Ended):
            return
        self._news = True
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._keep_up(), context=Context())
            self.team.services.background.spawn(
                asyncio.wait_for(self._checking, None), "Checking alert rules"
            )

    async def _keep_up(self) -> None:
        while self._news:
            self._news, began = False, time.process_time()
            await self.check()
            if self._news:  # under load, checking takes a small share of the time
                await asyncio.sleep(min(max(10 * (time.process_time() - began), 0.2), 3))

    def _read(self, conn: Connection) -> list[Reading]:
        wanted = last_ended(conn, self.team.name, self.window * (1 + _EARLIER))
        known = {key: self._measured[key] for key in wanted if key in self._measured}
        for record, events in load_many(conn, [key[0] for key in wanted if key not in known]):
            known[record.id, record.ended or 0] = measure(record, events, facts=False).values
        self._measured, runs = known, [known[key] for key in wanted if key in known]
        return [rule.read(runs[: self.window], runs[self.window :]) for rule in self.rules]


def watch(
    team: Team,
    rules: Sequence[Rule] = DEFAULT_RULES,
    *,
    on_alert: Callable[[Alert], object] | None = None,
    window: int = 100,
) -> Watch:
    """Check the rules in the background whenever runs end in this process."""
    watching = Watch(team, rules, on_alert=on_alert, window=window)
    team.store.listeners.append(watching)
    return watching
