"""What the gateway knows while one worker makes one attempt at one step."""

import asyncio
import inspect
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from kingpost.checks import Evidence
from kingpost.core.jsonish import as_text, digest, plain
from kingpost.core.recording import Event, Json, Recording, Write
from kingpost.core.run import Approval, Simulation, show_call
from kingpost.core.signals import Diverged, Stop
from kingpost.core.tool import Hook, Tool, wanted
from kingpost.core.worker import Worker
from kingpost.store.journal import Journal
from kingpost.tools.clock import WorkClock
from kingpost.tools.threads import Threads

if TYPE_CHECKING:
    from kingpost.tools.context import Context

T = TypeVar("T")
_LARGE = 100_000
UNRECORDED = "The recording ends here."


@dataclass(frozen=True, slots=True)
class Site:
    """What all the steps of a run share."""

    journal: Journal
    threads: Threads
    approval_timeout: float | None
    notify: Callable[[Approval], object]
    simulation: Simulation | None = None
    source: Recording | None = None
    """The recording that a replay or fork reads."""

    @property
    def replaying(self) -> bool:
        return self.simulation is not None and self.simulation.mode == "replay"

    @property
    def judges_model(self) -> bool:
        """An eval or shadow run takes reads and decisions from its source, but not its model."""
        return self.simulation is not None and self.simulation.mode in ("eval", "shadow")

    @property
    def origin(self) -> str:
        """The run's id, or for a replay or fork that of the real run behind it."""
        record = self.journal.record
        return str(record.options.get("origin", record.id))


@dataclass(frozen=True, slots=True)
class Call:
    """A validated call. `nth` counts the same call made earlier in this attempt."""

    tool: Tool
    values: dict[str, Any]
    args: Json
    key: str
    nth: int


@dataclass(eq=False)
class Scope:
    """An attempt is entered again after a pause or a crash, each time with a new scope."""

    site: Site
    step: str
    attempt: int
    worker: Worker
    max_calls: int
    inherited: Sequence[Write] = ()
    """Writes of the other steps whose work this one takes over."""
    context: "Context" = field(init=False)
    input: Any = field(init=False)
    """What this step sees of the run's input. It is shared, so workers get a copy."""
    evidence: Evidence = field(default_factory=Evidence)
    clock: WorkClock = field(default_factory=WorkClock)
    calls_made: int = 0
    met: set[str] = field(default_factory=set)
    """The keys of the calls and writes that this entry has come across."""
    succeeded: set[str] = field(default_factory=set)
    cache: dict[str, tuple[float, int, Any]] = field(default_factory=dict)
    writing: dict[str, asyncio.Task[Json]] = field(default_factory=dict)
    paused_on: list[str] = field(default_factory=list)
    closed: bool = False
    abandoned: bool = False
    """The run is stopping, so a write that has not begun must not."""
    _seen: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.input = self.journal.record.input

    @property
    def journal(self) -> Journal:
        return self.site.journal

    @property
    def recording(self) -> Recording:
        return self.site.journal.recording

    def key(self, *content: Any) -> tuple[str, int]:
        """The key of the next call with this content, and how many such came before it."""
        if self.closed:
            raise asyncio.CancelledError  # a task that the worker left behind
        base = digest(self.step, self.attempt, *content)[:24]
        nth = self._seen[base]
        self._seen[base] += 1
        self.met.add(key := f"{base}.{nth}")
        return key, nth

    def note(self, kind: str, data: Json, *rows: Any) -> Json:
        """Journal an event of this attempt, and return its data as it was kept."""
        return self.journal.note(kind, self.step, self.signed(data), *rows).data

    def note_once(self, kind: str, data: Json) -> None:
        """`note`, unless an earlier entry of this attempt has."""
        key, _ = self.key(kind, data)
        if key not in self.recording.calls:
            self.note(kind, {**data, "key": key})

    def signed(self, data: Json) -> Json:
        return {**data, "attempt": self.attempt, "worker": self.worker.name}

    def from_source(self, key: str) -> Event | None:
        return self.site.source.calls.get(key) if self.site.source else None

    def diverge(self, today: str, asked: bool = False) -> NoReturn:
        """End a replay that has no recording of what today's code does. `asked` says that the
        original put this very thing to a person."""
        assert self.site.source is not None
        track = self.site.source.tracks[self.step]
        expected = self.unmet_in_source()
        failure = track.failures[self.attempt - 1] if len(track.failures) >= self.attempt else None
        if expected is None and failure and failure["kind"] in ("timeout", "budget"):
            raise Stop(failure["kind"], failure["reason"])
        if not (expected or failure or track.settled) and (asked or not track.waiting):
            raise Stop("rejected", UNRECORDED)
        then = describe(expected) if expected else "nothing more"
        raise Diverged(f'at step "{self.step}": today\'s code {today}; the recording has {then}')

    def unmet_in_source(self) -> Event | None:
        """The first call of this attempt in the source that today's code has not made."""
        calls = self.site.source.tracks[self.step].calls if self.site.source else ()
        mine = (event for event in calls if event.data["attempt"] == self.attempt)
        return next((event for event in mine if event.data["key"] not in self.met), None)

    def recall(self, name: str) -> tuple[str, Json | None]:
        """The key of the next value of this name, and its event's data if it is recorded."""
        key, _ = self.key("value", name)
        if event := self.recording.calls.get(key):
            return key, event.data
        own = name == "has_model" and self.site.judges_model
        if not own and (event := self.from_source(key)):
            return key, self.note("value", event.data)
        if self.site.replaying:
            self.diverge(f"asks for the value {name}")
        return key, None

    def keep(self, key: str, name: str, value: Any) -> Json:
        return self.note("value", {"key": key, "name": name, "value": plain(value)})

    async def once(self, name: str, produce: Callable[[], Awaitable[Any]]) -> Any:
        """A value that is produced once and read from the journal after that."""
        key, known = self.recall(name)
        return plain((known or self.keep(key, name, await produce()))["value"])

    async def run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a user's function: on the loop if it is async, and in a thread if it is not."""
        if inspect.iscoroutinefunction(function):
            return await function(*args, **kwargs)
        result = await self.site.threads.run(function, *args, **kwargs)
        return await result if inspect.isawaitable(result) else result

    async def checking(self, check: Callable[[], T]) -> T:
        """Run a check on the evidence, in a thread if there may be much of it."""
        large = self.recording.size + len(as_text(self.input)) > _LARGE
        return await asyncio.to_thread(check) if large else check()

    def turn(self, function: Callable[..., Any]) -> AbstractAsyncContextManager[None]:
        """Held around a call that may take long, so that no timeout runs while it is queued."""
        if inspect.iscoroutinefunction(function):
            return nullcontext()
        return self.site.threads.reserved(self.clock, self.journal.record.priority)

    async def hook(self, hook: Hook, values: dict[str, Any], key: str = "", **extra: Any) -> Any:
        """Call one of a tool's rules with whichever of the values it names."""
        return await self.run(hook, **wanted(hook, values, ctx=self.context.keyed(key), **extra))


def describe(event: Event) -> str:
    """A recorded call, in a few words."""
    if event.kind in ("call", "outcome"):
        edited = ", as a person edited it" if event.data.get("edited") else ""
        return f"the call {show_call(event.data['tool'], event.data['args'])[:300]}{edited}"
    return "a model call" if event.kind == "model" else f"the value {event.data['name']}"
