"""Recall in a large store against a bare Chroma query, and storing from processes that die.

    python -m benchmarks.memory_scale speed PATH [--size 100000] [--keep FOLDER]
    python -m benchmarks.memory_scale crash [--each 1500]

PATH is a LoCoMo file, whose sentences are shuffled into memories and whose questions are asked.
Stored vectors are sums of random word vectors of the real width, since embedding 100,000 texts
takes minutes. Both sides embed each query with the real default model.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median, quantiles
from zlib import crc32

import numpy as np
from langchain_core.embeddings import Embeddings

from kingpost.memory import Memory
from kingpost.models.embeddings import WIDTH, LocalEmbeddings, Vectors, normalised
from kingpost.store.database import Database
from kingpost.store.tables.base import batches

COLOURS = ["red", "green", "blue", "black", "white", "yellow"]
THINGS = ["kettle", "lamp", "jacket", "bicycle", "tent", "keyboard", "chair"]


@cache
def word_vector(word: str) -> Vectors:
    return np.random.default_rng(crc32(word.encode())).standard_normal(WIDTH, np.float32)


class CheapToFill(Embeddings):
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        sums = [np.sum([word_vector(word) for word in text.split()], axis=0) for text in texts]
        return [row.tolist() for row in normalised(sums)]

    def embed_query(self, text: str) -> list[float]:
        return LocalEmbeddings().embed_query(text)


def note(writer: str, number: int) -> str:
    thing = f"{COLOURS[number % 6]} {THINGS[number % 7]}"
    return f"The customer returned a {thing} from order {writer}{number:06} for a refund."


def corpus(path: Path, size: int) -> tuple[list[str], dict[str, list[str]]]:
    """Half chat, and half notes from one template, whose words are the worst case for keywords."""
    samples, shuffle = json.loads(path.read_text(encoding="utf-8")), random.Random(0)
    talks = [t for s in samples for t in s["conversation"].values() if isinstance(t, list)]
    sentences = [s for t in talks for turn in t for s in re.split(r"(?<=[.!?]) ", turn["text"])]
    texts = [" ".join(shuffle.sample(sentences, 3)) for _ in range(size // 2)]
    texts += [note("A", number) for number in range(size - len(texts))]
    return texts, {
        "questions": shuffle.sample([q["question"] for s in samples for q in s["qa"]], 300),
        "common words": [
            f"Which customer returned a {colour} {thing} order for a refund?"
            for colour in COLOURS
            for thing in THINGS
        ],
        "order ids": [f"Refund for order A{shuffle.randrange(size // 2):06}" for _ in range(100)],
    }


async def speed(path: Path, size: int, folder: Path) -> None:
    import chromadb

    texts, queries = corpus(path, size)
    embeddings, database = CheapToFill(), Database(folder / "memory.db")
    memory = Memory(database, embeddings=embeddings)
    client = chromadb.PersistentClient(
        folder / "bare", chromadb.config.Settings(anonymized_telemetry=False)
    )
    bare = client.get_or_create_collection(
        "bare", configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
    )
    if not bare.count():
        for numbers in batches(range(size), 5000):
            some = [texts[number] for number in numbers]
            vectors = np.array(embeddings.embed_documents(some), np.float32)
            bare.add([str(number) for number in numbers], vectors, documents=some)
        start = time.perf_counter()
        items = ({"text": text, "session": f"s{i // 20}"} for i, text in enumerate(texts))
        await memory.remember_many(items, user="u")
        stored = time.perf_counter()
        await memory.index("u")
        print(f"stored in {stored - start:.1f} s, indexed in {time.perf_counter() - stored:.1f} s")
        await memory.aclose()
    start = time.perf_counter()
    await memory.recall("first", "u")
    print(f"first recall after opening: {time.perf_counter() - start:.1f} s")

    for name, asked in queries.items():
        ours, theirs = [], []
        for query in asked:
            start = time.perf_counter()
            bare.query(np.array([embeddings.embed_query(query)], np.float32), n_results=10)
            middle = time.perf_counter()
            await memory.recall(query, "u", k=10)
            ours.append((time.perf_counter() - middle) * 1000)
            theirs.append((middle - start) * 1000)
        print(
            f"{name:13} recall {median(ours):.1f} ms (p95 {quantiles(ours, n=20)[-1]:.1f}), "
            f"bare {median(theirs):.1f} ms (p95 {quantiles(theirs, n=20)[-1]:.1f}): "
            f"{median(ours) / median(theirs):.2f} times"
        )
    await memory.aclose()


async def write(db: Path, writer: str, start: int, stop: int) -> None:
    """Store notes, print each id once it is acknowledged, and recall now and then to index."""
    memory = Memory(Database(db))
    for number in range(start, stop):
        print(
            await memory.remember(note(writer, number), "u", id=f"{writer}{number:06}"), flush=True
        )
        if number % 50 == 0:
            await memory.recall("a returned lamp", "u")


async def crash(each: int, folder: Path) -> None:
    db = folder / "memory.db"

    def writer(name: str, start: int) -> subprocess.Popen[str]:
        module = ["-m", "benchmarks.memory_scale", "write", str(db), name, str(start), str(each)]
        return subprocess.Popen([sys.executable, *module], stdout=subprocess.PIPE, text=True)

    steady, doomed = writer("A", 0), writer("B", 0)
    assert doomed.stdout
    acknowledged = [doomed.stdout.readline().strip() for _ in range(each // 2 + 1)]
    time.sleep(0.05)  # It has just begun a recall, so it dies while it indexes.
    doomed.kill()
    acknowledged += doomed.stdout.read().split()
    doomed.wait()
    restarted = writer("B", len(acknowledged))
    acknowledged += steady.communicate()[0].split() + restarted.communicate()[0].split()

    memory = Memory(Database(db))
    listed = {record.id for record in await memory.list("u", limit=3 * each)}
    found = sum([(await memory.recall(f"order {id}", "u"))[0].id == id for id in acknowledged])
    await memory.aclose()
    print(
        f"{len(acknowledged)} acknowledged, {len(listed & set(acknowledged))} listed, "
        f"{found} recalled first by their order number"
    )
    sys.exit(found != 2 * each)


def main() -> None:
    if sys.argv[1:2] == ["write"]:
        db, writer, start, stop = sys.argv[2:]
        return asyncio.run(write(Path(db), writer, int(start), int(stop)))
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    timing = commands.add_parser("speed")
    timing.add_argument("path", type=Path)
    timing.add_argument("--size", type=int, default=100_000)
    timing.add_argument("--keep", type=Path, help="fill this folder once, and use it again")
    commands.add_parser("crash").add_argument("--each", type=int, default=1500)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.command == "speed":
            asyncio.run(speed(args.path, args.size, args.keep or Path(folder)))
        else:
            asyncio.run(crash(args.each, Path(folder)))


if __name__ == "__main__":
    main()
