"""`Schedule`: when a team starts a run by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from typing import Any
from zoneinfo import ZoneInfo

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import digest
from kingpost.core.task import Task, require_name
from kingpost.core.validation import TEXT, WHOLE, require

GRACE = 120.0
"""Seconds. A time that is no later than this was not missed, so a restart skips none."""
MAX_CATCH_UP, MAX_NAME = 1000, 100


@dataclass(frozen=True)
class Schedule:
    """One run for each time that `cron` gives in `timezone`. `input` is an input, a `Task`, or a
    function of the due time that gives either. Of the times missed while no process was up, the
    latest `catch_up` are run."""

    cron: str
    input: Any
    timezone: str | ZoneInfo = "UTC"
    _: KW_ONLY
    name: str = ""
    """It goes into its runs' ids. By default it is a hash of the times."""
    catch_up: int = 1

    def __post_init__(self) -> None:
        from cronsim import CronSimError

        require("A schedule", vars(self), {"cron": TEXT, "name": TEXT, "catch_up": WHOLE})
        try:
            next(self.after(datetime.now().timestamp()))
        except (CronSimError, StopIteration) as error:
            raise KingpostError(
                f'cron="{self.cron[:80]}" gives no time. {f"{error}. ".removeprefix(". ")}Write '
                'the minute, hour, day, month and weekday, as in "0 8 * * MON-FRI".'
            ) from None
        if self.catch_up > MAX_CATCH_UP or len(self.name) > MAX_NAME:
            raise KingpostError(
                f"A schedule's catch_up is at most {MAX_CATCH_UP:,}, and its name has at most "
                f"{MAX_NAME} characters."
            )
        self._content()
        # Not of the input, or old and new code would each start a run while a deploy changes it.
        name = self.name or self._name_from()
        require_name("A schedule's name", name)
        object.__setattr__(self, "name", name)

    def _content(self) -> list[Any]:
        if callable(self.input):
            return []
        task = self.task(0, "")
        return [task.checked_input(), task.user, task.session, task.context]

    def _name_from(self, *content: Any) -> str:
        return digest(self.cron.split(), self.zone.key, *content)[:8]

    def among(self, schedules: Sequence["Schedule"]) -> "Schedule":
        """Those that have the same times and no name are told apart by their inputs."""
        if self.name == self._name_from() and sum(s.name == self.name for s in schedules) > 1:
            return replace(self, name=self._name_from(*self._content()))
        return self

    @cached_property
    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(str(self.timezone))
        except (KeyError, ValueError, OSError):
            raise KingpostError(
                f'timezone={self.timezone!r:.80} is not known. Give a name such as "Asia/Shanghai".'
            ) from None

    @property
    def key(self) -> str:
        """With other times it is another schedule, which has missed nothing."""
        return digest(self.name, self.cron.split(), self.zone.key)[:16]

    def task(self, due: float, team: str) -> Task:
        """The run for a time. Its id is the same in every process, so it starts once."""
        given = self.input
        given = given(datetime.fromtimestamp(due, self.zone)) if callable(given) else given
        task = given if isinstance(given, Task) else Task(given)
        if task.id is not None:
            raise KingpostError("A schedule names its own runs. Leave the id out of its Task.")
        stamp = datetime.fromtimestamp(due, ZoneInfo("UTC"))
        return replace(task, id=f"{team[:150]}-{self.name}-{stamp:%Y%m%dT%H%M%SZ}")

    def after(self, moment: float) -> Iterator[float]:
        """Its times after this one, in order."""
        from cronsim import CronSim

        # The library follows cron over a change of clocks only for five fields.
        fields = self.cron.split()
        pattern = fields.pop(0) if len(fields) == 6 else "0"
        each_minute = CronSim(f"{pattern} * * * * *", datetime(2000, 1, 1, 0, 0, 59))
        seconds = [t.second for t in takewhile(lambda t: t.minute == 1, each_minute)]
        for minute in CronSim(" ".join(fields), datetime.fromtimestamp(moment - 60, self.zone)):
            for second in seconds:
                if (due := minute.timestamp() + second) > moment:
                    moment = due
                    yield due

    def to_run(self, checked: float, now: float) -> list[float]:
        """Which of its times since `checked` get a run now."""
        span = GRACE
        while True:  # back from now, since a long outage may hold millions
            start = max(checked, now - span)
            times = list(takewhile(lambda due: due <= now, self.after(start)))
            if len(times) >= self.catch_up or start == checked:
                first = len(times) - self.catch_up
                return [due for n, due in enumerate(times) if n >= first or due > now - GRACE]
            span *= 4
