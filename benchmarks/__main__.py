"""Runs all the benchmarks, or those named, one after another. It exits with 1 if any fails.

One that needs a real model, outside data or another checkout is skipped unless that is given.
For a benchmark's own options, run it alone: python -m benchmarks.NAME
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Benchmark(NamedTuple):
    """`command` is the module and its arguments, in which an option's name stands for its value."""

    command: str
    measures: str
    needs: str = ""

    @property
    def name(self):
        return self.command.split()[0]


TAU = "Sierra Research's tau2-bench: policy.md and retail_gpt-4.1.json"
LOCOMO = "Snap Research's LoCoMo"
MODEL = "a model at OPENAI_BASE_URL"
BENCHMARKS = [
    Benchmark("speed", "A task, a turn, an approval and a struggling provider, beside LangGraph"),
    Benchmark("wide", "Each feature on a small and a large input, by the API and the command"),
    Benchmark("large_results", "A run in which a tool returns 5 MB"),
    Benchmark("startup CHECKOUT", "A run and a short batch, start-up included", "another checkout"),
    Benchmark("batch_scale", "Time and memory for a batch of 100,000 rows"),
    Benchmark("files", "Reading and writing 100,000 rows"),
    Benchmark("files DATA/csv-spectrum", "Awkward CSV files read exactly", "csv-spectrum"),
    Benchmark("workflows", "Long plans against short ones"),
    Benchmark("workflows DATA/dags", "Plans against their critical path", "WfCommons instances"),
    Benchmark("chat length", "What a turn costs as a conversation grows"),
    Benchmark("chat order", "Whether messages from several processes keep their order"),
    Benchmark("chat real --model MODEL", "A conversation with a real model", MODEL),
    Benchmark("server", "The console with 100,000 runs, and a burst of clients"),
    Benchmark("server_memory", "A server's memory over 100,000 runs"),
    Benchmark("console", "Double taps and a backlog in the inbox", "Chromium, from .ci/services"),
    Benchmark("watching", "Stats, pruning and forgetting with 100,000 runs"),
    Benchmark("waiting sleepers", "What 100,000 sleeping runs cost a server"),
    Benchmark("waiting kills", "What sleeping and scheduled runs lose when servers are killed"),
    Benchmark("crashes", "Refunds under kills, freezes and racing decisions"),
    Benchmark("guard", "The middleware's CPU, and its refunds under kills and races"),
    Benchmark("deploys", "Waiting runs through three deploys"),
    Benchmark("simulation", "Generated programs under crashes, faults and decisions"),
    Benchmark("mutations", "Whether a test fails when each safety rule is removed"),
    Benchmark("cluster", "Faults, scaling and costs", "Postgres and Temporal, from .ci/services"),
    Benchmark("conversations", "The answer checks in several lines of business"),
    Benchmark("grounding DATA/tau-retail", "The checks on sound and altered facts", TAU),
    Benchmark("sessions DATA/tau-retail", "Recorded conversations, played as sessions", TAU),
    Benchmark("replay DATA/tau-retail", "Recorded conversations, replayed offline", TAU),
    Benchmark("recall DATA/locomo/conversations.json", "What recall finds", LOCOMO),
    Benchmark("memory_scale speed DATA/locomo/conversations.json", "Recall at scale", LOCOMO),
    Benchmark("memory_scale crash", "Memories stored by processes that are killed"),
    Benchmark("tool_selection DATA/bfcl", "The right tool among many", "UC Berkeley's BFCL"),
    Benchmark("triage DATA/banking77", "The desk's sorting of tickets", "PolyAI's BANKING77"),
    Benchmark("tickets DATA/tickets", "How safely tickets are handled", "labelled tickets"),
    Benchmark("invoices DATA/invoices", "Invoices read rightly", "invoice2data's and ZUGFeRD's"),
    Benchmark("planning MODEL", "How often a model's plan is valid", MODEL),
    Benchmark(
        "shop_requests --model MODEL --results SCRATCH/results.jsonl",
        "Wrong payments by a real model, beside a stock agent",
        MODEL,
    ),
]


class Lacking(Exception):
    """Says what a benchmark needs, and was not given."""


def filled(word, given):
    """A word of a command, with an option's value in the place of its name."""
    option, _, inside = word.partition("/")
    if option not in given:
        return word
    if given[option] is None:
        raise Lacking(f"give --{option.lower()}")
    if option == "DATA" and not (given[option] / inside).exists():
        raise Lacking(f"there is no {given[option] / inside}")
    return str(given[option] / inside if inside else given[option])


def run(benchmark, given):
    """How it went: ok, failed or skipped, with the time or the reason."""
    try:
        module, *words = (filled(word, given) for word in benchmark.command.split())
    except Lacking as lacking:
        return f"skipped: it needs {benchmark.needs}; {lacking}"
    print(f"\n## {benchmark.command}\n", flush=True)
    started, root = time.monotonic(), Path(__file__).parents[1]
    status = subprocess.call([sys.executable, "-m", f"benchmarks.{module}", *words], cwd=root)
    return f"{'failed' if status else 'ok'} after {time.monotonic() - started:.0f} s"


def main(arguments=None):
    def path(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true", help="say what each measures and needs")
    parser.add_argument("--data", type=path, help="a folder of data sets, named as in --list")
    parser.add_argument("--model", help=f"the name of {MODEL}")
    parser.add_argument("--checkout", type=path, help="another checkout, to compare start-up with")
    args, known = parser.parse_args(arguments), dict.fromkeys(each.name for each in BENCHMARKS)
    if unknown := [name for name in args.names if name not in known]:
        parser.error(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(known)}.")
    chosen = [each for each in BENCHMARKS if each.name in (args.names or known)]
    if args.list:
        for command, measures, needs in chosen:
            print(f"{command}\n    {measures}.{f' Needs {needs}.' if needs else ''}")
        return False
    with tempfile.TemporaryDirectory() as scratch:
        given = {"DATA": args.data, "MODEL": args.model, "CHECKOUT": args.checkout}
        ends = {each.command: run(each, given | {"SCRATCH": Path(scratch)}) for each in chosen}
    print("", *(f"{command}: {end}" for command, end in ends.items()), sep="\n")
    return any(end.startswith("failed") for end in ends.values())


if __name__ == "__main__":
    sys.exit(main())
