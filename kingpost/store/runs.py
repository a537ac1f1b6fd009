"""The row of each run, and reading runs back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, or_, select

from kingpost.core import verdict
from kingpost.core.attachments import Attachment
from kingpost.core.chat import Usage
from kingpost.core.errors import NotFound
from kingpost.core.events import Event, decode
from kingpost.core.jsonish import Json, digest, loads
from kingpost.core.recording import Recording
from kingpost.core.run import Escalation, Mode, Run, Status
from kingpost.core.task import tenant_of
from kingpost.core.turns import Busy, Floor
from kingpost.store import family
from kingpost.store.approvals import up_to_date
from kingpost.store.database import Database
from kingpost.store.tables.runs import events, runs

_ONE = select(runs).where(runs.c.id == bindparam("id"))
_EVENTS = (
    select(events.c.seq, events.c.kind, events.c.step, events.c.at, events.c.data)
    .where(events.c.run == bindparam("id"), events.c.seq > bindparam("after"))
    .order_by(events.c.seq)
)


@dataclass(slots=True)
class RunRecord:
    """A run's row: enough to list it without reading its journal."""

    id: str
    team: str
    version: str
    input: Any
    input_hash: str
    options: Json = field(default_factory=dict)
    """The run's own plan or needs, and its simulation."""
    mode: Mode = "live"
    parent: str | None = None
    user: str | None = None
    session: str | None = None
    priority: int = 0
    status: Status = "running"
    reason: str = ""
    output: Any = None
    created: float = field(default_factory=time.time)
    ended: float | None = None
    usage: Usage = field(default_factory=Usage)
    pruned: bool = False
    escalation: Escalation | None = None
    wake: float | None = None
    """If it is paused, when the first of its sleeps and timeouts runs out."""
    severity: int = 0
    """From -1 to 2. It is set when the run waits for a person, or is handed over."""
    busy: Busy = field(default="queue", compare=False)
    """It matters only as the run is accepted, and is not stored."""
    may_answer: bool = field(default=True, repr=False, compare=False)
    """Whether its input may be the answer to a question in its session. Nor is this stored."""
    floor: Floor | None = field(default=None, repr=False, compare=False)
    """Set as the run is accepted, if it has its session's turn at once. It is not stored."""
    names_its_thread: bool = field(default=False, compare=False)
    """Its caller has given its id to a thread too. This is not stored either."""
    files: Sequence[Attachment] = field(default=(), repr=False, compare=False)
    """Those of a new run's input, to be stored with it."""

    @property
    def needs_person(self) -> bool:
        return self.escalation == "open" and not self.pruned

    @property
    def proposer(self) -> str | None:
        """Who sent its input, if that is a model outside the team."""
        return self.options.get("by") if "proposed" in self.options else None

    @property
    def proposers(self) -> list[str | None]:
        """The same for it and for each run that waits for it."""
        return [self.proposer, *(step.get("by") for step in self.within if "proposed" in step)]

    @property
    def origin(self) -> str:
        """Its id, or for a replay or fork that of the real run behind it."""
        return str(self.options.get("origin", self.id))

    @property
    def within(self) -> list[Json]:
        """The steps that waited for it as it began, outermost first: each one's `run`, `team`,
        `version`, `worker`, `user`, session's `turn`, and `by` and `proposed` if it has them."""
        return list(self.options.get("within", ()))

    @property
    def callers(self) -> list[Json]:
        """Those of them whose child it is, at any remove."""
        return self.within[-count:] if (count := self.options.get("callers")) else []

    @property
    def root(self) -> str:
        """The run at the top of its family."""
        return str(callers[0]["run"]) if (callers := self.callers) else self.id

    @property
    def context(self) -> Json:
        context: Json = self.options.get("context", {})
        return context

    @property
    def tenant(self) -> str | None:
        return tenant_of(self.context)

    @property
    def cache_scope(self) -> str:
        """What a cached answer has to share with it, besides its input and its user."""
        return digest(self.version, self.context) if self.context else self.version

    def as_given(self, kind: Literal["user", "session"]) -> str | None:
        """Its user or session as the caller named it. It may be stored after its tenant's name."""
        name: str | None = self.options.get("names", {}).get(kind, getattr(self, kind))
        return name

    @classmethod
    def from_row(cls, row: Any) -> "RunRecord":
        same = ("mode", "parent", "session", "priority", "status", "reason", "created", "ended")
        return cls(
            row.id,
            row.team,
            row.version,
            loads(row.input),
            row.input_hash,
            loads(row.options),
            user=row.user_id,
            output=loads(row.output),
            usage=Usage(row.input_tokens, row.output_tokens, row.cost, unpriced=row.unpriced),
            pruned=row.pruned,
            escalation=row.escalation,
            wake=row.wake,
            severity=row.severity,
            **{name: getattr(row, name) for name in same},
        )

    def to_run(self, recording: Recording) -> Run:
        published = verdict.messages(self.id, self.version, recording)
        made = [write for write in recording.writes.values() if write.status == "ok"]
        effects = [write.effect() for write in made if not write.simulated]
        simulated = [write.effect() for write in made if write.simulated]
        if recording.children:
            every = effects if self.mode == "live" else simulated
            every[:] = sorted([*every, *recording.children.effects], key=lambda made: made.time)
        return Run(
            id=self.id,
            status=self.status,
            reason=self.reason,
            output=self.output,
            input=self.input,
            results={step: message.data for step, message in published.items()},
            messages=published,
            approvals=verdict.waiting_for(recording),
            effects=effects,
            simulated=simulated,
            doubts=verdict.all_doubts(recording),
            advice=verdict.advice(recording),
            usage=self.usage if self.pruned else recording.usage,
            team=self.team,
            version=self.version,
            mode=self.mode,
            parent=self.parent,
            user=self.user,
            session=self.session,
            created=self.created,
            ended=self.ended,
            escalation=self.escalation,
            context=self.context,
            waits=[] if recording.end else [*recording.waits.shown(), *recording.children.waits],
            diverged=bool(recording.end and recording.end.diverged),
        )


