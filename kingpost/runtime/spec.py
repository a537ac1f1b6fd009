"""A team as it is declared, checked before anything runs."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kingpost.core import validation
from kingpost.core.budget import Budget, step_bounds
from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.expressions import variables
from kingpost.core.fingerprint import fingerprint
from kingpost.core.jsonish import Json, digest
from kingpost.core.plan import FUNCTION, Plan, Step
from kingpost.core.shape import shape_of
from kingpost.core.task import Task
from kingpost.core.worker import Worker
from kingpost.models.model import Model, as_model

ONLY_STEP = "main"
_PUBLIC = ("user", "username", "host", "region")
"""Credentials that are no secret, and may be ordinary words."""
_KINDS = {
    "name": validation.TEXT,
    **dict.fromkeys(("approval_timeout", "cache"), validation.SECONDS),
    **dict.fromkeys(("on_approval", "on_alert", "deps"), validation.FUNCTION | validation.NONE),
    "console_url": validation.NONE
    | validation.Kind(
        "the console's address, such as https://ops.example.com",
        lambda v: isinstance(v, str) and bool(re.fullmatch(r"https?://[^\s?#]+", v)),
    ),
}


@dataclass(frozen=True)
class Spec:
    name: str
    workers: Sequence[Worker]
    model: Model | None
    plan: Plan | None
    budgets: Sequence[Budget]
    approval_timeout: float | None
    label: str | None = None
    remembers: bool = False
    cache: float | None = None
    on_approval: Callable[..., Any] | None = None
    on_alert: Callable[..., Any] | None = None
    deps: Callable[..., Any] | None = None
    notify: Sequence[str] = field(default=(), repr=False)
    console_url: str | None = None

    def __post_init__(self) -> None:
        if not self.workers or not all(isinstance(worker, Worker) for worker in self.workers):
            raise KingpostError("A team is a list of one or more Worker objects.")
        for name, count in Counter(worker.name for worker in self.workers).items():
            if count > 1:
                raise KingpostError(f'Two workers are called "{name}". Rename one.')
        for worker in self.workers:
            if worker.run is None and self.models[worker.name] is None:
                raise KingpostError(
                    f'Worker "{worker.name}" has neither code nor a model. '
                    "Give it run=, or give it or the team model=."
                )
        if not all(isinstance(budget, Budget) for budget in self.budgets):
            raise KingpostError("budget= takes a Budget, or a list of them.")
        validation.require("A team", vars(self), _KINDS)
        if self.plan is not None:
            self.check(self.plan)

    @cached_property
    def by_name(self) -> dict[str, Worker]:
        return {worker.name: worker for worker in self.workers}

    @cached_property
    def models(self) -> dict[str, Model | None]:
        return {w.name: self.model if w.model is None else as_model(w.model) for w in self.workers}

    @cached_property
    def secrets(self) -> list[str]:
        keys = [model.api_key for model in self.models.values() if model and model.api_key]
        given = [
            v for w in self.workers for k, v in w.credentials.items() if k.lower() not in _PUBLIC
        ]
        # A placeholder such as "none" would be struck out of ordinary text.
        return list(dict.fromkeys([*given, *(key for key in keys if len(key) >= 16)]))

    @cached_property
    def shape(self) -> Json:
        models = {name: model.settings() for name, model in self.models.items() if model}
        return {**shape_of(self.workers, self.plan), "models": models}

    @cached_property
    def version(self) -> str:
        """The team's own label, if it has one, and a hash of its shape, prompts and models."""
        return "-".join(filter(None, [self.label, digest(self.name, self.shape)[:10]]))

    @cached_property
    def code(self) -> str:
        """A hash of the functions that say what steps do, which the version leaves out."""
        parts: list[Any] = [part for w in self.workers for part in (w.run, w.instructions)]
        for step in self.plan.steps if self.plan else ():
            for part in (step.each, step.when, step.args, step.select):
                parts += part.values() if isinstance(part, Mapping) else [part]
        return fingerprint(filter(callable, parts))

    @cached_property
    def _alone(self) -> Plan:
        return Plan([Step(ONLY_STEP)])

    def require_worker(self, name: str) -> None:
        if name not in self.by_name:
            hint = did_you_mean(name, self.by_name)
            raise KingpostError(f'The team has no worker "{name}".{hint}')

    def step_budget(self, worker: Worker) -> Budget:
        return step_bounds([worker.budget, *self.budgets])

    def check(self, plan: Plan) -> None:
        if not isinstance(plan, Plan):
            raise KingpostError("plan= takes a Plan. For a file, use load_plan(path).")
        plan.check(self.workers)
        if self.model is None and (plan.revisions or any(step.open for step in plan.steps)):
            raise KingpostError("Open steps and revisions need a planner: give the team model=.")

    def options_for(self, task: Task) -> Json:
        """What has to be stored of a task's own plan, after checking that it can run."""
        plan = task.plan if task.needs is None else Plan([Step(ONLY_STEP, needs=task.needs)])
        if plan is None or plan is self.plan:
            if self.given_plan({}) is None and self.model is None:
                raise KingpostError(
                    "This team has several workers and nothing to choose among them by. "
                    "Give plan= or needs=, or give the team a model to plan with."
                )
            return {}
        self.check(plan)
        if any(callable(expression) for step in plan.steps for expression in step.expressions()):
            raise KingpostError(
                "A run's own plan is stored with it, so it cannot hold functions. "
                "Write them as expressions, or make it the team's plan."
            )
        return {"plan": plan.as_json}

    def given_plan(self, options: Json) -> tuple[Plan, str] | None:
        """The plan that needs no model, and where it comes from."""
        if "plan" in options:
            return self.restore(options["plan"]), "run"
        if self.plan is not None:
            return self.plan, "team"
        return (self._alone, "alone") if len(self.workers) == 1 else None

    def restore(self, stored: Json) -> Plan:
        """A stored plan, with the functions that only the team's own plan holds."""
        if (given := self.given_plan({})) and stored == given[0].as_json:
            return given[0]
        own = self.plan.by_id if self.plan else {}
        guards = [(s["on_failure"], s["id"]) for s in stored["steps"] if "on_failure" in s]
        steps = [
            _with_functions(s, own.get(s["id"]), [id for path, id in guards if path == s["id"]])
            for s in stored["steps"]
        ]
        return Plan.from_json({**stored, "steps": steps})

    def tags(self) -> Collection[str]:
        return sorted({tag for worker in self.workers for tag in worker.tags})


def lost() -> Any:
    """Stands for a function of a run's plan, if the team's plan has none to put in its place."""
    raise KingpostError("the team's plan no longer has it")


def _with_functions(stored: Json, own: Step | None, guarded: Collection[str]) -> Json:
    """Each function is today's for the same place, if it reads only what the stored step has."""
    known = {"input", "results", *stored.get("after", ()), *["item"] * ("each" in stored), *guarded}

    def restored(value: Any, today: Any) -> Any:
        if isinstance(value, dict):
            return {key: restored(part, (today or {}).get(key)) for key, part in value.items()}
        if value != FUNCTION:
            return value
        return today if today is not None and variables(today) <= known else lost

    return stored | {
        name: restored(stored[name], getattr(own, name, None))
        for name in stored.keys() & {"each", "when", "args", "select"}
    }
