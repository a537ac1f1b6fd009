"""An evaluation's results, and keeping, finding and comparing them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kingpost.core.jsonish import Json, plain
from kingpost.evals import gates as gating
from kingpost.evals.comparison import Comparison, Counters, compare
from kingpost.evals.gates import Gate
from kingpost.evals.judge import POINTS
from kingpost.evals.measures import Values, one
from kingpost.evals.metrics import OUTCOME, Trend, summarise, trend
from kingpost.evals.statistics import Estimate
from kingpost.store.evals import ComparisonRow, Evals, EvaluationRow
from kingpost.store.store import Store


@dataclass(frozen=True, slots=True)
class CaseResult:
    """`problems` say why a case failed, and `notes` what else was seen. Both are masked.
    `answer` is a hash of the run's status, output and writes."""

    id: str
    run: str
    status: str
    values: Values = field(repr=False)
    problems: Sequence[str] = ()
    notes: Sequence[str] = ()
    fingerprint: str = field(default="", repr=False)
    answer: str = field(default="", repr=False)

    @property
    def passed(self) -> bool:
        return not self.problems

    @property
    def disputed(self) -> bool:
        """Whether the judge and the rules disagree, or the judge is in between."""
        return "judge" in self.values and self.values["judge"][0] != self.passed


@dataclass(frozen=True)
class Evaluation:
    """One version of a team on one suite. `prompts` holds each worker's prompt version."""

    id: str
    team: str
    version: str
    suite: str
    created: float
    cases: Sequence[CaseResult] = field(repr=False)
    limits: Sequence[Gate] = field(default=(), repr=False)
    prompts: Mapping[str, str] = field(default_factory=dict, repr=False)
    counters: Counters = field(default_factory=dict, repr=False)
    labelled: str = field(default="", repr=False)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        return summarise([case.values for case in self.cases])

    @cached_property
    def gates(self) -> list[Gate]:
        return gating.apply(self.limits, self.metrics)

    @cached_property
    def compliance(self) -> Trend:
        """Format compliance over the course of the batch."""
        return trend([case.values for case in self.cases])

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    @property
    def failures(self) -> list[CaseResult]:
        return [case for case in self.cases if not case.passed]

    def assert_passed(self) -> None:
        """For pytest: fail with the gates that were missed, and the cases behind that."""
        __tracebackhide__ = True
        if not self.passed:
            lines = [str(gate) for gate in self.gates if not gate.passed]
            noted = [case for case in self.cases if case.problems or case.notes]
            lines += [f"{c.id}: {' '.join([*c.problems, *c.notes])}" for c in noted[:20]]
            raise AssertionError("\n".join([f'Suite "{self.suite}" fails its gates.', *lines]))

    def summary(self) -> Json:
        """All but the cases, as plain JSON."""
        gates = [{**plain(gate), "passed": gate.passed} for gate in self.gates]
        kept = {
            name: getattr(self, name) for name in ("prompts", "counters", "labelled", "metrics")
        }
        return {"passed": self.passed, "cases": len(self.cases), "gates": gates, **plain(kept)}

    def to_json(self) -> Json:
        head = {name: getattr(self, name) for name in ("id", "team", "version", "suite", "created")}
        cases = [{**plain(case), "passed": case.passed} for case in self.cases]
        return {**head, **self.summary(), "compliance": plain(self.compliance), "cases": cases}


async def save(store: Store, evaluation: Evaluation) -> None:
    e = evaluation
    row = EvaluationRow(e.id, e.team, e.version, e.suite, e.created, e.summary())
    await Evals(store.database).add(row, plain(e.cases))


async def feedback(store: Store, runs: Sequence[str]) -> dict[str, Values]:
    """For each run, the tallies of the grade and the outcomes that were reported since."""
    evals = Evals(store.database)
    grades, outcomes = await evals.grades(runs), await evals.outcomes(runs)
    return {
        run: {OUTCOME + name: one(value) for name, value in outcomes.get(run, {}).items()}
        | ({"graded": one(POINTS[grades[run]])} if run in grades else {})
        for run in runs
    }


async def load_evaluation(store: Store, name: str, suite: str | None = None) -> Evaluation:
    """A stored evaluation by its id, or the latest of a version, with any grades given since."""
    evals = Evals(store.database)
    row = await evals.get(name, suite)
    cases = [CaseResult(**case) for case in await evals.cases(row.id)]
    later = await feedback(store, [case.run for case in cases])
    return Evaluation(
        row.id,
        row.team,
        row.version,
        row.suite,
        row.created,
        [replace(case, values={**case.values, **later[case.run]}) for case in cases],
        [Gate(g["metric"], g["kind"], g["limit"], g["asked"]) for g in row.summary["gates"]],
        *(row.summary[name] for name in ("prompts", "counters", "labelled")),
    )


def compare_evaluations(baseline: Evaluation, candidate: Evaluation) -> Comparison:
    """Compare on the cases that both ran, less any that were edited in between."""
    before = {(case.id, case.fingerprint): case for case in baseline.cases}
    pairs = [
        (old, new) for new in candidate.cases if (old := before.get((new.id, new.fingerprint)))
    ]
    found = compare(
        {old.id: old.values for old, _ in pairs},
        {new.id: new.values for _, new in pairs},
        candidate.counters,
    )
    changed = [new.id for old, new in pairs if old.answer != new.answer]
    missed = [str(gate) for gate in candidate.gates if baseline.passed and not gate.passed]
    return replace(found, changed=changed, missed=missed)


async def record_comparison(
    store: Store, baseline: Evaluation, candidate: Evaluation
) -> Comparison:
    """Compare, and list the result among the stored comparisons."""
    found = compare_evaluations(baseline, candidate)
    ids = baseline.id, candidate.id, candidate.team
    await Evals(store.database).add_comparison(
        ComparisonRow(*ids, time.time(), found.verdict, found.reason)
    )
    return found
