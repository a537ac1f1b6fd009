"""What the gateway knows of a run, and of one worker's attempt at one of its steps."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from kingpost.checks import Evidence
from kingpost.core.alerts import Alert
from kingpost.core.errors import Stranded
from kingpost.core.events import Value
from kingpost.core.exact_values import Vault
from kingpost.core.jsonish import Json, as_text, plain
from kingpost.core.recording import Write
from kingpost.core.run import Approval
from kingpost.core.step_id import StepId
from kingpost.core.worker import Worker
from kingpost.store.journal import Journal
from kingpost.store.store import Store
from kingpost.store.writer import Row
from kingpost.tools.attempt_log import AttemptLog
from kingpost.tools.branches import Branch, Branches, current_task
from kingpost.tools.clock import WorkClock
from kingpost.tools.modes import Live
from kingpost.tools.reentry import Reentry
from kingpost.tools.step_view import StepView
from kingpost.tools.targets import WriteIndex
from kingpost.tools.threads import Threads
from kingpost.tools.unawaited import Unawaited

T = TypeVar("T")
_LARGE = 100_000


@dataclass(frozen=True, slots=True)
class Site:
    """What all the steps of a run share."""

    journal: Journal
    threads: Threads
    vault: Vault
    mode: Live
    approval_timeout: float | None = None
    notices: Callable[[Approval | Alert], Sequence[Row]] = lambda news: ()
    """The outbox's rows for a new request or an alert. `notify` is called once they are stored."""
    notify: Callable[[Approval | Alert], object] = id
    writes: WriteIndex = field(default_factory=WriteIndex)
    make_deps: Callable[..., Any] | None = None
    deps: dict[str, Any] = field(default_factory=dict)
    """What `make_deps` has given here, by worker."""
    services: Any = None
    """The team's `Services`, for the layer above."""
    family_locks: WeakValueDictionary[str, asyncio.Lock] | None = None
    """For a child run: locks that it shares with its team's other runs."""
    _locks: dict[str, asyncio.Lock] = field(default_factory=dict)

    def lock(self, name: str) -> asyncio.Lock:
        if self.family_locks is not None:
            return self.family_locks.setdefault(
                f"{self.journal.record.root} {name}", asyncio.Lock()
            )
        return self._locks.setdefault(name, asyncio.Lock())


class Scope(AttemptLog):
    context: StepView
    reentry: Reentry | None = None
    """What the attempt has journalled, if it is starting again."""

    def __init__(self, site: Site, step: StepId, attempt: int, worker: Worker, calls: int) -> None:
        super().__init__(site.journal, step, attempt, worker)
        self.site, self.mode = site, site.mode
        self.task: asyncio.Task[Any] | None = None
        """The task in which the worker's own code runs, while it does."""
        self.max_calls, self.calls_made = calls, 0
        self.input: Any = site.journal.record.input
        """What this step sees of the run's input."""
        self.inherited: Sequence[Write] = ()
        """Writes of the other steps whose work this one takes over."""
        self.shares_writes = False
        """Whether even its code's writes are compared with those of every other step."""
        self.evidence, self.clock = Evidence(), WorkClock()
        self.succeeded: set[str] = set()
        self.being_read: set[str] = set()
        """The ids that the model's latest reply looks up, by `id_key`."""
        self.has_other_reads = False
        """Whether its model can look things up with tools that are not the worker's."""
        self.loop = asyncio.get_running_loop()
        self.written: list[Write] = []
        """The writes that this entry has made or been given the result of, in order."""
        self.cache: dict[str, tuple[float, int, Any]] = {}
        self.writing: list[asyncio.Task[Any]] = []
        """Its writes and child runs, which are seen through whatever becomes of the worker."""
        self.inner_runs: dict[str, Store] = {}
        """The other runs that it has begun and waited for, with where each is kept."""
        self.delegated: dict[str, tuple[str, str]] = {}
        """The hash of the task and the id of each child that this entry has met, by subject."""
        self.shown_writes: list[tuple[str, Json]] = []
        """The calls of its writes that an agent's messages show as answered."""
        self.paused_on: list[str] = []
        self.passed = 0, 0.0
        """Of the wait or request that this entry last passed: its place, and when it ended."""
        self.unawaited = Unawaited()
        self.stranded: Stranded | None = None
        """Why the step cannot go on with this code, though the worker may have caught it."""
        self.abandoned = False
        """The run is stopping, so a write that has not begun must not."""

    @property
    def is_direct(self) -> bool:
        """Whether the run is one call of a model whose conversation is elsewhere."""
        return self.journal.record.options.get("proposed") == "call"

    def require_may_write(self) -> None:
        """Raise if a write or a child run would overtake something that did not happen."""
        if self.stranded:
            raise self.stranded
        self.unawaited.require_waits()

    @cached_property
    def branches(self) -> Branches:
        return Branches()

    def branch(self, *content: Any) -> Branch | None:
        """The branch that is about to ask for this. None is the worker's own task."""
        if self.task is None or (task := current_task()) is None or task is self.task:
            return None
        return self.branches.enter(task, content)

    def key(self, *content: Any) -> tuple[str, int]:
        self.branch(*content)
        return super().key(*content)

    def next_value(self, name: str) -> tuple[str, Value | None]:
        """The key of the next value of this name, and its event if it is recorded."""
        # After a wait, a branch must not get the time that another read days before.
        branch = self.branch("value", name)
        after = [branch.last_wait] if branch and branch.last_wait else []
        key, _ = self.key("value", name, *after)
        if event := self.found(Value, key):
            return key, event
        event = self.mode.recorded(self, Value, key, f"asks for the value {name}")
        return key, event and self.note(event)

    def keep(self, key: str, name: str, value: Any) -> Value:
        return self.note(Value(key=key, name=name, value=plain(value)))

    async def once(self, name: str, produce: Callable[[], Awaitable[Any]]) -> Any:
        """A value that is produced once and read from the journal after that."""
        key, known = self.next_value(name)
        return plain((known or self.keep(key, name, await produce())).whole.value)

    async def prepare_deps(self) -> None:
        """Call the team's `deps`, unless this process has for this run and worker."""
        site, name = self.site, self.worker.name
        if site.make_deps is None:
            return
        async with site.lock(f"deps {name}"):
            if name not in site.deps:
                try:
                    site.deps[name] = await self.run(site.make_deps, self.context.lent_to("rule"))
                except Exception:
                    if not self.mode.offline:  # a replay calls no tool, so it may well need none
                        raise

    async def run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return await self.site.threads.call(function, *args, **kwargs)

    async def checking(self, check: Callable[[], T]) -> T:
        """Run a check on the evidence, in a thread if there may be much of it."""
        large = self.recording.size + len(as_text(self.input)) > _LARGE
        return await asyncio.to_thread(check) if large else check()

    def turn(self, function: Callable[..., Any]) -> AbstractAsyncContextManager[None]:
        """Held around a call that may take long, so that no timeout runs while it is queued."""
        if inspect.iscoroutinefunction(function):
            return nullcontext()
        return self.site.threads.reserved(self.clock, self.journal.record.priority)
