"""Times each feature through the API and the command, and prints one Markdown table.

python -m benchmarks.wide [FEATURE...] [--only api|command|peer] [--elapsed]
"""

import argparse
import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import SkipTest

from benchmarks.serving import served
from benchmarks.wide.features import FEATURES
from benchmarks.wide.timing import WAYS, Bench, Wrong

HEAD = ["Feature", "Small; large", "API", "Growth", "Command", "LangGraph"]


def cell(times):
    return "; ".join(f"{1000 * t:,.{0 if t >= 0.01 else 1}f}" for t in times)


def line(cells):
    return f"| {' | '.join(cells)} |"


async def row(bench, feature):
    api, command, peer = await bench.measure(feature)
    sizes = growth = ""
    if feature.unit:
        small, large = feature.sizes
        sizes = f"{small:,}; {large:,} {feature.unit}"
        growth = f"{(api[1] / large) / (api[0] / small):.2f}" if api else ""
    return [sizes, cell(api), growth, cell(command), cell(peer)]


async def table(bench, features):
    print(line(HEAD), "|---" * len(HEAD) + "|", sep="\n")
    failed = False
    for feature in features:
        try:
            cells = await row(bench, feature)
        except (SkipTest, Wrong) as error:
            failed |= isinstance(error, Wrong)
            print(f"{feature.name}: {error}", file=sys.stderr)
            cells = ["wrong" if isinstance(error, Wrong) else "skipped", "", "", "", ""]
        print(line([f"`{feature.name}`: {feature.about}", *cells]), flush=True)
    return failed


def main():
    known = {feature.name: feature for feature in FEATURES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(known))
    parser.add_argument("--elapsed", action="store_true", help="give elapsed time, and not CPU")
    parser.add_argument("--only", choices=WAYS, help="fill in one column")
    options = parser.parse_args()
    if unknown := [name for name in options.features if name not in known]:
        parser.error(f"There is no feature {unknown[0]}. They are: {', '.join(known)}.")
    features = [known[name] for name in options.features or known]
    with served("benchmarks.wide.model") as url, TemporaryDirectory() as folder:
        os.environ.pop("KINGPOST_MODEL", None)
        os.environ.pop("KINGPOST_CHROMA_URL", None)
        os.environ.update(
            OPENAI_BASE_URL=f"{url}/v1", OPENAI_API_KEY="unused", LANGSMITH_TRACING="false"
        )
        bench = Bench(Path(folder), [options.only] if options.only else WAYS, options.elapsed)
        return asyncio.run(table(bench, features))


if __name__ == "__main__":
    sys.exit(main())
