"""CPU for a task, a turn and an approval, and work against a struggling provider, beside stock
LangGraph in the same run.

    python -m benchmarks.speed [--only cpu|chat|approval|throttling|faults] [--peers SCRIPT NAME...]

SCRIPT measures further frameworks: it takes NAME PORT TASKS AT_ONCE and prints the same figures.
"""

import argparse
import json
import os
import subprocess
import sys
from statistics import median
from urllib.request import urlopen

from benchmarks.contenders import TURNS
from benchmarks.serving import served

TASKS, CALLS, LATENCY = 300, 3, 0.2


def trial(url, name, at_once, script=None, tasks=TASKS, job=(), **weather):
    def set_weather(weather):
        with urlopen(f"{url}/weather", json.dumps(weather).encode()) as answer:
            return json.load(answer)

    command = (
        [script, name, url.rpartition(":")[2]] if script else ["-m", "benchmarks.contenders", name]
    )
    env = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "unused", "LANGSMITH_TRACING": "false"}
    set_weather(weather)
    printed = subprocess.check_output(
        [sys.executable, *command, str(tasks), str(at_once), *job], env={**os.environ, **env}
    )
    return {"throttled": 0, **json.loads(printed), **set_weather({})}


def cpu(url, peers):
    names = {"kingpost": None, "langgraph": None, **dict.fromkeys(peers[1:], peers and peers[0])}
    rounds = [{n: trial(url, n, 32, script) for n, script in names.items()} for _ in range(5)]
    stock = median(each["langgraph"]["cpu_ms_per_task"] for each in rounds)
    for name in names:
        spent, last = median(each[name]["cpu_ms_per_task"] for each in rounds), rounds[-1][name]
        print(
            f"{name}: {last['right']} right, {spent:.2f} CPU ms a task ({stock / spent:.2f} times "
            f"less than langgraph), {last['served'] / (TASKS + 1):.1f} model calls, "
            f"{last['bytes'] / (TASKS + 1):.0f} request bytes"
        )


def side_by_side(url, job, tasks, at_once, each=1):
    rounds = [
        [trial(url, name, at_once, tasks=tasks, job=[job]) for name in ("kingpost", "langgraph")]
        for _ in range(5)
    ]
    assert all(seen["right"] == tasks for pair in rounds for seen in pair), rounds
    for label, ms in (
        ("CPU", lambda seen: seen["cpu_ms_per_task"]),
        ("elapsed", lambda seen: 1000 / seen["right_per_s"]),
    ):
        ours, stock = (median(map(ms, trials)) / each for trials in zip(*rounds, strict=True))
        print(
            f"{job}, {at_once} at once, {label}: kingpost {ours:.2f} ms, langgraph {stock:.2f} ms "
            f"({stock / ours:.2f} times less)"
        )


def chat(url, peers):
    side_by_side(url, "chat", 2, 1, TURNS)
    side_by_side(url, "chat", 8, 8, TURNS)


def approval(url, peers):
    side_by_side(url, "approval", 100, 1)
    side_by_side(url, "approval", TASKS, 32)


def throttling(url, peers):
    # What the CPU allows is what the same process reaches when the provider answers at once.
    unhindered = median(trial(url, "kingpost", TASKS)["right_per_s"] for _ in range(5))
    halved = {"change_at": TASKS * CALLS // 2, "then": {"capacity": 10}}
    cases = [("20", 20, {}), ("4", 4, {}), ("200", 200, {}), ("20 then 10", 20, halved)]
    for label, capacity, change in cases:
        mean = 2 / (1 / capacity + 1 / 10) if change else capacity
        allowed = min(mean / (CALLS * LATENCY), unhindered)
        for name in ("kingpost", "langgraph"):
            # A trial that the CPU limits is short and noisy, so it is made five times.
            trials = [
                trial(url, name, TASKS, latency=LATENCY, capacity=capacity, **change)
                for _ in range(5 if name == "kingpost" and allowed == unhindered else 1)
            ]
            seen = sorted(trials, key=lambda each: each["right_per_s"])[len(trials) // 2]
            print(
                f"capacity {label}, {name}: {seen['right']} right, {seen['right_per_s']:.1f} a "
                f"second ({seen['right_per_s'] / allowed:.1%} of {allowed:.1f}), "
                f"{seen['throttled'] / seen['requests']:.1%} throttled"
            )


def faults(url, peers):
    outage = {"change_at": TASKS * CALLS // 2, "then": {"errors": 1}, "lasting": 60}
    for label, weather in (("60 s outage", outage), ("20% errors", {"errors": 0.2})):
        for name in ("kingpost", "langgraph"):
            seen = trial(
                url,
                name,
                20 if name == "langgraph" else TASKS,
                latency=LATENCY,
                capacity=20,
                **weather,
            )
            during = f", {seen['after the change']} requests during it" if weather is outage else ""
            print(f"{label}, {name}: {seen['right']} right{during}")


def main():
    parts = {part.__name__: part for part in (cpu, chat, approval, throttling, faults)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--peers", nargs="+", default=[])
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with served("benchmarks.provider") as url:
        for name in [options.only] if options.only else parts:
            parts[name](url, options.peers)


if __name__ == "__main__":
    main()
