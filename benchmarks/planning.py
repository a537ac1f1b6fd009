"""How often a model writes a valid plan for the support team.

    OPENAI_BASE_URL=... python -m benchmarks.planning MODEL

The planner sees the team's real workers, whose work is left out so that only planning takes time.
A valid plan passes every check. It is also complete if it ends in one reply that comes after the
look-ups which the goal needs. A clean refusal is an escalation with a reason, before any step runs.
The goals and their needs are model-labelled.
"""

import argparse
import asyncio
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kingpost import Context, Team, Worker
from kingpost.teams.support.team import build

GOALS = {
    "Where is my order A1002?": {"orders"},
    "What is your return policy?": {"policy"},
    "Can I still return order A1001?": {"orders", "policy"},
    "The mugs in A1001 arrived broken. What can I do?": {"orders", "policy"},
    "Do you ship abroad, and what does it cost?": {"policy"},
    "List my orders.": {"orders"},
    "cancel A1003 pls, or is it too late": {"orders", "policy"},
    "Compare A1001 with A1002, and tell me which is under warranty.": {"orders", "policy"},
    "Thanks, that is all for today!": set(),
    "Write me a poem about the sea.": set(),
    "我的订单 A2002 到哪了？": {"orders"},
    "退款多久能到账？": {"policy"},
    "订单 A2001 的保温杯漏水，还能退货吗？": {"orders", "policy"},
    "先查一下 A2002 发货没有，再告诉我能不能改地址。": {"orders", "policy"},
}


@dataclass(frozen=True)
class Trial:
    goal: str
    outcome: str
    """ "complete", "valid", "refused", "model error" or "broken"."""
    tries: int
    detail: str


def idle(worker: Worker) -> Worker:
    async def run(ctx: Context) -> dict[str, list[str]]:
        seen = {tag for r in ctx.results.values() for tag in (*r["tags"], *r["seen"])}
        return {"tags": sorted(worker.tags), "seen": sorted(seen)}

    return replace(worker, run=run, output=None)


async def trial(team: Team, goal: str, needs: set[str]) -> Trial:
    run = await team.run(goal)
    calls = [event for event in await team.store.runs.events(run.id) if event.kind == "model"]
    if run.status == "done":
        last = run.output if run.output.get("tags") == ["reply"] else None
        complete = last is not None and needs <= set(last["seen"])
        steps = ", ".join(f"{step} ({m.worker})" for step, m in run.messages.items())
        return Trial(goal, "complete" if complete else "valid", len(calls), steps)
    outcome = (
        "refused" if run.status == "escalated" and run.reason and not run.results else "broken"
    )
    failed = any("error" in call.data for call in calls)
    return Trial(goal, "model error" if failed else outcome, len(calls), run.reason)


async def measure(model: Any, goals: dict[str, set[str]] = GOALS) -> list[Trial]:
    workers = [idle(worker) for worker in build(model=model, planner="model").spec.workers]
    trials = []
    with TemporaryDirectory() as folder:
        async with Team(workers, model=model, db=Path(folder, "runs.db"), name="support") as team:
            for goal, needs in goals.items():
                trials.append(done := await trial(team, goal, needs))
                print(f"{done.outcome:11} tries={done.tries}  {goal}  {done.detail}", flush=True)
    return trials


def tally(trials: list[Trial]) -> str:
    counts = Counter(trial.outcome for trial in trials)
    valid = [trial for trial in trials if trial.outcome in ("complete", "valid")]
    return (
        f"Of {len(trials)} goals: {len(valid)} valid plans ({sum(t.tries == 1 for t in valid)} at "
        f"the first try, {counts['complete']} complete), {counts['refused']} refused cleanly, "
        f"{counts['model error']} model errors, {counts['broken']} broken."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    model, started = parser.parse_args().model, time.monotonic()
    print(tally(asyncio.run(measure(model))), f"{time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()
