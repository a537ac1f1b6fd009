"""Short, seeded rounds of `benchmarks.crashes`, and a check that an intent is really synced."""

import re
import shutil
import subprocess
import sys

import pytest

from benchmarks import crashes

SOUND = {
    "extra": 0,
    "lost": 0,
    "neither done nor in doubt": 0,
    "each paid once after settling": True,
}


@pytest.mark.parametrize("keyed", [True, False])
def test_kills_pay_nothing_twice_and_lose_nothing(db, keyed):
    figures = crashes.kills(db, keyed, refunds=60, count=8, seed=1)
    assert figures.items() >= SOUND.items() and figures["kills"] > 0
    assert (figures["doubts waiting"] == 0) == keyed


@pytest.mark.parametrize("keyed", [True, False])
def test_a_frozen_process_that_wakes_pays_nothing_twice(db, keyed):
    figures = crashes.freezes(db, keyed, refunds=60, count=2, seed=1)
    assert figures.items() >= SOUND.items() and figures["freezes"] > 0


def test_decisions_from_racing_processes_have_one_winner(db):
    figures = crashes.races(db, 10)
    assert (figures["winners"], figures["extra"], figures["lost"]) == (10, 0, 0)


PAYS = """
import os, sys
from kingpost import Team, Worker, tool

@tool(risk="write")
async def refund():
    "Pay."
    os.write(2, b"the money moves")

async def pay(ctx):
    await ctx.call(refund)
    os.write(2, b"the worker goes on")

Team([Worker("w", run=pay, tools=[refund])], db=sys.argv[1]).run_sync("x")
"""


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_intent_is_synced_before_the_call_and_the_outcome_after(db, tmp_path):
    trace = tmp_path / "trace"
    watch = ["strace", "-f", "-y", "-s", "5000", "-e", "trace=write,pwrite64,fsync,fdatasync"]
    subprocess.run([*watch, "-o", trace, sys.executable, "-c", PAYS, db], check=True)
    calls = trace.read_text().splitlines()

    def first(pattern, after=0):
        return next(n for n in range(after, len(calls)) if re.search(pattern, calls[n]))

    synced = r"sync\(.*-wal>\) += 0|sync resumed.*= 0"
    intent, outcome = (
        first(r"pwrite64\(.*-wal>.*intentmain"),
        first(r"pwrite64\(.*-wal>.*outcomemain"),
    )
    assert first(synced, intent) < first("the money moves") < outcome
    assert first(synced, outcome) < first("the worker goes on")
