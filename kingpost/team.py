"""`Team`: the front door."""

import asyncio
import os
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Coroutine,
    Iterable,
    Mapping,
    Sequence,
)
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from kingpost.control import erasing, reopening, replaying, sessions, stopping
from kingpost.control.batching import in_order
from kingpost.control.driver import Driver
from kingpost.control.remote import RemoteDriver
from kingpost.control.scheduling import Scheduled, Scheduler
from kingpost.control.streaming import follow
from kingpost.core.alerts import Alert
from kingpost.core.budget import Budget
from kingpost.core.chat import ChatMessage
from kingpost.core.errors import KingpostError
from kingpost.core.events import UndoRequested
from kingpost.core.hosting import require_real_threads
from kingpost.core.people import named
from kingpost.core.plan import Plan
from kingpost.core.run import Approval, Run
from kingpost.core.schedule import Schedule
from kingpost.core.task import Extras, Options, Task, new_id
from kingpost.core.tool import Tool
from kingpost.core.validation import COUNT, FUNCTION, LIST, NONE, TEXT, WHOLE, require
from kingpost.core.worker import Worker
from kingpost.events import RunEvent
from kingpost.models.model import ModelLike, as_model
from kingpost.runtime import directory
from kingpost.runtime.decisions import Decision
from kingpost.runtime.engine import Engine
from kingpost.runtime.services import Services
from kingpost.runtime.spec import Spec
from kingpost.store.store import Store
from kingpost.tools.team_tool import team_tool

if TYPE_CHECKING:
    from kingpost.graphs.team_graph import TeamGraph
    from kingpost.memory import Memory
    from kingpost.store.memory.sessions import Session
    from kingpost.tools.context import Context

T = TypeVar("T")
_KINDS = {
    "max_running": COUNT,
    "max_queued": WHOLE,
    "notify": LIST | TEXT | NONE,
    "schedules": LIST,
    "prepare": FUNCTION | NONE,
    **dict.fromkeys(("temporal", "version"), TEXT | NONE),
}


