"""What a worker's code, a tool and a rule see of their step. `Context` adds what they can do."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from kingpost.core.errors import ToolError
from kingpost.core.jsonish import Json, plain
from kingpost.core.plan import Step
from kingpost.core.task import BY_HAND
from kingpost.store.records import Records
from kingpost.tools.attempt_log import AttemptLog

Role = Literal["worker", "tool", "rule"]


@dataclass
class Notes:
    """What a worker leaves beside its result. It takes effect only if the result is published."""

    scratchpad: Json = field(default_factory=dict)
    facts: list[Json] = field(default_factory=list)
    revise: str = ""
    confidence: float | None = None


@dataclass
class Brief:
    """What a step is given. `input` and `results` are shared, so workers get copies."""

    step: Step
    input: Any
    results: Json = field(default_factory=dict)
    args: Json = field(default_factory=dict)
    item: Any = None
    scratchpad: Json = field(default_factory=dict)


class _Results(dict[str, Any]):
    def __missing__(self, step: str) -> Any:
        raise KeyError(f"{step}: a step sees only the results of those in its after=")


class StepView:
    idempotency_key: str = ""
    """In a tool: the same for every try of one write, for the service to recognise it by."""
    _role: Role = "worker"

    def __init__(self, log: AttemptLog, brief: Brief) -> None:
        self._log, self._brief = log, brief
        self.step, self.args, self.item = brief.step, plain(brief.args), plain(brief.item)
        self.notes = Notes(plain(brief.scratchpad))

    def lent_to(self, role: Role, key: str = "") -> Self:
        """This context as a tool or one of its rules gets it."""
        other = copy(self)
        other._role, other.idempotency_key = role, key
        return other

    @cached_property
    def input(self) -> Any:
        return plain(self._brief.input)

    @cached_property
    def results(self) -> Json:
        """The results of the steps that this one comes `after`, as plain JSON."""
        by_hand = self._log.journal.record.options.get(BY_HAND)
        return _Results(plain(by_hand["results"] if by_hand else self._brief.results))

    @property
    def scratchpad(self) -> Json:
        """JSON that this worker keeps from one of its steps to the next, until the run ends."""
        return self.notes.scratchpad

    @property
    def run_id(self) -> str:
        return self._log.journal.record.origin

    @property
    def user(self) -> str | None:
        return self._log.journal.record.as_given("user")

    @property
    def session(self) -> str | None:
        return self._log.journal.record.as_given("session")

    @cached_property
    def context(self) -> Json:
        """The JSON that the run was started with as `context`. No model is shown it."""
        context: Json = plain(self._log.journal.record.context)
        return context

    @property
    def worker(self) -> str:
        return self._log.worker.name

    @property
    def attempt(self) -> int:
        return self._log.attempt

    @property
    def credentials(self) -> Mapping[str, str]:
        return self._log.worker.credentials

    @property
    def folder(self) -> Path:
        """Where the team's database is, for files that belong with it."""
        return self._log.journal.store.database.folder

    def records(self, name: str, *, personal: bool = False, shared: bool = False) -> Records:
        """For tools: a collection of JSON values in the team's database. A `personal` one is the
        run's user's alone, and is erased when they are forgotten. Each tenant has its own of any
        other, unless it is `shared`."""
        if personal and not self.user:
            raise ToolError(f'The records "{name}" are personal, so the run needs a user=.')
        journal = self._log.journal
        user = (journal.record.user or "") if personal else ""
        if journal.record.tenant and not (personal or shared):
            name = f"{name}@{journal.record.tenant}"
        database, team = journal.store.database, journal.record.team
        return Records(database, team, name, user, journal.lease, self.simulated)

    @property
    def simulated(self) -> bool:
        """Whether this is a replay, fork, eval or shadow run."""
        return self._log.journal.record.mode != "live"
