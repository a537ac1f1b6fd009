"""What people say of runs afterwards: grades, by way of a spreadsheet, and business outcomes."""

import random
import re
from collections.abc import Sequence

from kingpost.checks import mask
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import as_text
from kingpost.core.recording import Recording
from kingpost.core.run import show_call
from kingpost.evals.judge import POINTS
from kingpost.evals.results import Evaluation
from kingpost.files import check_writable, read_rows, write_rows
from kingpost.files.text import Where
from kingpost.store.evals import Evals
from kingpost.store.store import Store

_SPELLINGS = {
    **{grade: grade for grade in POINTS},
    **dict.fromkeys(["correct", "正确", "对"], "right"),
    **dict.fromkeys(["partly", "partial", "部分有用", "部分正确"], "partly useful"),
    **dict.fromkeys(["incorrect", "错误", "错"], "wrong"),
}
_OUTCOME = re.compile(r"[^\W_][\w .-]{0,63}")
_MARK = "run:"
"""Keeps a spreadsheet from reading an id such as 007 or 12e45 as a number."""


def to_grade(evaluation: Evaluation, sample: int = 20, seed: int = 0) -> list[str]:
    """The runs of the disputed cases and of a random sample of the rest, shuffled together."""
    if sample < 0:
        raise KingpostError(f"A sample has 0 cases or more, not {sample}.")
    chance = random.Random(seed)
    rest = [case.run for case in evaluation.cases if not case.disputed]
    runs = [case.run for case in evaluation.cases if case.disputed]
    runs += chance.sample(rest, min(sample, len(rest)))
    chance.shuffle(runs)
    return runs


async def export_runs(store: Store, runs: Sequence[str], path: Where) -> int:
    """Write a masked sheet with an empty "grade" for each run, and count its rows. It shows no
    version and no score, so that the grading is blind. It never replaces a file."""
    if check_writable(path).exists():
        raise KingpostError(f"{path} exists, and may hold grades. Name a new file.")
    rows = []
    for id in runs:
        record, events = await store.runs.load(id)
        if record.pruned:
            continue
        run = record.to_run(Recording(events))
        made = [*run.effects, *run.simulated]
        answer = record.reason if record.output is None else record.output
        rows.append(
            {
                "run": _MARK + id,
                "input": as_text(mask(record.input)),
                "output": as_text(mask(answer)),
                "writes": "\n".join(show_call(write.tool, mask(write.args)) for write in made),
                "grade": "",
                "note": "",
            }
        )
    if not rows:
        raise KingpostError("There is nothing to grade: no run was chosen, or all were pruned.")
    return write_rows(path, rows)


async def import_grades(store: Store, path: Where, by: str) -> int:
    """Store the grades of an exported sheet, all or none, and count them. Blanks are skipped."""
    if not by.strip():
        raise KingpostError("Say who graded, with by.")
    given = {}
    names = {"run": ["run"], "grade": ["grade"], "note": ["note"]}
    for row in read_rows(path, columns=names, required=["run", "grade"]):
        if row.problem:
            raise KingpostError(f"{path}: {row.problem} Nothing was stored.")
        run, grade, note = (str(row.values.get(name) or "").strip() for name in names)
        if not grade:
            continue
        if (known := _SPELLINGS.get(re.sub(r"[\s_-]+", " ", grade.lower()))) is None:
            raise KingpostError(
                f'{path}, line {row.line}: "{grade[:40]}" is not a grade. Write right, partly '
                "useful or wrong. Nothing was stored."
            )
        given[run.removeprefix(_MARK)] = known, mask(note)[:2000]
    if not given:
        raise KingpostError(f'{path} has no grades. Fill in its column "grade".')
    await Evals(store.database).add_grades(given, by)
    return len(given)


async def report_outcome(store: Store, run: str, name: str, value: float | bool = True) -> None:
    """Record what came of a run, such as "reopened" or a "csat" of 4. It replaces an earlier
    value, and shows as the metric "outcome:NAME"."""
    if not isinstance(name, str) or not _OUTCOME.fullmatch(name):
        raise KingpostError(
            f'"{str(name)[:80]}" cannot name an outcome. Use up to 64 letters or digits.'
        )
    if not isinstance(value, int | float) or not abs(value) < 1e100:
        raise KingpostError(f'The outcome "{name}" is a number, true or false, not {value!r}.')
    await Evals(store.database).add_outcome(run, name, float(value))
