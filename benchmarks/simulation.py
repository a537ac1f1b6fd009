"""Generated programs under crashes, faults and people's decisions, judged by a ledger.

python -m benchmarks.simulation [--schedules 1000] [--seed 0] [--postgres] [--case JSON]
"""

import argparse
import json
import os
import sys
from collections import Counter
from contextlib import ExitStack

from tests.services import Postgres
from tests.simulation.judge import judge
from tests.simulation.rounds import SHRINK_TRIES, play_seeds, report
from tests.simulation.schedule import play
from tests.simulation.world import World


def play_case(world, case):
    ledger = play(world, case)
    for entry in ledger:
        print(json.dumps(entry))
    broken = judge(case, ledger)
    print(f"It breaks {broken.promise}: {broken.how}" if broken else "It breaks no promise.")
    return bool(broken)


def play_round(world, seeds, tries):
    seen, failures = Counter(), Counter()
    for seed, case, broken in play_seeds(world, seeds, seen):
        failures[broken.promise] += 1
        first = failures[broken.promise] == 1
        print(report(world, seed, case, broken, tries if first else 0), end="\n\n", flush=True)
    print(json.dumps({**dict(sorted(seen.items())), "broken": failures}, indent=1))
    return bool(failures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--schedules", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="the first schedule's")
    parser.add_argument("--postgres", action="store_true", help="start one, and use it")
    parser.add_argument("--shrink", type=int, default=SHRINK_TRIES, help="tries for each promise")
    parser.add_argument("--case", type=json.loads, help="play this case, and print its ledger")
    args = parser.parse_args()
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).database() if args.postgres else None
        world = stack.enter_context(World(url))
        if args.case:
            return play_case(world, args.case)
        failed = play_round(world, range(args.seed, args.seed + args.schedules), args.shrink)
    print(f"{sum(os.times()[:4]):.0f} s of CPU")
    return failed


if __name__ == "__main__":
    sys.exit(main())
