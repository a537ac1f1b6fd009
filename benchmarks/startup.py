"""How long a warm `kingpost batch desk` of the 20 sample tickets takes, beside another checkout.

    python -m benchmarks.startup OTHER [--rounds 9]

The two take turns, each time with a new database. A first round, which is not counted, lets each
compile its bytecode and train its classifiers. The figures are medians.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import kingpost

_UNUSUAL = ("PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "KINGPOST_MODEL")


def timed(root: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    env = {k: v for k, v in os.environ.items() if k not in _UNUSUAL} | {"PYTHONPATH": str(root)}
    tickets = root / "kingpost/teams/desk/tickets.csv"
    command = [sys.executable, "-m", "kingpost", "batch", "desk", tickets, "--out", "results.csv"]
    with TemporaryDirectory() as scratch:
        started, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(command, cwd=scratch, env=env, capture_output=True, text=True)
        seconds = time.monotonic() - started
    if done.returncode:
        raise SystemExit(f"The batch failed in {root}:\n{done.stderr}")
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=lambda path: Path(path).resolve())
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    roots = Path(kingpost.__file__).parents[1], options.other
    rounds = [list(map(timed, roots)) for _ in range(options.rounds + 1)][1:]
    for place, measure in enumerate(("wall", "CPU")):
        ours, theirs = (
            median(times[place] for times in side) for side in zip(*rounds, strict=True)
        )
        print(f"{measure}: {ours:.2f} s against {theirs:.2f} s ({ours / theirs:.0%})")


if __name__ == "__main__":
    main()