class Team:
    """Workers, the plan they follow and the database that keeps their runs. Building one does
    no I/O. docs/reference.md describes each setting."""

    def __init__(
        self,
        workers: Sequence[Worker],
        model: "ModelLike | None" = None,
        plan: Plan | None = None,
        db: str | os.PathLike[str] | None = None,
        budget: Budget | Sequence[Budget] | None = None,
        approval_timeout: float | None = 7200,
        temporal: str | None = None,
        *,
        name: str = "team",
        version: str | None = None,
        on_approval: Callable[[Approval], object] | None = None,
        on_alert: Callable[[Alert], object] | None = None,
        notify: str | Sequence[str] = (),
        console_url: str | None = None,
        schedules: Sequence[Schedule] = (),
        max_running: int = 1000,
        max_queued: int = 10_000,
        cache: float | None = None,
        remembers: bool = False,
        memory: Mapping[str, Any] | None = None,
        prepare: Callable[[], Awaitable[object]] | None = None,
        columns: Mapping[str, Sequence[str]] | None = None,
        required: Sequence[str] = (),
        deps: Callable[["Context"], object] | None = None,
    ) -> None:
        require("A team", locals(), _KINDS)
        budgets = list(budget) if isinstance(budget, Sequence) else [budget] if budget else []
        self.spec = Spec(
            name,
            list(workers) if isinstance(workers, Iterable) else [],
            None if model is None else as_model(model),
            plan,
            budgets,
            approval_timeout,
            version,
            remembers,
            cache or None,
            on_approval,
            on_alert,
            deps=deps,
            notify=[notify] if isinstance(notify, str) else notify or (),
            console_url=console_url,
        )
        self.columns, self.required = columns or {}, required
        self.schedules = tuple(schedules)
        self._memory, self._prepare = dict(memory or {}), prepare
        self._limits, self.temporal = (max_running, max_queued), temporal
        self._settings: Mapping[str, str | None] | None = None
        self._given_db = None if db is None else os.fspath(db)
        self._assemble(Store(db))

    @classmethod
    def from_settings(
        cls, path: str | os.PathLike[str], workers: Sequence[Worker], **options: Any
    ) -> Self:
        """A team with the models, limits, budgets and prompts of a YAML or JSON file, which
        take the place of those in `workers` and `options`."""
        from kingpost.settings import read_settings

        return cls(**{**options, **read_settings(path, workers)})

    def relocate(
        self, *, db: str | os.PathLike[str] | Store | None = None, temporal: str | None = None
    ) -> None:
        """Use another database or Temporal server. Call it before the first run."""
        self.temporal = temporal or self.temporal
        store = db if isinstance(db, Store) else Store(db or self.store.database.location)
        # Tracing and alert rules move with the team.
        store.listeners[:] = dict.fromkeys([*store.listeners, *self.store.listeners])
        self._assemble(store)

    def remember_settings(self, settings: Mapping[str, str | None]) -> None:
        """Keep with each new run what `build` was given, as `load_team` does. A run that has a
        setting which this team lacks is then refused. None is for a value that is not stored."""
        for team in {self, *self.versions.values()}:
            team._settings = team.services.settings = settings

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def version(self) -> str:
        """A hash of the workers, prompts, tools, models and plan, after the team's own label."""
        return self.spec.version

    @property
    def versions(self) -> Mapping[str, "Team"]:
        """The teams that do its runs, by version. A rollout has two."""
        return {self.version: self}

    @property
    def graph(self) -> "TeamGraph":
        """The compiled LangGraph graph: {"input": ...} in; output, status and reason out."""
        return self.driver.graph

    @property
    def memory(self) -> "Memory":
        return self.services.memory

    def as_tool(self, description: str, input: Any = str, **options: Any) -> Tool:
        """This team as a tool for another team's model. A call is a child run, whose `input` is
        text or a pydantic model."""
        return team_tool(self, description, input, options)

    async def run(
        self,
        input: Any,
        id: str | None = None,
        plan: Plan | None = None,
        needs: Collection[str] | None = None,
        user: str | None = None,
        session: str | None = None,
        **options: Unpack[Extras],
    ) -> Run:
        """Run to the end, or until only a person can help. The same `id` again continues or
        returns that run. `options` are the other fields of `Task`."""
        task = Task(input, id=id, plan=plan, needs=needs, user=user, session=session, **options)
        return await self.driver.run(task)

    def run_sync(self, input: Any, *args: Any, **options: Unpack[Options]) -> Run:
        """`run`, for code that cannot await. It works where a loop is running, as in a notebook."""

        async def run() -> Run:
            try:
                return await self.run(input, *args, **options)
            finally:
                for team in directory.with_colleagues(self):
                    await team.driver.engine.settle_down()

        return blocking(run())

    async def submit(self, input: Any, **options: Unpack[Options]) -> Run:
        """Store a run and return at once; it goes on in the background. `wait` gives its end."""
        return await self.driver.submit(Task(input, **options))

    async def wait(self, id: str) -> Run:
        """A stored run once it has ended or paused. If nobody is working on it, this does."""
        return await self.driver.proceed(id)

    def stream(self, input: Any, **options: Unpack[Options]) -> AsyncGenerator[RunEvent, None]:
        """`run`, as the typed events of `kingpost.events`. The last is `Finished`."""
        options["id"] = options.get("id") or new_id()
        task = Task(input, **options)
        if task.session is not None:
            return sessions.stream(self.driver, task)
        return follow(self.store, task.id or "", work=lambda: self.driver.run(task))

    def events(self, id: str, after: int = 0) -> AsyncGenerator[RunEvent, None]:
        """Listen to a run that any process is working on, from the event after `after`."""
        return follow(self.store, id, after)

    def batch(
        self, inputs: Iterable[Any] | AsyncIterable[Any], *, concurrency: int = 256
    ) -> AsyncIterator[Run]:
        """Run each input, or `Task`, and yield the runs in the same order."""
        if concurrency < 1 or isinstance(inputs, str | Mapping):
            raise KingpostError(
                "batch takes a list or stream of inputs, and a concurrency of 1 or more."
            )
        tasks = lambda given: self.driver.run(given if isinstance(given, Task) else Task(given))  # noqa: E731
        return in_order(inputs, tasks, concurrency)

    async def get(self, id: str) -> Run:
        """Look a run up. If its deadline has passed, that is acted on first."""
        return await self.driver.get(id)

    async def approvals(self, limit: int | None = None) -> Sequence[Approval]:
        """What this team's runs are waiting for, oldest first."""
        return await self.store.approvals.pending(team=self.name, limit=limit)

    async def approve(
        self,
        id: str,
        by: str,
        args: Any = None,
        *,
        groups: Collection[str] | None = None,
        revision: int | None = None,
        wait: bool = True,
    ) -> Run:
        """Allow a call or an answer, and continue. `args` changes arguments, or the answer.
        `groups` are the person's, by default those of their token. `revision` is the one that
        they saw, of a request that another approver may have edited."""
        decision = Decision("approve", by, args, groups=groups, revision=revision)
        return await self.driver.decide(id, decision, wait)

    async def reject(self, id: str, by: str, reason: str = "", *, wait: bool = True) -> Run:
        """Refuse a call, an answer or a question, and continue without it."""
        return await self.driver.decide(id, Decision("reject", by, note=reason), wait)

    async def answer(
        self,
        id: str,
        value: Any,
        by: str,
        *,
        groups: Collection[str] | None = None,
        wait: bool = True,
    ) -> Run:
        """Reply to a question, or say whether a write in doubt happened, and continue."""
        return await self.driver.decide(id, Decision("answer", by, value, groups=groups), wait)

    async def signal(
        self,
        run_id: str,
        name: str,
        value: Any = None,
        *,
        id: str | None = None,
        by: str | None = None,
        wait: bool = True,
    ) -> Run:
        """Give a value to the run's `ctx.wait_for(name)`, now or once it gets there, and continue.
        A repeat counts once: the same `id` or, without one, the same name and value."""
        return await self.driver.signal(run_id, name, value, id, by, wait)

    async def cancel(self, id: str, by: str | None = None) -> Run:
        """Stop a run. The writes that it has made stand."""
        return await stopping.cancel(self.store, id, by)

    async def retry(self, id: str, by: str | None = None, *, wait: bool = True) -> Run:
        """Do what is missing from a run that did not end `done`."""
        await reopening.retry(await self.driver.engine.owner(id), id, by)
        return await self.driver.go_on(id, wait)

    async def undo(self, id: str, by: str, *, by_hand: bool = False) -> Run:
        """Undo a finished run's writes, the latest first. It then counts as `cancelled`.
        `by_hand` says that those whose undo failed have been reversed some other way."""
        request = UndoRequested(by=named(by), by_hand=by_hand)
        await reopening.undo(await self.driver.engine.owner(id), id, request)
        return await self.wait(id)

    async def resolve(self, id: str, output: Any, by: str) -> Run:
        """Close a run that is escalated, or has `needs_human`, with a person's own result."""
        await reopening.resolve(await self.driver.engine.owner(id), id, output, by)
        return await self.get(id)

    async def recover(self) -> list[Run]:
        """Continue the runs that a crash orphaned, or that are past a deadline or a sleep."""
        return await self.driver.recover()

    async def scheduled(self) -> list[Scheduled]:
        """Its schedules, with their next times and latest runs."""
        return await self.scheduler.standing()

    async def history(self, id: str) -> list[replaying.Checkpoint]:
        """A run's state at each plan, routing decision, pause and end, oldest first."""
        return await replaying.history(self.store, id)

    async def replay(
        self,
        id: str,
        checkpoint: str | None = None,
        *,
        state: dict[str, Any] | None = None,
        prompts: Mapping[str, str] | None = None,
        live: bool = False,
    ) -> Run:
        """A new run from the recording, offline. With `state`, `prompts` or `live` it is a fork,
        which calls models and reads where the recording has no answer. Neither ever writes."""
        owner = await self.driver.engine.owner(id)
        child = await replaying.child_of(owner, id, checkpoint, state, prompts, live)
        return await self.driver.drive(child)

    async def transcript(self, session: str, user: str | None = None) -> list[ChatMessage]:
        """A session's messages, oldest first, in the OpenAI chat format."""
        return await sessions.transcript(self.store, await self._session(session, user))

    async def take_over(self, session: str, by: str, user: str | None = None) -> None:
        """Answer a session in the team's place. The team is silent until `release`."""
        await sessions.take_over(self.store, await self._session(session, user), by)

    async def say(self, session: str, text: str, by: str, user: str | None = None) -> None:
        """Add a person's words to a session's transcript."""
        await sessions.say(self.store, await self._session(session, user), text, by)

    async def release(self, session: str, user: str | None = None) -> None:
        """Hand a session back to the team."""
        await sessions.release(self.store, await self._session(session, user))

    async def distill(self, session: str, user: str) -> int:
        """Keep a session's facts now, and not once it is quiet. It counts the new ones."""
        from kingpost.runtime.distilling import distill

        return await distill(self.services, await self._session(session, user))

    async def set_offline(self, worker: str, offline: bool = True) -> None:
        """Take a worker out of routing in every process, or put it back."""
        await self.services.pool.set_offline(worker, offline)

    async def prune(self, days: float = erasing.DAYS) -> erasing.Pruned:
        """Erase the content of the runs that ended more than `days` ago, and shrink the file."""
        return await erasing.prune(self.store, self.memory, self.name, days)

    async def forget_user(
        self, user: str, *, force: bool = False, scrub: bool = True
    ) -> erasing.Forgotten:
        """Erase a user's runs and memories. `force` first cancels their unfinished runs."""
        memories = await erasing.memories_of(self.services, user)
        return await erasing.forget_user(self.store, memories, user, force, scrub)

    async def aclose(self) -> None:
        """Release what the team holds. Runs in the background are kept, for `recover`."""
        directory.withdraw(self)
        await self.driver.engine.settle_down()
        if "memory" in vars(self.services):
            await self.memory.aclose()
        for version in self.driver.engine.versions:
            await asyncio.to_thread(version.threads.pool.close)
        await asyncio.to_thread(self.store.leases.close)
        await self.store.database.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        blocking(self.aclose())

    async def _session(self, name: str, user: str | None) -> "Session":
        return await sessions.session_meant(self.store, self.name, name, user)

    def _assemble(self, store: Store) -> None:
        self.store, self.services = store, Services(self.spec, store, self._memory, self._prepare)
        self.services.settings, self.services.given_db = self._settings, self._given_db
        self._drive(Engine([self.services], *self._limits))

    def _drive(self, engine: Engine) -> None:
        self.driver = self._driver_for(engine)
        engine.on_deadline, engine.proceed = self.driver.in_background, self.driver.proceed
        self.scheduler = Scheduler(self.driver, self.schedules)
        engine.on_alarm, self.driver.team = self.driver.on_alarm, self
        directory.enrol(self)

    def _driver_for(self, engine: Engine) -> Driver:
        return RemoteDriver(engine, self.temporal) if self.temporal else Driver(engine)


def blocking(work: Coroutine[Any, Any, T]) -> T:
    """Await something on an event loop of its own, whether or not this thread has one."""
    try:
        require_real_threads()
    except KingpostError:
        work.close()
        raise
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(copy_context().run, asyncio.run, work).result()
