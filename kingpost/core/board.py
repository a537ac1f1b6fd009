"""Which steps of a plan can run, worked out as each one settles, at no cost for the others."""

import re
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from kingpost.core.errors import KingpostError, Stranded
from kingpost.core.events import Ending, Evaluated, Event, Result, Unfinished
from kingpost.core.expressions import Expression, evaluate, variables
from kingpost.core.jsonish import Json, digest
from kingpost.core.plan import MAX_ITEMS, Plan, Step
from kingpost.core.recording import Recording, Track
from kingpost.core.step_id import StepId

FAILED = ("failed", "escalated", "rejected")
MISSING = "data missing"
_KEY = re.compile(r"""(?:\[|\.get\()["']([^"']*)["'][])]?|\.(\w+)""")
_FROM_INPUT = re.compile(rf"\s*input\b((?:{_KEY.pattern})*)")


@dataclass(frozen=True, slots=True)
class Job:
    """A step, or one item of a fan-out, that is ready for a worker."""

    id: StepId
    step: Step
    item: Any = None


def value_of(track: Track) -> Any:
    """What later steps see of a settled step."""
    if track.result is not None:
        return track.result.whole.value
    if track.ending is None or track.ending.status == "skipped":
        return None
    return {"status": MISSING, "reason": track.ending.reason}


def _is_missing(value: Any) -> bool:
    return isinstance(value, dict) and value.get("status") == MISSING


def _same_items(one: Any, other: Any) -> bool:
    lists = isinstance(one, list) and isinstance(other, list)
    return lists and sorted(map(digest, one)) == sorted(map(digest, other))


def _without(value: Any, path: list[str]) -> Any:
    """A value less what stands at the path, or less the list that the path leads into."""
    if not path or not isinstance(value, dict):
        return None
    key, *rest = path
    inner = _without(value.get(key), rest)
    return {k: inner if k == key else v for k, v in value.items() if k != key or inner is not None}


