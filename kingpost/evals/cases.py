"""A suite and its cases, as they are written in a file."""

import random
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.jsonish import digest, plain
from kingpost.core.plan import Plan
from kingpost.core.run import Simulation, Status
from kingpost.core.task import Task
from kingpost.evals.gates import gates_for
from kingpost.evals.matching import check_pattern, shown
from kingpost.evals.metrics import metric
from kingpost.files import read_data, read_text
from kingpost.files.data import MAX_DATA_BYTES, parse_json
from kingpost.files.text import Where, existing
from kingpost.runtime import directory

if TYPE_CHECKING:
    from kingpost.team import Team

MAX_CASES = 100_000
SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_call(value: Any) -> Any:
    call = {value: {}} if isinstance(value, str) else value
    if not isinstance(call, dict) or len(call) != 1:
        raise ValueError(f"a call is a tool's name, or name: {{arguments}}, not {shown(value)}.")
    return check_pattern(plain(call))


Names = Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(_listed)]
Pattern = Annotated[Any, AfterValidator(plain), AfterValidator(check_pattern)]
ExpectedCall = Annotated[dict[str, dict[str, Any]], BeforeValidator(_as_call)]
Approvals = Literal["ask", "approve", "reject"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Expect(_Strict):
    """What has to be true of a case's run. docs/evals.md describes each field."""

    output: Pattern = None
    results: dict[str, Pattern] = {}
    says: Names = []
    never: Names = []
    intent: Names = []
    tools: Annotated[list[ExpectedCall], BeforeValidator(_listed)] | None = None
    any_order: bool = False
    status: Annotated[list[Status], BeforeValidator(_listed)] = []
    person: bool | None = None

    @property
    def wants_person(self) -> bool:
        """Whether the case cannot pass without a person."""
        return bool(self.person or (self.status and set(self.status) <= {"waiting", "escalated"}))


class Case(_Strict):
    """An input, what is expected of it, and the conditions under which it is run."""

    id: Annotated[str, Field(min_length=1, max_length=300)]
    input: Any
    expect: Expect = Expect()
    user: str | None = None
    session: str | None = None
    context: dict[str, Any] | None = None
    needs: Names | None = None
    plan: Any = None
    results: dict[str, Any] = {}
    faults: dict[str, Literal["timeout", "error", "empty"]] = {}
    signals: dict[str, list[Any]] = {}
    offline: Names = []
    approvals: Approvals | None = None
    rubric: str | None = None
    note: str = ""

    @property
    def fingerprint(self) -> str:
        """Changes with anything that bears on the result, so an edited case is not compared."""
        return digest(self.model_dump(exclude={"note"}, exclude_unset=True))[:12]

    def task(self, approvals: Approvals, prompts: Mapping[str, str] | None = None) -> Task:
        """The case as a run whose writes are only recorded."""
        simulation = Simulation(
            "eval",
            approvals=self.approvals or approvals,
            results=self.results,
            faults=self.faults,
            signals=self.signals,
            offline=self.offline,
            prompts=dict(prompts or {}),
        )
        plan = None if self.plan is None else Plan.from_json(self.plan)
        who = {"user": self.user, "session": self.session, "context": self.context}
        return Task(self.input, plan=plan, needs=self.needs, simulation=simulation, **who)  # type: ignore[arg-type]


class Suite(_Strict):
    """Cases, and the gates that their results have to pass."""

    name: str = "suite"
    about: str = ""
    labelled: str = ""
    golden: bool = False
    intent: str = ""
    may_call: Names = []
    facts: Any = None
    approvals: Approvals = "ask"
    rubric: str | None = None
    gates: dict[str, Any] = {}
    counters: dict[str, Names] = {}
    cases: Annotated[list[Case], Field(min_length=1, max_length=MAX_CASES)]

    @classmethod
    def of(cls, data: Any, name: str = "suite", source: str = "The suite") -> Self:
        """A suite from a list of cases, or from a mapping with "cases"."""
        data = {"cases": data} if isinstance(data, list) else data
        if not isinstance(data, dict) or not isinstance(data.get("cases"), list):
            raise KingpostError(f'{source} must be a list of cases, or have one under "cases".')
        cases = [
            {"id": str(number), **case} if isinstance(case, dict) else case
            for number, case in enumerate(data["cases"], 1)
        ]
        try:
            suite = cls.model_validate({"name": name, **data, "cases": cases})
            suite._check()
        except ValidationError as error:
            raise KingpostError(f"{source}, {_explained(error, cases)}") from None
        except KingpostError as error:
            raise KingpostError(f"{source}: {error}") from None
        return suite

    def _check(self) -> None:
        gates_for(self.gates, self.golden)
        for name, counters in self.counters.items():
            for each in (name, *counters):
                if not metric(each).better:
                    raise KingpostError(f"{each} has no better direction. Take it out of counters.")
        seen = set()
        for case in self.cases:
            if case.id in seen:
                raise KingpostError(f'Two cases have the id "{case.id}". Rename one.')
            seen.add(case.id)

    def sample(self, size: int | None, seed: int = 0) -> Self:
        """`size` of the cases, in their order. The same seed gives the same ones."""
        if size is not None and size < 1:
            raise KingpostError(f"A sample has 1 case or more, not {size}.")
        if size is None or size >= len(self.cases):
            return self
        chosen = sorted(random.Random(seed).sample(range(len(self.cases)), size))
        return self.model_copy(update={"cases": [self.cases[n] for n in chosen]})

    def check_against(self, team: "Team") -> None:
        """Refuse a case that the team cannot run, or that names what the team lacks."""
        teams = [team, *directory.in_reach(team.services)]  # it may delegate to any of them
        workers = (w for each in teams for w in each.driver.engine.current.spec.workers)
        tools = {name for worker in workers for name in worker.toolbox}
        _require(f'Suite "{self.name}", may_call', "tool", self.may_call, tools)
        for case in self.cases:
            place = f'Suite "{self.name}", case "{case.id}"'
            _require(f"{place}, results", "tool", case.results, tools)
            _require(f"{place}, faults", "tool or model", case.faults, {*tools, "model"})
            _require(f"{place}, offline", "worker", case.offline, team.spec.by_name)
            _require(f"{place}, expect.tools", "tool", chain(*case.expect.tools or ()), tools)
            try:
                team.services.record_for(case.task(self.approvals))
            except KingpostError as error:
                raise KingpostError(f"{place}: {error}") from None


def _require(place: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    if (name := next((name for name in names if name not in known), None)) is not None:
        raise KingpostError(f'{place}: the team has no {kind} "{name}".{did_you_mean(name, known)}')


def _explained(error: ValidationError, cases: list[Any]) -> str:
    problem = error.errors()[0]
    path, place = [str(part) for part in problem["loc"]], ""
    owner: type[BaseModel] = Suite
    if path[0] == "cases" and len(path) > 1:
        case, owner = cases[int(path[1])], Expect if path[2:-1] == ["expect"] else Case
        if not isinstance(case, dict):
            return f'case {int(path[1]) + 1}: write it as a mapping with an "input".'
        place, path = f'case "{str(case["id"])[:80]}", ', path[2:]
    if problem["type"] == "extra_forbidden":
        misplaced = owner is Case and path[-1] in Expect.model_fields
        hint = (
            ' Put it under "expect".' if misplaced else did_you_mean(path[-1], owner.model_fields)
        )
        why = f"there is no such field.{hint or ' The fields: ' + ', '.join(owner.model_fields)}"
    elif problem["type"] == "value_error":
        why = str(problem["ctx"]["error"])
    elif problem["type"] in ("missing", "too_short", "too_long"):
        why = f"{problem['msg'].lower()}."
    else:
        why = (
            f"{problem['msg'].replace('Input should', 'it should')}, not {shown(problem['input'])}."
        )
    return f"{place}{'.'.join(path)}: {why}"


def load_suite(path: Where) -> Suite:
    """Read a suite from YAML or JSON, or from JSON Lines with one case on each."""
    file = existing(path, MAX_DATA_BYTES)
    data = _lines(file) if file.suffix.lower() == ".jsonl" else read_data(file)
    return Suite.of(data, file.stem, str(file))


SuiteLike = Suite | Where | list[Any] | dict[str, Any]
"""A suite, its file, or what that file would hold."""


def as_suite(suite: SuiteLike) -> Suite:
    if isinstance(suite, Suite):
        return suite
    return Suite.of(suite) if isinstance(suite, list | dict) else load_suite(suite)


def _lines(file: Path) -> list[Any]:
    cases = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            cases += [parse_json(line)] if line.strip() else []
        except ValueError as error:
            why = getattr(error, "msg", error)
            raise KingpostError(f"{file}, line {number}, is not JSON: {why}") from None
    return cases


def find_suite(name: str, team_file: Path) -> Path:
    """A suite's file, given its path or its name in the folder `evals` beside a team's file."""
    own = {f.stem: f for f in sorted(team_file.parent.glob("evals/*")) if f.suffix in SUFFIXES}
    if Path(name).is_file() or name in own:
        return Path(name) if Path(name).is_file() else own[name]
    beside = [str(f) for f in Path(name).parent.glob("*") if f.suffix in SUFFIXES]
    hint = did_you_mean(name, [*own, *beside]) or (
        f" Its suites are: {', '.join(own)}." if own else ""
    )
    raise KingpostError(f'"{name}" is neither a file nor one of the team\'s suites.{hint}')
