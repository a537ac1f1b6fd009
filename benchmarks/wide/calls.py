"""Each feature as a program would call it. Each says whether its result was right."""

from contextlib import contextmanager
from pathlib import Path

from benchmarks.wide.seeds import SUITE, USER, order
from benchmarks.wide.timing import DB, RUN
from kingpost import evals
from kingpost.control.story import story
from kingpost.evals import watching
from kingpost.evals.watching.stats import stats as stats_of
from kingpost.events import Tokens
from kingpost.files import read_rows, write_rows
from kingpost.store import copying
from kingpost.store.database import Database
from kingpost.teams.scaffold import scaffold


def ends(status, call=lambda team, given: team.run(given.input)):
    async def work(team, given):
        return (await call(team, given)).status == status

    return work


async def stream(team, given):
    events = [event async for event in team.stream(given.input)]
    pieces = [event.text for event in events if isinstance(event, Tokens)]
    return len(pieces) > 1 and "".join(pieces).strip() == events[-1].run.output.strip()


async def session(team, given):
    texts = (f"Please refund order ORD{n:06}." for n in range(given.size))
    return all([(await team.run(text, session="chat")).status == "done" for text in texts])


async def batch(team, given):
    runs = team.batch(row.values for row in read_rows("rows.csv"))
    rows = [{"run": run.id, "status": run.status, "output": run.output} async for run in runs]
    write_rows("out.csv", rows)
    return sum(bool(row["output"]) for row in rows) == given.size


async def show(team, given):
    return len((await story(team.store, RUN))["steps"]) == given.size


async def show_calls(team, given):
    [step] = (await story(team.store, RUN))["steps"]
    return len(step["attempts"][0]["entries"]) > given.size


async def history(team, given):
    return len(await team.history(RUN)) >= given.size


async def approve(team, given):
    return len((await team.approve(given.id, by="ops")).effects) == 1


async def approve_all(team, given):
    for request in await team.approvals(limit=given.size):
        run = await team.approve(request.id, by="ops")
    return run.status == "done" and len(run.effects) == given.size


async def undo(team, given):
    return sum(effect.undone for effect in (await team.undo(RUN, by="ops")).effects) == given.size


async def recover(team, given):
    return [run.status for run in await team.recover()] == ["done"] * given.size


async def runs(team, given):
    return len(await team.store.runs.list()) == 50


async def search_runs(team, given):
    return await team.store.runs.list(containing="nowhere") == []


async def export_runs(team, given):
    return len(await team.store.runs.list(limit=given.size)) == given.size


async def approvals(team, given):
    return len(await team.approvals(limit=100)) == 100


async def stats(team, given):
    return (await stats_of(team.store)).total.count > given.size


async def alerts(team, given):
    return await watching.Watch(team).check() is not None


async def audit(team, given):
    return await watching.export_sample(team.store, "sample.csv") == 50


async def prune(team, given):
    return (await team.prune()).runs > given.size / 3


async def forget_user(team, given):
    return (await team.forget_user(USER)).runs == 1


@contextmanager
def postgres():
    from tests.services import Postgres

    with Postgres() as server:
        yield server.database


async def copy(team, given):
    old, new = Database(DB), Database(given.target)
    counts = copying.copy(old, new)
    await old.close()
    await new.close()
    return counts["runs"] > given.size


async def remember(team, given):
    return await team.memory.remember("Is allergic to peanuts.", user=USER)


async def remember_many(team, given):
    ids = await team.memory.remember_many(given.input, user=USER)
    await team.memory.index(USER)
    return len(ids) == given.size


async def recall(team, given):
    return (await team.memory.recall("order A000000", user=USER))[0].id == given.id


async def forget(team, given):
    await team.memory.forget(given.id, user=USER)
    return given.id not in [record.id for record in await team.memory.list(USER, limit=1)]


async def learn(team, given):
    return len((await team.memory.knowledge.add("policy", "policy")).added) == given.size


async def look_up(team, given):
    return await team.memory.knowledge.search(f"What became of order {order(0)}?")


async def evaluate(team, given):
    return (await evals.evaluate(team, SUITE)).metrics["success"].hits == given.size


async def compare(team, given):
    both = [await evals.load_evaluation(team.store, id) for id in given.input]
    return evals.compare_evaluations(*both).verdict == "same"


async def rerun(team, given):
    return len((await evals.rerun(team, last=given.size))[1].cases) == given.size


async def load(team, given):
    return (await evals.sweep(team, SUITE, concurrency=[16], runs=given.size)).best


async def shadow(team, given):
    return await team.catch_up(given.size) == given.size


async def init(team, given):
    return Path("project/team.py") in scaffold("desk", "project")


async def graph(team, given):
    return f"w{given.size - 1}" in team.graph.get_graph().draw_mermaid()


async def support(team, given):
    return (await team.run(given.input, user=USER)).output["orders"] == [order(given.size // 2)]