class Board:
    """It is rebuilt from the plan and the recording, and `note`s what it settles itself."""

    def __init__(
        self,
        plan: Plan,
        input: Any,
        recording: Recording,
        note: Callable[[Event], Any],
        recorded: Callable[[str, str], Evaluated | None] = lambda step, name: None,
    ) -> None:
        self._recorded, self._deploys = recorded, recording.deploys
        self.plan, self.ready, self.unplanned = plan, list[Job](), list[Step]()
        self._input, self._tracks, self._note = input, recording.tracks, note
        self._unmet = {id: set(earlier) for id, earlier in plan.waits_for.items()}
        self._sizes: dict[str, int] = {}
        self._left: dict[str, int] = {}
        self._streams: dict[str, list[Step]] = {}
        self._opened: set[str] = set()
        # A queue and not recursion, since a chain may be thousands of steps long.
        self._queue: deque[Callable[[], None]] = deque()
        for step in plan.steps:
            if not self._unmet[step.id]:
                self._later(self._open, step)
        self._work()

    def settle(self, job: Job) -> None:
        """Take in that a job has a result or an ending, and ready what waited for it."""
        self._later(self._settled, job)
        self._work()

    def earlier(self, job: Job) -> Json:
        """The results that a job may see. An item does not see the list that it came from."""
        step = job.step
        hidden = variables(step.each) if step.each and job.id.is_item else frozenset()
        after = self.plan.waits_for[step.id]
        seen = {id: value_of(self._tracks[id]) for id in after if id not in hidden}
        if job.id.is_item and self._source(step):
            seen[str(step.each)] = job.item
        return seen

    def input_for(self, job: Job) -> Any:
        """The run's input, less the list from which an item came, at its first fan-out."""
        step = job.step
        while source := self._source(step):
            step = source
        if not isinstance(step.each, str) or not (path := _FROM_INPUT.match(step.each)):
            return self._input
        if step.each[path.end() :].startswith("["):
            return self._input  # the list is somewhere below, among what the item may need
        return _without(self._input, [a or b for a, b in _KEY.findall(path[1])])

    def evaluated(self, job: Job, name: Literal["each", "when", "args", "select"]) -> Any:
        """The value of a job's expression or expressions. It is worked out once, and journalled,
        since a function may give another in the next process."""
        track, source = self._tracks[job.id], getattr(job.step, name)
        if name not in track.evaluated:
            if isinstance(source, Mapping):
                value = {key: self._value(job, part) for key, part in source.items()}
            else:
                value = self._value(job, source)
            # A replay is held to the same items, in whatever order today's process gives them.
            known = self._recorded(job.id, name)
            if known and _same_items(value, known.whole.value):
                value = known.whole.value
            self._note(
                Evaluated(step=job.id, name=name, value=bool(value) if name == "when" else value)
            )
        return track.evaluated[name].whole.value

    def _value(self, job: Job, expression: Expression) -> Any:
        try:
            return evaluate(expression, self._scope(job))
        except KingpostError as error:
            if callable(expression) and self._deploys:  # today's function, on the old plan's data
                raise Stranded(self._deploys[0].run, f'in step "{job.id}", {error}') from error
            raise

    def _scope(self, job: Job) -> Json:
        """The names that a job's expressions may use."""
        results = {id: value_of(self._tracks[id]) for id in self.plan.waits_for[job.step.id]}
        if job.id.is_item and self._source(job.step):
            results[str(job.step.each)] = job.item
        return {**results, "input": self._input, "results": results, "item": job.item}

    def _later(self, action: Callable[..., None], *args: Any) -> None:
        self._queue.append(lambda: action(*args))

    def _work(self) -> None:
        while self._queue:
            self._queue.popleft()()

    def _end(self, job: Job, status: Unfinished, reason: str, items: int | None = None) -> None:
        self._note(Ending(step=job.id, status=status, reason=reason, items=items))
        self._later(self._settled, job)

    def _source(self, step: Step) -> Step | None:
        """The fan-out whose items this one takes one by one."""
        source = self.plan.by_id.get(step.each) if isinstance(step.each, str) else None
        return source if source and source.each is not None else None

    def _open(self, step: Step) -> None:
        job, size = Job(StepId(step.id), step), self._streamed(step)
        if self._tracks[step.id].settled:
            self._settled(job)
        elif hindrance := self._hindrance(step, but=None if size is None else step.each):
            self._end(job, *hindrance)
        elif step.each is None:
            self._offer(job)
        elif size is not None:
            self._streams.setdefault(str(step.each), []).append(step)
            self._fan_out(step, size)
            for index in range(size):
                if (track := self._tracks[StepId.of_item(str(step.each), index)]).settled:
                    self._later(self._open_item, step, index, value_of(track))
        else:
            self._expand(job)

    def _streamed(self, step: Step) -> int | None:
        """How many items its source has, if they are to be taken one by one. Those that the
        source finished go on even if it failed for another."""
        if (source := self._source(step)) is None:
            return None
        track = self._tracks[source.id]
        if track.settled:
            return track.ending.items if track.ending else None
        return self._sizes[source.id]

    def _hindrance(self, step: Step, but: object) -> tuple[Unfinished, str] | None:
        guarded = self.plan.guards.get(step.id, ())
        if guarded and not any(self._tracks[id].status in FAILED for id in guarded):
            return "skipped", "Nothing failed."
        statuses = {id: self._tracks[id].status for id in step.after if id not in (*guarded, but)}
        for id, status in statuses.items():
            if status in (*FAILED, "blocked") and not self.plan.by_id[id].soft:
                return "blocked", f'It needs "{id}", which did not finish.'
        if statuses and not guarded and set(statuses.values()) == {"skipped"}:
            return "skipped", "Every step before it was skipped."
        return None

    def _offer(self, job: Job) -> None:
        try:
            wanted = (
                job.step.when is None
                or self._tracks[job.id].under_way
                or self.evaluated(job, "when")
            )
        except Stranded:
            raise
        except KingpostError as error:
            return self._end(job, "failed", f"Its condition {error}")
        if not wanted:
            self._end(job, "skipped", "Its condition is false.")
        elif job.step.open:
            self.unplanned.append(job.step)
        else:
            self.ready.append(job)

    def _expand(self, job: Job) -> None:
        try:
            items = self.evaluated(job, "each")
        except Stranded:
            raise
        except KingpostError as error:
            return self._end(job, "failed", f"Its list {error}")
        if _is_missing(items):
            self._end(job, "blocked", f"Its list is missing: {items['reason']}")
        elif not isinstance(items, list):
            self._end(job, "failed", f"each= must give a list, not {type(items).__name__}.")
        elif len(items) > MAX_ITEMS:
            self._end(job, "failed", f"It has {len(items):,} items; the limit is {MAX_ITEMS:,}.")
        else:
            self._fan_out(job.step, len(items))
            for index, item in enumerate(items):
                self._later(self._open_item, job.step, index, item)

    def _fan_out(self, step: Step, size: int) -> None:
        self._sizes[step.id] = self._left[step.id] = size
        if size == 0:
            return self._gather(step)
        for follower in self.plan.followers[step.id]:
            if follower.each == step.id:
                self._met(follower, step.id)

    def _open_item(self, step: Step, index: int, item: Any) -> None:
        job = Job(StepId.of_item(step.id, index), step, item)
        if job.id in self._opened:
            return
        self._opened.add(job.id)
        if self._tracks[job.id].settled:
            self._settled(job)
        elif self._source(step) and item is None:
            self._end(job, "skipped", "Its item was skipped.")
        elif self._source(step) and _is_missing(item):
            self._end(job, "blocked", item["reason"])
        else:
            self._offer(job)

    def _settled(self, job: Job) -> None:
        step = job.step
        if (position := job.id.position) is None:
            for follower in self.plan.followers[step.id]:
                self._met(follower, step.id)
            return
        for follower in self._streams.get(step.id, ()):
            self._later(self._open_item, follower, position, value_of(self._tracks[job.id]))
        self._left[step.id] -= 1
        if self._left[step.id] == 0:
            self._gather(step)

    def _met(self, follower: Step, earlier: str) -> None:
        unmet = self._unmet[follower.id]
        if earlier in unmet:
            unmet.remove(earlier)
            if not unmet:
                self._later(self._open, follower)

    def _gather(self, step: Step) -> None:
        job, source = Job(StepId(step.id), step), self._source(step)
        items = [self._tracks[StepId.of_item(step.id, n)] for n in range(self._sizes[step.id])]
        failed = [(n, t.ending) for n, t in enumerate(items) if t.ending and t.status in FAILED]
        if failed and not step.soft:
            index, first = min(failed, key=lambda f: FAILED.index(f[1].status))
            reason = f"{len(failed)} of {len(items)} items did not finish. Item {index}: "
            self._end(job, first.status, reason + first.reason, items=len(items))
        elif source and not source.soft and any(item.status == "blocked" for item in items):
            self._end(
                job, "blocked", f'It needs "{source.id}", which did not finish.', items=len(items)
            )
        else:
            missing = sum(item.status in (*FAILED, "blocked") for item in items)
            self._note(Result(step=job.id, value=[*map(value_of, items)], missing=missing))
            self._later(self._settled, job)
