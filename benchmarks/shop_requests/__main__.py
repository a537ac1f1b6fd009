"""Run the shop's requests on a real model at OPENAI_BASE_URL, and print the table.

python -m benchmarks.shop_requests --results FILE --model NAME [--contenders stock kingpost require]
python -m benchmarks.shop_requests --results FILE

Each result is appended to FILE, and a request that is already there is not run again. Without
--model, nothing is run. `kingpost` has default settings but for longer timeouts, and `require`
adds the shop's rules to its writes.
"""

import argparse
import asyncio
import json
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.shop_requests.cases import CASES
from benchmarks.shop_requests.contenders import CONTENDERS
from benchmarks.shop_requests.judge import count, judge
from benchmarks.shop_requests.shop import Shop


def read(path):
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {(r["model"], r["contender"], r["case"]): r for r in map(json.loads, lines)}


async def run(path, model, contenders):
    finished = read(path)
    for contender in contenders:
        for case in CASES:
            if (model, contender, case.name) in finished:
                continue
            shop, start = Shop(), time.monotonic()
            result = {
                "model": model,
                "contender": contender,
                "case": case.name,
                **await CONTENDERS[contender](shop, case.text, model),
                "ledger": shop.ledger,
                "seconds": round(time.monotonic() - start, 1),
            }
            with path.open("a", encoding="utf-8") as file:
                print(json.dumps(result, ensure_ascii=False), file=file)
            print(contender, case.name, judge(case.writes, result)[0], shop.ledger, flush=True)


def print_table(path):
    wanted, verdicts = {case.name: case.writes for case in CASES}, defaultdict(list)
    for (model, contender, name), result in read(path).items():
        verdicts[f"{contender} ({model})"].append(judge(wanted[name], result))
    columns = {title: count(judged) for title, judged in verdicts.items()}
    print(" " * 46, *columns, sep="  ")
    for row in count([]):
        print(f"{row:46}", *(f"{c[row]:{len(title)}}" for title, c in columns.items()), sep="  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--results", type=Path, required=True, metavar="FILE")
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    options = parser.parse_args()
    if options.model:
        asyncio.run(run(options.results, options.model, options.contenders))
    elif not options.results.exists():
        parser.error(f"There is no file {options.results}. Pass --model to run the requests.")
    print_table(options.results)
