"""How a rollout's candidate compares with its baseline, and what a person might do next."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection

from kingpost.core.jsonish import Json, plain
from kingpost.evals.comparison import Comparison, compare, compare_groups
from kingpost.evals.measures import Measures, Values, measure, untimed
from kingpost.evals.results import feedback
from kingpost.store.queries.watching import Selection, finished, load_many
from kingpost.store.rollouts import RolloutState
from kingpost.store.store import Store

Advice = Literal["wait", "inspect", "canary", "promote", "roll_back", "keep"]

ENOUGH = 100
"""Runs of each version, before finding no difference is a reason to go on."""


@dataclass(frozen=True, slots=True)
class Review:
    """`basis` is the stage whose runs were compared, and `runs` counts the baseline's and the
    candidate's. `other_writes` pairs each real run with a shadow that would have written
    something else."""

    state: RolloutState
    basis: Literal["shadow", "canary"]
    runs: tuple[int, int]
    comparison: Comparison | None
    other_writes: Sequence[tuple[str, str]] = ()
    advice: Advice = "wait"
    reason: str = ""

    def to_json(self) -> Json:
        found: Json = plain(self)
        stage = {"stage": self.state.stage, "share": self.state.share}
        verdict = self.comparison.verdict if self.comparison else None
        return {**found.pop("state"), **stage, "verdict": verdict, **found}


async def review(store: Store, state: RolloutState, last: int = 2000) -> Review:
    """Compare the `last` runs of each version. It changes nothing."""
    tried = [change.stage for change in state.changes if change.stage in ("shadow", "canary")]
    found = await (_canary if tried[-1] == "canary" else _shadow)(store, state, last)
    advice, reason = _advice(found)
    return replace(found, advice=advice, reason=reason)


async def _shadow(store: Store, state: RolloutState, last: int) -> Review:
    which = Selection(state.team, state.candidate, "shadow", cancelled=False)
    rows = await store.database.read(lambda conn: finished(conn, which, last))
    shadows = {row.parent: row.id for row in rows}
    real = await _measured(store, list(shadows), state.baseline)
    played = await _measured(store, [shadows[id] for id in real], state.candidate)
    pairs = {id: (real[id], played[shadows[id]]) for id in real if shadows[id] in played}
    if not pairs:
        return Review(state, "shadow", (0, 0), None)
    before = {id: untimed(old.values) for id, (old, _) in pairs.items()}
    after = {id: new.values for id, (_, new) in pairs.items()}
    found = await asyncio.to_thread(compare, before, after)
    found = replace(found, changed=[id for id, (a, b) in pairs.items() if a.answer != b.answer])
    other = [(id, shadows[id]) for id, (old, new) in pairs.items() if old.writes != new.writes]
    return Review(state, "shadow", (len(pairs), len(pairs)), found, other)


async def _canary(store: Store, state: RolloutState, last: int) -> Review:
    async def group(version: str) -> list[Values]:
        which = Selection(state.team, version, periods=state.periods("canary"))
        rows = await store.database.read(lambda conn: finished(conn, which, last))
        return [
            run.values for run in (await _measured(store, [r.id for r in rows], version)).values()
        ]

    before, after = await group(state.baseline), await group(state.candidate)
    found = await asyncio.to_thread(compare_groups, before, after) if before and after else None
    return Review(state, "canary", (len(before), len(after)), found)


async def _measured(store: Store, ids: Sequence[str], version: str) -> dict[str, Measures]:
    later = await feedback(store, ids)

    def read(conn: Connection) -> dict[str, Measures]:
        found = {}
        for record, events in load_many(conn, ids):
            if record.version == version:
                run = measure(record, events)
                found[record.id] = replace(run, values={**run.values, **later[record.id]})
        return found

    return await store.database.read(read)


def _advice(found: Review) -> tuple[Advice, str]:
    comparison, stage, count = found.comparison, found.state.stage, min(found.runs)
    said = comparison.reason if comparison else "There is nothing to compare yet."
    if stage == "rolled_back":
        return "keep", f"{said} The candidate takes no new run."
    if comparison and comparison.verdict == "worse":
        return "roll_back", said
    if stage == "promoted":
        return "keep", f"{said} The candidate takes every new run."
    if found.other_writes:
        other = len(found.other_writes)
        return "inspect", f"{said} In {other:,} of {count:,} runs it would have made other writes."
    if comparison and comparison.verdict == "mixed":
        return "inspect", said
    if comparison is None or count < ENOUGH:
        return "wait", f"{said} Each version needs {ENOUGH} finished runs, and one has {count}."
    if not any(difference.metric == "graded" for difference in comparison.differences):
        said += " No answers were graded, so this does not show that they are right."
    return "canary" if found.basis == "shadow" else "promote", said
