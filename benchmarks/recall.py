"""How many of the turns that answer a question are among the ten that `recall` returns.

    python -m benchmarks.recall PATH

PATH is a LoCoMo file (Snap Research, snap-research/LoCoMo, CC-BY-NC-4.0).
"""

import argparse
import asyncio
import json
import re
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from kingpost.memory import Memory
from kingpost.store.database import Database

MISATTRIBUTED = 5
"""The category of questions that name the wrong person on purpose."""


async def score(
    memory: Memory, sample: dict[str, Any], sessions: bool, speakers: bool
) -> list[tuple[int, float]]:
    """Each question's category, and the share of its evidence that was recalled."""
    user, stored = sample["sample_id"], set()
    for session, turns in sample["conversation"].items():
        for turn in turns if re.fullmatch(r"session_\d+", session) else ():
            text = f"{turn['speaker']}: {turn['text']}" if speakers else turn["text"]
            await memory.remember(text, user, session if sessions else None, turn["dia_id"])
            stored.add(turn["dia_id"])
    shares = []
    for question in sample["qa"]:
        if evidence := stored & set(re.findall(r"D\d+:\d+", " ".join(question["evidence"]))):
            found = {m.id for m in await memory.recall(question["question"], user, k=10)}
            shares.append((question["category"], len(evidence & found) / len(evidence)))
    return shares


def report(name: str, shares: list[tuple[int, float]]) -> None:
    fair = [share for category, share in shares if category != MISATTRIBUTED]
    print(
        f"{name:10} {mean(share for _, share in shares):.1%} of {len(shares):5} questions; "
        f"{mean(fair):.1%} of the {len(fair):5} in categories 1 to 4"
    )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--no-sessions", action="store_true", help="store turns with no session")
    parser.add_argument("--no-speakers", action="store_true", help="leave out who spoke")
    args = parser.parse_args()
    everything = []
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder, "memory.db"))
        memory = Memory(database)
        for sample in json.loads(args.path.read_text(encoding="utf-8")):
            shares = await score(memory, sample, not args.no_sessions, not args.no_speakers)
            report(sample["sample_id"], shares)
            everything += shares
        await memory.aclose()
        await database.close()
    report("all", everything)


if __name__ == "__main__":
    asyncio.run(main())
