"""`Plan` and `Step`: what is to be done, and in what order."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from kingpost.core import validation
from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.expressions import Expression, variables
from kingpost.core.worker import Worker, names

MAX_STEPS = 20_000
MAX_ITEMS = 100_000
FUNCTION = "<function>"
"""Stands in a stored plan for an expression that is Python code."""

_KINDS = {
    "task": validation.TEXT,
    **dict.fromkeys(("needs", "after"), validation.LIST | validation.TEXT),
    **dict.fromkeys(("args", "select"), validation.MAPPING),
    **dict.fromkeys(("soft", "open", "interim"), validation.FLAG),
    "max_attempts": validation.COUNT,
    "timeout": validation.POSITIVE | validation.NONE,
    "min_confidence": validation.AMOUNT | validation.NONE,
    "on_failure": validation.TEXT | validation.NONE,
}


@dataclass(frozen=True)
class Step:
    """One piece of work, for the cheapest healthy worker that holds all the tags in `needs`."""

    id: str
    task: str = ""
    _: KW_ONLY
    needs: Collection[str] = ()
    after: Collection[str] = ()
    must_call: Collection[Any] = ()
    args: Mapping[str, Expression] = field(default_factory=dict)
    """Values worked out from earlier results, which the worker gets as `ctx.args`."""
    when: Expression | None = None
    each: Expression | None = None
    """A list: the step runs once for each item, and its result is the list of theirs."""
    select: Mapping[str, Expression] = field(default_factory=dict)
    """For an earlier step, the part of its result that this step is given."""
    soft: bool = False
    """If it fails, the steps after it go on with its data marked missing."""
    max_attempts: int = 2
    timeout: float | None = None
    on_failure: str | None = None
    """A step that runs only if this one fails."""
    min_confidence: float | None = None
    """A result less sure than this goes to a person when no worker does better."""
    open: bool = False
    """The planner breaks it into steps once those before it are done."""
    interim: bool = False
    """Its result is the run's output while the run waits for a person."""

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not 0 < len(self.id) <= 200 or "[" in self.id:
            raise KingpostError(
                f'A step\'s id is text of 1 to 200 characters with no "[": {self.id!r}'
            )
        validation.require(f'Step "{self.id}"', vars(self), _KINDS)
        for name in ("needs", "after", "must_call"):
            object.__setattr__(self, name, names(getattr(self, name)))
        if self.open and self.each is not None:
            raise KingpostError(f'Step "{self.id}" cannot be both open and a fan-out.')

    def expressions(self) -> Iterator[Expression]:
        yield from (e for e in (self.when, self.each) if e is not None)
        yield from self.args.values()
        yield from self.select.values()

    def to_json(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        return {
            f.name: _stored(value)
            for f in fields(self)
            if (value := getattr(self, f.name)) != ({} if f.default is MISSING else f.default)
        }

    @classmethod
    def from_json(cls, data: Any) -> "Step":
        if not isinstance(data, Mapping) or "id" not in data:
            raise KingpostError(f'Each step is a mapping with an "id", not {str(data)[:80]!r}.')
        for key in data.keys() - cls.__dataclass_fields__.keys():
            hint = did_you_mean(str(key), cls.__dataclass_fields__)
            raise KingpostError(f'Step "{data["id"]}" has no field "{key}".{hint}')
        return cls(**{key: value for key, value in data.items() if value is not None})


def _stored(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _stored(part) for key, part in value.items()}
    return FUNCTION if callable(value) else list(value) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class Plan:
    """Steps that wait only for those they come `after`. The planner may revise the ones that
    remain up to `revisions` times."""

    steps: Sequence[Step]
    revisions: int = 0

    def __post_init__(self) -> None:
        steps = tuple(self.steps) if isinstance(self.steps, Iterable) else (self.steps,)
        object.__setattr__(self, "steps", steps)
        validation.require("A plan", vars(self), {"revisions": validation.WHOLE})
        if not 0 < len(self.steps) <= MAX_STEPS:
            raise KingpostError(
                f"A plan has 1 to {MAX_STEPS:,} steps, not {len(self.steps):,}. "
                "For many alike, use one step with each=."
            )
        if not all(isinstance(step, Step) for step in self.steps):
            raise KingpostError("A plan is a list of Step objects.")
        counts = Counter(step.id for step in self.steps)
        _refuse([f'Two steps have the id "{id}".' for id, count in counts.items() if count > 1])
        _refuse([problem for step in self.steps for problem in self._problems(step)])
        try:
            TopologicalSorter(self.waits_for).prepare()
        except CycleError as error:
            raise KingpostError(f"The plan has a cycle: {' → '.join(error.args[1])}.") from None

    @classmethod
    def pipeline(cls, *tags: str) -> "Plan":
        """One step for each tag, in order, each named for its tag and seeing those before it."""
        return cls([Step(tag, needs=[tag], after=tags[:n]) for n, tag in enumerate(tags)])

    @classmethod
    def from_json(cls, data: Any) -> "Plan":
        """A plan from a list of steps, or from a mapping with "steps"."""
        data = {"steps": data} if isinstance(data, list) else data
        if not isinstance(data, Mapping) or not isinstance(data.get("steps"), list):
            raise KingpostError(
                'A plan is a list of steps, or a mapping with a list under "steps".'
            )
        for key in data.keys() - {"steps", "revisions"}:
            raise KingpostError(f'A plan has "steps" and "revisions", but no "{key}".')
        return cls([Step.from_json(step) for step in data["steps"]], data.get("revisions", 0))

    @cached_property
    def as_json(self) -> dict[str, Any]:
        return {"steps": [step.to_json() for step in self.steps], "revisions": self.revisions}

    @cached_property
    def by_id(self) -> dict[str, Step]:
        return {step.id: step for step in self.steps}

    @cached_property
    def guards(self) -> dict[str, list[str]]:
        """For each step on a failure path, the steps whose failure starts it."""
        found: dict[str, list[str]] = {}
        for step in self.steps:
            if step.on_failure is not None:
                found.setdefault(step.on_failure, []).append(step.id)
        return found

    @cached_property
    def waits_for(self) -> dict[str, tuple[str, ...]]:
        return {s.id: names([*s.after, *self.guards.get(s.id, ())]) for s in self.steps}

    @cached_property
    def followers(self) -> dict[str, list[Step]]:
        found: dict[str, list[Step]] = {step.id: [] for step in self.steps}
        for step in self.steps:
            for earlier in self.waits_for[step.id]:
                found[earlier].append(step)
        return found

    @cached_property
    def finals(self) -> list[str]:
        """The steps that no other comes after."""
        steps = [step for step in self.steps if not step.interim]
        inner = {id for step in steps if step.id not in self.guards for id in step.after}
        return [step.id for step in steps if step.id not in inner]

    def stand_ins(self, id: str) -> set[str]:
        """The steps that may have tried this one's work: those up and down its failure path."""
        found, above, below = set[str](), [id], self.by_id[id].on_failure
        while above:
            new = set(self.guards.get(above.pop(), ())) - found
            found |= new
            above += new
        while below is not None:
            found.add(below)
            below = self.by_id[below].on_failure
        return found

    def _problems(self, step: Step) -> Iterator[str]:
        for other in (*step.after, *filter(None, [step.on_failure])):
            if other not in self.by_id:
                hint = did_you_mean(other, self.by_id)
                yield f'Step "{step.id}" names the step "{other}", which is not in the plan.{hint}'
        known = {"input", "results", *self.waits_for[step.id], *(["item"] if step.each else [])}
        used = set(step.select)
        for expression in step.expressions():
            if not isinstance(expression, str) and not callable(expression):
                yield f'Step "{step.id}" has {expression!r} for an expression. Put it in quotes.'
            elif expression != FUNCTION:
                used |= variables(expression)
        for name in sorted(used - known):
            hint = did_you_mean(name, known) or " Add it to after=, or quote it if it is text."
            yield f'Step "{step.id}" uses "{name}", which is not a step that it comes after.{hint}'

    def check(self, workers: Sequence[Worker]) -> None:
        """Refuse a plan that these workers cannot carry out."""
        _refuse([p for step in self.steps if not step.open for p in _unstaffed(step, workers)])


def _unstaffed(step: Step, workers: Sequence[Worker]) -> Iterator[str]:
    able = [worker for worker in workers if worker.holds(step.needs)]
    if not able:
        tags = {tag for worker in workers for tag in worker.tags}
        unknown = [tag for tag in step.needs if tag not in tags]
        for tag in unknown:
            hint = did_you_mean(tag, tags)
            yield f'Step "{step.id}" needs the tag "{tag}", which no worker has.{hint}'
        if not unknown:
            yield f'Step "{step.id}" needs {", ".join(step.needs)}, but no one worker has them all.'
    elif not any(all(name in worker.toolbox for name in step.must_call) for worker in able):
        yield (
            f'Step "{step.id}" must call {", ".join(step.must_call)}, but no worker with its tags '
            "has those tools."
        )


def _refuse(problems: list[str]) -> None:
    if problems:
        more = f" ({len(problems) - 5} more)" if len(problems) > 5 else ""
        raise KingpostError(" ".join(problems[:5]) + more)
