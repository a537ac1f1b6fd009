"""Refunds on real Postgres and Temporal: under faults, on more workers, and what a run costs.
It prints the tables of docs/cluster.md."""

import argparse
import asyncio
import json
import signal
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress

from sqlalchemy import select

from benchmarks.cluster_costs import cost_tables, slot_table
from benchmarks.fleet import fleet, run_all, tasks
from kingpost.store.tables.runs import events, runs
from tests.services import Postgres, Temporal

FAULTS = (
    ("kill", "after keyless"),
    ("freeze", "before keyless"),
    ("postgres", "after keyless"),
    ("kill", "after keyed"),
    ("freeze", "after keyed"),
    ("temporal", "after keyless"),
    ("kill", "before keyless"),
    ("freeze", "after keyless"),
    ("kill", "before keyed"),
    ("freeze", "before keyed"),
)
"""Each fault, and its moment: before or after a call to the bank with keys, or the one without."""


def catch(crew, moment):
    """A worker that is frozen at that moment of a write, or None if the work ran out first."""
    trap = crew.traps / moment
    trap.touch()
    while (victim := crew.frozen()) is None:
        if not crew.busy():
            with suppress(FileNotFoundError):
                trap.unlink()
                return None
        time.sleep(0.05)
    return victim


def open_writes(crew, ids):
    """How many writes of these runs have an intent in the database, and no outcome."""
    kinds = Counter(
        kind for (kind,) in crew.read(select(events.c.kind).where(events.c.run.in_(ids)))
    )
    return kinds["intent"] - kinds["outcome"]


def takeovers(crew, held, struck):
    """The seconds until each of the runs had another holder."""
    waits = []
    while held:
        now = crew.read(select(runs.c.id, runs.c.epoch).where(runs.c.id.in_(held)))
        for id, epoch in now:
            if epoch > held[id]:
                del held[id]
                waits.append(time.monotonic() - struck)
        time.sleep(0.1)
    return waits


def strike(crew, fault, moment, rest):
    """Cause a fault. Give the number of writes that it cut off, and the times of the takeovers."""
    while True:
        if (victim := catch(crew, moment)) is None:
            return 0, []
        struck = time.monotonic()
        time.sleep(0.2)  # for a commit that was on its way
        held = crew.held_by(victim)
        if cut := open_writes(crew, held):
            break
        victim.send_signal(signal.SIGCONT)  # it was ending a call of a run that it had lost
    if fault == "kill":
        victim.kill()
        victim.wait()
        crew.workers.remove(victim)
        waits = takeovers(crew, held, struck)
        crew.hire()
    elif fault == "freeze":
        waits = takeovers(crew, held, struck)
        time.sleep(1)  # so that it wakes after its successor has dealt with the write
        victim.send_signal(signal.SIGCONT)
    else:
        server, waits = getattr(crew, fault), []
        server.stop()
        victim.send_signal(signal.SIGCONT)
        time.sleep(2)
        server.start()
        time.sleep(rest)  # so that the workers are back before the next fault
    return cut, waits


async def decide_all(crew):
    """Approve what asks for it, and settle each doubt from the bank's books."""
    team = crew.team
    while asks := await team.approvals(1000):
        paid = crew.ledger()
        for ask in asks:
            if ask.kind == "doubt":
                await team.answer(ask.id, ask.run in paid, by="books", wait=False)
            else:
                await team.approve(ask.id, by="ops", wait=False)
        await asyncio.gather(*(team.wait(ask.run) for ask in asks))


async def faults(postgres, temporal, refunds, plan=FAULTS, seconds=2, slots=5, workers=3, rest=5):
    cut, waits = defaultdict(list), defaultdict(list)
    with fleet(postgres, temporal, workers, seconds, slots) as crew:
        async with crew.team as team:
            batch = asyncio.create_task(run_all(team, tasks(refunds, mixed=True)))
            while not (crew.ledger() or batch.done()):
                await asyncio.sleep(0.1)
            for fault, moment in plan:
                writes, times = await asyncio.to_thread(strike, crew, fault, moment, rest)
                cut[fault].append(writes)
                waits[fault] += times
                print(fault, moment, writes, [round(t, 1) for t in times], file=sys.stderr)
            first = await batch
            await decide_all(crew)
            ended, paid = [await team.get(run.id) for run in first], crew.ledger()
            outcomes = crew.read(select(events.c.data).where(events.c.kind == "outcome"))
    return {
        "statuses": Counter(run.status for run in ended),
        "paid twice": sum(count > 1 for count in paid.values()),
        "lost": sum(run.id not in paid for run in ended),
        "settled": Counter(json.loads(data).get("settled") for (data,) in outcomes),
        "cut": cut,
        "waits": waits,
    }


async def fault_tables(postgres, temporal, refunds):
    found = await faults(postgres, temporal, refunds)
    names = {
        "kill": "A worker killed",
        "freeze": "A worker frozen",
        "postgres": "Postgres stopped",
        "temporal": "Temporal stopped",
    }
    yield (
        "Fault",
        "Planned",
        "In mid-write",
        "Writes cut off",
        "Runs taken over",
        "Slowest takeover",
    )
    for fault, name in names.items():
        cut, waits = found["cut"][fault], found["waits"][fault]
        taken = (len(waits), f"{max(waits):.1f} s") if waits else ("", "")
        yield name, len(cut), sum(map(bool, cut)), sum(cut), *taken
    yield None
    yield "Refunds", "Done", "Paid twice", "Lost", "Settled by key", "Settled by a person"
    counts = refunds, found["statuses"]["done"], found["paid twice"], found["lost"]
    yield *(f"{n:,}" for n in counts), found["settled"]["key"], found["settled"]["books"]


async def scaling_table(postgres, temporal, rounds, seconds=10, slots=3):
    """Runs a second, from the first one's submission to the last one's end."""
    yield "Workers", "Runs", "Runs a second", "Ratio"
    rates = {}
    for workers in (1, 4):
        with fleet(postgres, temporal, workers, seconds, slots) as crew:
            async with crew.team as team:
                began = time.monotonic()
                ended = await run_all(team, tasks(workers * slots * rounds))
                done = sum(run.status == "done" for run in ended)
                rates[workers] = done / (time.monotonic() - began)
        yield workers, done, f"{rates[workers]:.2f}", f"{rates[workers] / rates[1]:.2f}"


async def show(rows):
    """Print rows as Markdown tables. None stands between two tables."""
    heading = True
    async for row in rows:
        print(f"| {' | '.join(map(str, row))} |" if row else "", flush=True)
        if heading:
            print("|---" * len(row) + "|")
        heading = row is None


async def main():
    parts = {
        "faults": lambda: fault_tables(postgres, temporal, scaled(1000)),
        "scaling": lambda: scaling_table(postgres, temporal, scaled(6)),
        "costs": lambda: cost_tables(postgres, temporal, scaled(100), scaled(400)),
        "slots": lambda: slot_table(postgres, scaled(300)),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="the share of the runs to make")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")

    def scaled(count):
        return max(1, round(count * options.scale))

    with Postgres() as postgres, Temporal() as temporal:
        for part in options.parts or parts:
            began = time.monotonic()
            await show(parts[part]())
            print(f"\n({part} took {time.monotonic() - began:.0f} s)\n", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
