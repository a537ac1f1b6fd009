"""Scores a case's run by rule: how it ended, its intent, its tool calls and its answer."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kingpost.checks.walking import leaves
from kingpost.core.jsonish import Json
from kingpost.core.recording import Recording
from kingpost.core.run import Run
from kingpost.evals.cases import Case, Expect, Suite
from kingpost.evals.matching import holds, matches, mismatches, shown
from kingpost.evals.measures import Call, Measures, one, tool_values
from kingpost.evals.statistics import Tally
from kingpost.store.runs import RunRecord

_MOST_PROBLEMS = 10


def score(
    suite: Suite,
    case: Case,
    writes: Collection[str],
    record: RunRecord,
    recording: Recording,
    measures: Measures,
) -> tuple[dict[str, Tally], list[str]]:
    """The run's tallies, and why the case fails if it does. `writes` names the tools that write."""
    expect, run, values = case.expect, record.to_run(recording), dict(measures.values)
    handed_over = bool(values["escalation"][0])
    asked = recording.asked or run.approvals or values["approval_rate"][0]
    found = {"completion": _ending(expect, run, handed_over or bool(asked))}
    if expect.intent:
        intent = _intent(suite.intent, run)
        right = str(intent) in expect.intent
        wanted = " or ".join(expect.intent)
        found["intent_accuracy"] = (
            [] if right else [f"The intent is {shown(intent)}, not {wanted}."]
        )
    astray: set[int] = set()
    if expect.tools is not None:
        missing, extra = _path(expect.tools, measures.calls, expect.any_order)
        astray = {n for n in extra if measures.calls[n].tool not in suite.may_call}
        unwanted = [call for n in sorted(astray) if (call := measures.calls[n]).tool in writes]
        found["tool_accuracy"] = [
            *(f"The call {_written(call)} is missing, or out of order." for call in missing),
            *(f"The write {_written({c.tool: c.args})} was not expected." for c in unwanted),
        ]
    # A step that fails as the case means it to has wasted nothing.
    excused = {attempt.step for attempt in measures.attempts}
    if not case.faults:
        given_up = run.status != "done" and not found["completion"]
        done = {attempt.step for attempt in measures.attempts if attempt.ending == "done"}
        excused = excused - done if given_up else set()
    values |= tool_values(measures.calls, measures.attempts, astray, excused)
    if expect.model_fields_set & {"output", "results", "says", "never"}:
        found["answer_accuracy"] = list(_answer(expect, run))
    values |= {name: one(not problems) for name, problems in found.items()}
    problems = [problem for each in found.values() for problem in each]
    values["success"], values["handed_over"] = one(not problems), one(handed_over)
    if expect.wants_person:
        del values["escalation"]
    return values, problems[:_MOST_PROBLEMS]


def _written(call: Json) -> str:
    return " ".join(f"{tool} {shown(args)}" if args else tool for tool, args in call.items())


def _ending(expect: Expect, run: Run, to_person: bool) -> list[str]:
    usual = ["done", "partial", "escalated", "waiting"] if expect.person else ["done"]
    if run.status not in (wanted := expect.status or usual):
        return [f"It ended {run.status}, not {' or '.join(wanted)}: {shown(run.reason)}"]
    if expect.person is None or expect.person == to_person:
        return []
    why = run.output.get("reason") if isinstance(run.output, dict) else None
    went = f"It went to a person: {shown(why or run.reason)}"
    return ["It should have gone to a person." if expect.person else went]


def _intent(path: str, run: Run) -> Any:
    """The value at `path`, which starts with "output" or a step's id; else the usual place."""
    for usual in [path] if path else ["output.intent", "output.category"]:
        value: Any = {**run.results, "output": run.output}
        for key in usual.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None


def _path(
    expected: Sequence[Json], calls: Sequence[Call], any_order: bool
) -> tuple[list[Json], list[int]]:
    """The expected calls that were not made, and the numbers of those that were not expected."""
    valid = [n for n, call in enumerate(calls) if call.status != "invalid"]
    fits = [[matches(want, {calls[n].tool: calls[n].args}) for n in valid] for want in expected]
    paired = _in_any_order(fits) if any_order else _in_order(fits)
    used = {valid[column] for column in paired.values()}
    missing = [want for row, want in enumerate(expected) if row not in paired]
    return missing, [n for n in valid if n not in used and not calls[n].idle]


def _in_order(fits: Sequence[Sequence[bool]]) -> dict[int, int]:
    paired, start = {}, 0
    for row, cells in enumerate(fits):
        if True in cells[start:]:
            paired[row] = cells.index(True, start)
            start = paired[row] + 1
    return paired


def _in_any_order(fits: Sequence[Sequence[bool]]) -> dict[int, int]:
    """As many pairs as there can be: a loose pattern must not take a stricter one's only call."""
    from scipy.optimize import linear_sum_assignment

    pairs = zip(*linear_sum_assignment(fits, maximize=True), strict=True) if fits else ()
    return {int(row): int(column) for row, column in pairs if fits[row][column]}


def _answer(expect: Expect, run: Run) -> Iterator[str]:
    if "output" in expect.model_fields_set:
        yield from mismatches(expect.output, run.output, "output")
    yield from mismatches(expect.results, dict(run.results), "results")
    said = _text(run.output)
    for phrase in expect.says:
        if not holds(said, phrase):
            yield f"The output does not say {shown(phrase)}."
    sent = _text([effect.args for effect in run.simulated])
    for phrase in expect.never:
        if holds(said, phrase) or holds(sent, phrase):
            yield f"The output or a write says {shown(phrase)}."


def _text(value: Any) -> str:
    return " | ".join(str(leaf) for _, leaf, _ in leaves(value))
