"""How `kingpost batch` grows with its file, and how fast the listings stay afterwards.

python -m benchmarks.batch_scale [SMALL LARGE]      10,000 and 100,000 rows by default
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

# Every tenth row makes a write, and every hundredth waits for a person.
TEAM = '''
from kingpost import Team, Worker, tool

@tool(risk="write", idempotent=True, approval=lambda number: number % 100 == 0)
async def record(number: int) -> int:
    """Stand for a write to another system."""
    return number

async def work(ctx):
    number = int(ctx.input["id"])
    if number % 10 == 0:
        await ctx.call(record, number=number)
    return {"category": f"kind {number % 7}", "reply": ctx.input["text"][::-1]}

team = Team([Worker("clerk", tools=[record], run=work)])
'''


def measure(folder: Path, words: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command, start-up included."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "kingpost", *words.split()],
        cwd=folder,
        env={**os.environ, "KINGPOST_DB": "runs.db"},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"kingpost {words} exited with {process.returncode}.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - started, megabytes


def batch(folder: Path, rows: int) -> tuple[float, float]:
    folder.mkdir()
    (folder / "team.py").write_text(TEAM)
    with (folder / "rows.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows([n, f"Parcel {n} has not come. " * 8] for n in range(1, rows + 1))
    command = "batch team.py rows.csv --out out.jsonl"
    seconds, megabytes = measure(folder, command)
    with (folder / "out.jsonl").open() as lines:
        done = sum(json.loads(line)["status"] == "done" for line in lines)
    if done != rows - rows // 100:
        raise SystemExit(f"Only {done:,} of {rows:,} rows are done.")
    stored = sum(file.stat().st_size for file in folder.glob("runs.db*")) / 1e6
    again, resumed = measure(folder, command)
    print(
        f"{rows:,} rows: {seconds:.1f} s, {megabytes:.0f} MB of memory, {stored:.0f} MB stored; "
        f"the same command again, {again:.1f} s and {resumed:.0f} MB"
    )
    return seconds, megabytes


def main(small: int = 10_000, large: int = 100_000) -> None:
    with TemporaryDirectory() as temporary:
        first, second = (
            batch(Path(temporary, "small"), small),
            batch(Path(temporary, "large"), large),
        )
        print(
            f"{large / small:g} times the rows: {second[0] / first[0]:.1f} times the time, "
            f"{second[1] / first[1]:.2f} times the memory"
        )
        for words in ("--help", "runs", "runs --status waiting", "approvals"):
            times = [measure(Path(temporary, "large"), words)[0] for _ in range(5)]
            print(f"kingpost {words}, with {large:,} runs: {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
