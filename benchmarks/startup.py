"""How long two commands take from start to exit, beside another checkout: `kingpost run` of a
model team, against a provider that answers at once, and `kingpost batch desk` of the 20 samples.

    python -m benchmarks.startup OTHER [--rounds 9] [--only run|batch]

The two take turns, each time with a new database. A first round, which is not counted, lets each
compile its bytecode and train its classifiers. The figures are medians. A package that only OTHER
needs, as 0.1.0 does safetensors, can be in a folder on PYTHONPATH.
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
from benchmarks.serving import served

_UNUSUAL = ("PYTHONDONTWRITEBYTECODE", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "KINGPOST_MODEL")
COMMANDS = {
    "run": ["run", "team.py", "Refund order ORD000001."],
    "batch": ["batch", "desk", "{root}/kingpost/teams/desk/tickets.csv", "--out", "results.csv"],
}
TEAM = '''
from kingpost import Model, Team, Worker, tool

@tool(risk="read")
def lookup_order(order_id: str) -> dict:
    """Return an order's status and total."""
    return dict(order_id=order_id, status="delivered", cents=1200)

@tool(risk="write")
def refund(order_id: str, cents: int) -> dict:
    """Return money to the customer."""
    return dict(order_id=order_id, refunded=cents)

clerk = Worker("clerk", "Look the order up, and refund it.", tools=[lookup_order, refund])
team = Team([clerk], model=Model("gpt-4.1-mini", base_url="{url}/v1"))
'''


def timed(root: Path, words: list[str], url: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    env = {k: v for k, v in os.environ.items() if k not in _UNUSUAL}
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), env.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "kingpost", *(word.format(root=root) for word in words)]
    with TemporaryDirectory() as scratch:
        Path(scratch, "team.py").write_text(TEAM.format(url=url))
        started, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(command, cwd=scratch, env=env, capture_output=True, text=True)
        seconds = time.monotonic() - started
    # A desk that cannot load its model does less, and sooner.
    if done.returncode or "model is unavailable" in done.stderr:
        raise SystemExit(f"`kingpost {words[0]}` failed in {root}:\n{done.stderr}")
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compare(name: str, other: Path, count: int, url: str) -> None:
    roots = Path(kingpost.__file__).parents[1], other
    rounds = [[timed(root, COMMANDS[name], url) for root in roots] for _ in range(count + 1)][1:]
    for place, measure in enumerate(("wall", "CPU")):
        ours, theirs = (
            median(times[place] for times in side) for side in zip(*rounds, strict=True)
        )
        print(f"{name}, {measure}: {ours:.2f} s against {theirs:.2f} s ({ours / theirs:.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=lambda path: Path(path).resolve())
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=COMMANDS)
    options = parser.parse_args()
    with served("benchmarks.provider") as url:
        for name in [options.only] if options.only else COMMANDS:
            compare(name, options.other, options.rounds, url)


if __name__ == "__main__":
    main()