def read_record(conn: Connection, id: str) -> RunRecord | None:
    row = conn.execute(_ONE, {"id": id}).first()
    return None if row is None else RunRecord.from_row(row)


def read_events(conn: Connection, id: str, after: int = 0) -> list[Event]:
    # Unpacked, since reading a row's columns by name costs more than parsing its JSON.
    rows = conn.execute(_EVENTS, {"id": id, "after": after}).all()
    return [
        decode(id, seq, kind, step, at, loads(data), len(data))
        for seq, kind, step, at, data in rows
    ]


class Runs:
    """Look-ups that need no team and no lease."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, id: str) -> RunRecord:
        return self._found(id, await self._database.read(lambda conn: read_record(conn, id)))

    async def children(self, id: str) -> list[RunRecord]:
        """The runs that a run has delegated to, oldest first. Each has it as its `parent`."""
        query = select(runs).where(runs.c.id.in_(family.below([id])), runs.c.parent == id)
        query = query.order_by(runs.c.created)
        return await self._database.read(lambda c: list(map(RunRecord.from_row, c.execute(query))))

    async def ancestors(self, id: str) -> list[RunRecord]:
        """The run that delegated this one, the run that delegated that, and so on."""
        query = select(runs).where(runs.c.id.in_(family.above(id)))
        rows = await self._database.read(lambda conn: {r.id: r for r in conn.execute(query)})
        found, above = [], (await self.record(id)).parent if rows else None
        while above in rows:
            found.append(RunRecord.from_row(rows.pop(above)))
            above = found[-1].parent
        return found

    async def events_below(self, id: str) -> list[Event]:
        """The journals of all the runs below a run, merged in order of time."""

        def read(conn: Connection) -> list[Event]:
            ids = conn.scalars(family.below([id])).all()
            return [event for child in ids for event in read_events(conn, child)]

        return sorted(await self._database.read(read), key=lambda event: event.time)

    async def with_input(self, ids: Sequence[str], team: str, input_hash: str) -> list[str]:
        """Those of the ids that are this team's runs of that input."""
        same = select(runs.c.id).where(runs.c.team == team, runs.c.input_hash == input_hash)
        query = same.where(runs.c.id.in_(ids))
        return await self._database.read(lambda conn: list(conn.scalars(query))) if ids else []

    async def events(self, id: str, after: int = 0) -> list[Event]:
        """A run's journal, past the event numbered `after`."""
        return await self._database.read(lambda conn: read_events(conn, id, after))

    async def load(self, id: str) -> tuple[RunRecord, list[Event]]:
        """A run's row and its journal, as they were at one moment."""

        def both(conn: Connection) -> tuple[RunRecord | None, list[Event]]:
            record = read_record(conn, id)
            while True:
                journal, before, record = read_events(conn, id), record, read_record(conn, id)
                if record == before:
                    return record, journal

        record, journal = await self._database.read(both)
        return self._found(id, record), journal

    async def get(self, id: str) -> Run:
        record, journal = await self.load(id)
        recording = Recording(journal)
        if recording.children and record.ended is None:
            await self._catch_up(recording)
        return await self.up_to_date(record.to_run(recording))

    async def up_to_date(self, run: Run) -> Run:
        """A run with what no journal has: its open requests' later messages and signatures."""
        if any(run.session or ask.approvers > 1 for ask in run.approvals):
            asks = await self._database.read(lambda conn: up_to_date(conn, run.approvals))
            reason = run.reason
            if run.status == "waiting" and any(ask.revision for ask in asks):
                reason = verdict.awaiting((ask.summary for ask in asks), len(asks))
            return replace(run, approvals=asks, reason=reason)
        return run

    async def _catch_up(self, recording: Recording) -> None:
        """Add what a run's children have done since it last looked, which its journal lacks."""
        own = {child.last.child: child for child in recording.children.values() if child.is_own}
        now = await self._database.read(lambda conn: family.standing(conn, own))
        for id, (status, at) in now.items():
            if status == "running" or (status, at) != (own[id].last.status, own[id].last.at):
                recording.apply(own[id].seen(await self.get(id), at))

    async def list(
        self,
        *,
        status: str | None = None,
        team: str | None = None,
        mode: str | None = None,
        user: str | None = None,
        containing: str | None = None,
        limit: int = 50,
    ) -> Sequence[RunRecord]:
        """The newest runs that match. `containing` searches ids and inputs."""
        query = select(runs).order_by(runs.c.created.desc()).limit(limit)
        equal = {"status": status, "team": team, "mode": mode, "user_id": user}
        query = query.where(*(runs.c[name] == v for name, v in equal.items() if v is not None))
        if containing:
            columns = (runs.c.id, runs.c.input)
            query = query.where(or_(*(c.icontains(containing, autoescape=True) for c in columns)))
        return await self._database.read(lambda c: list(map(RunRecord.from_row, c.execute(query))))

    def _found(self, id: str, record: RunRecord | None) -> RunRecord:
        if record is None:
            raise NotFound(f'There is no run "{id[:300]}" in {self._database.backend.name}.')
        return record
