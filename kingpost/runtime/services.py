"""What all the runs of a team share in one process."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from kingpost.core.errors import Conflict, Halted, NotFound
from kingpost.core.exact_values import Vault
from kingpost.core.jsonish import digest, plain, shallow
from kingpost.core.recording import Recording
from kingpost.core.run import Simulation
from kingpost.core.task import Task, new_id
from kingpost.models.gateway import ModelGateway
from kingpost.runtime.background import Background
from kingpost.runtime.crash_guard import CrashGuard
from kingpost.runtime.deploys import deployed, former_names, require_fit
from kingpost.runtime.nesting import check_reachable, nested
from kingpost.runtime.notifying.courier import Courier
from kingpost.runtime.spec import Spec
from kingpost.runtime.spending import Spending
from kingpost.runtime.worker_pool import WorkerPool
from kingpost.store.cluster.rates import SharedLimiter
from kingpost.store.journal import Journal
from kingpost.store.memory import turn_queue
from kingpost.store.roster import version_row
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.tools.modes import Live, Simulated
from kingpost.tools.replay import Replay
from kingpost.tools.scope import Site
from kingpost.tools.threads import Threads

if TYPE_CHECKING:
    from kingpost.memory import Memory
    from kingpost.memory.answer_cache import AnswerCache

OF_A_CHILD = ("callers", "accounts", "hash_key", "wary", "earlier")
"""The options that tie a run to its parent."""
_CACHED_WITH = {
    *("code", "row", "settings", "thread", "by", "context", "names", "within"),
    *OF_A_CHILD,
}


class Services:
    def __init__(
        self,
        spec: Spec,
        store: Store,
        memory_options: dict[str, Any],
        prepare: Callable[[], Awaitable[object]] | None = None,
    ) -> None:
        self.spec, self.store, self.prepare = spec, store, prepare
        self.gateway = ModelGateway(partial(SharedLimiter, store.database))
        self.spending = Spending(spec, store)
        self.pool = WorkerPool(spec, store)
        self.threads, self.vault, self._crashes = Threads(), Vault(), CrashGuard()
        self.background = Background(spec.secrets)
        self.courier = Courier(spec, store, self.background)
        self._memory_options = memory_options
        self.settings: Mapping[str, str | None] | None = None
        """What the team's `build` was given, if that is known."""
        self.given_db: str | None = None
        """The database that the team was built with, if it named one."""
        self.colleagues: dict[Any, None] = {}
        """The teams that its runs have delegated to, in this process."""
        self._family_locks = WeakValueDictionary[str, asyncio.Lock]()
        self._version_stored = False
        self._former_names: Mapping[str, list[str]] | None = None
        self._accepting = WeakValueDictionary[object, asyncio.Lock]()
        self._preparing: asyncio.Future[object] | None = None

    @cached_property
    def memory(self) -> "Memory":
        from kingpost.memory import Memory

        return Memory(self.store.database, team=self.spec.name, **self._memory_options)

    @cached_property
    def answers(self) -> "AnswerCache":
        from kingpost.memory.answer_cache import AnswerCache

        return AnswerCache(self.store.database, self.memory.embeddings, self.spec.cache or 0)

    def may_cache(self, record: RunRecord) -> bool:
        """Whether a run's answer depends on its input, user and context alone."""
        special = record.session or record.options.keys() - _CACHED_WITH
        return bool(self.spec.cache) and not special

    async def ready(self) -> None:
        """Do what is slow the first time, before any step's clock starts."""
        for model in filter(None, self.spec.models.values()):
            import_module("kingpost.models.providers.choice").load(model)
        if self.prepare is None:
            return
        task = self._preparing
        if task is None or task.done() or task.get_loop() is not asyncio.get_running_loop():
            task = self._preparing = asyncio.ensure_future(self.prepare())
        await asyncio.shield(task)
        self.prepare = None

    def record_for(self, task: Task) -> RunRecord:
        """The row of a new run, once the task is known to be sound."""
        text, files = task.checked()
        input, options = shallow(text), self.spec.options_for(task)
        task = nested(task, self.spec.name)
        options |= {"context": context} if (context := task.checked_context()) else {}
        options["code"] = self.spec.code
        options |= {"row": task.row} if task.row else {}
        options |= {"by": task.by} if task.by else {}
        options |= {"proposed": task.proposed} if task.proposed else {}
        options |= {"settings": dict(self.settings)} if self.settings else {}
        record = RunRecord(
            task.id or new_id(),
            self.spec.name,
            self.spec.version,
            input,
            digest(input, task.user, task.session, *[context] * bool(context)),
            options,
            user=task.user,
            session=task.session,
            priority=task.priority,
            busy=task.busy,
            files=files,
        )
        if task.simulation is not None:
            record.mode, record.parent = task.simulation.mode, task.simulation.source
            options["simulation"] = plain(asdict(task.simulation))
            options["origin"] = task.simulation.source or record.id
        return record

    async def begin(self, record: RunRecord, *, hold: bool = True) -> Journal | None:
        """Store a new run and hold it. None means that the run with the record's id is stored
        already. For the answer to a session's question, that id becomes the asking run's."""
        if record.session is None:
            return await self._store(record, hold)
        # Messages that one process sends together keep the order of the calls.
        key = asyncio.get_running_loop(), record.user, record.session
        async with self._accepting.setdefault(key, asyncio.Lock()):
            if asker := await self.answer_question(record):
                record.id = asker
            return None if asker else await self._store(record, hold)

    async def _store(self, record: RunRecord, hold: bool) -> Journal | None:
        lease = await self.store.leases.create(record, *self.version_rows(), hold=hold)
        if lease is not None:
            self._version_stored = True
            return Journal(self.store, (lease, record, []), self.spec.secrets)
        try:
            stored = await self.store.runs.record(record.id)
        except NotFound:
            raise Conflict(f'"{record.id}" is the id of a thread. Give the run another.') from None
        for part, what in (
            ("team", "team"),
            ("mode", "mode"),
            ("input_hash", "input, user, session or context"),
        ):
            if getattr(stored, part) != getattr(record, part):
                raise Conflict(f'Run "{record.id}" exists with another {what}. Use a new id.')
        plan = record.options.get("plan")
        if plan and not stored.pruned and plan != stored.options.get("plan"):
            raise Conflict(f'Run "{record.id}" exists with another plan or needs. Use a new id.')
        return None

    async def answer_question(self, record: RunRecord) -> str | None:
        """If a new run's session waits on a question, answer it, and give the run that asked."""
        if not (turn_queue.takes_turns(record) and record.may_answer):
            return None
        database = self.store.database
        asker, question = await database.read(
            lambda conn: (turn_queue.answered(conn, record), turn_queue.question(conn, record))
        )
        if asker or question is None:
            return asker
        return await database.write(lambda conn: turn_queue.answer(conn, record))

    def version_rows(self) -> list[Any]:
        spec = self.spec
        return [] if self._version_stored else [version_row(spec.version, spec.name, spec.shape)]

    async def take(self, id: str) -> Journal | None:
        """Hold a stored run. None means that a live process has it."""
        if (taken := await self.store.leases.take(id)) is None:
            return None
        journal = Journal(self.store, taken, self.spec.secrets)
        try:
            check_reachable(journal.record)
            return journal if await self._crashes.admits(journal) else None
        except BaseException:
            with suppress(Halted):
                await journal.release()
            raise

    async def site(self, journal: Journal) -> Site:
        """What the gateway needs for a run."""
        mode = Live()
        if stored := journal.record.options.get("simulation"):
            simulation, source = Simulation(**stored), None
            if simulation.source:
                source = journal.read(await self.store.runs.events(simulation.source))
            mode = (Replay if simulation.mode == "replay" else Simulated)(simulation, source)
        timeout, deps = self.spec.approval_timeout, self.spec.deps
        site = Site(journal, self.threads, self.vault, mode, timeout, make_deps=deps, services=self)
        return replace(site, family_locks=self._family_locks) if journal.record.callers else site

    def check_owner(self, record: RunRecord) -> None:
        if record.team != self.spec.name:
            raise Conflict(
                f'Run "{record.id}" belongs to the team "{record.team}", not "{self.spec.name}".'
            )

    def check_settings(self, record: RunRecord) -> None:
        """Refuse to go on with a default, such as sample data, where a run had a setting."""
        if self.settings is None or not (had := record.options.get("settings")):
            return
        if lacking := [f"{k}={v or '…'}" for k, v in had.items() if k not in self.settings]:
            raise Conflict(
                f'Run "{record.id}" began with --set {" --set ".join(lacking)}, which this team '
                "was not given. It is kept: give the setting, to the command or to `load_team`."
            )

    async def check_fit(
        self, record: RunRecord, recording: Recording | None = None, approving: str = ""
    ) -> None:
        """Refuse to go on with a run if today's code lacks what it needs, as `require_fit` says."""
        self.check_owner(record)
        self.check_settings(record)
        if record.version != self.spec.version or "began" in record.options:
            recording = recording or Recording(await self.store.runs.events(record.id))
            await require_fit(self.spec, self.store, record, recording, approving)

    async def former_names(self, tool: str) -> list[str]:
        """The names that a write tool may have had in the team's other versions."""
        if self._former_names is None:
            stored = await self.store.roster.shapes(self.spec.name)
            self._former_names = former_names(stored, self.spec.shape)
        return self._former_names.get(tool, [])

    def is_new_to(self, record: RunRecord) -> bool:
        """Whether a run last had another version, or other bodies of functions."""
        had = record.version, record.options.get("code", self.spec.code)
        return had != (self.spec.version, self.spec.code)

    async def take_on(self, journal: Journal) -> None:
        """Make a held run this version's, and journal that."""
        if self.is_new_to(journal.record):
            event = await deployed(self.spec, self.store, journal.record)
            journal.record.options["code"] = self.spec.code
            journal.deploy(event, *self.version_rows())

    async def settle_down(self) -> None:
        """Leave nothing behind on this event loop."""
        await self.background.stop()
        self.courier.close()
        await self.pool.give_back()
        await self.gateway.aclose()
