"""How well the desk sorts tickets into a user's own categories.

    python -m benchmarks.triage FOLDER [--classifier-only]

FOLDER holds train.csv and test.csv, each with `text` and `category`. The default is the whole
job, cold: `kingpost batch` trains the classifier and makes one durable run for each ticket.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from kingpost.files import read_rows, usual
from kingpost.models.embeddings import cache_dir


def labelled(path: Path) -> list[tuple[str, str]]:
    rows = read_rows(path, columns=usual("text", "category"), required=["text", "category"])
    return [(row.values["text"], row.values["category"]) for row in rows]


def classifier_only(folder: Path) -> list[tuple[str | None, bool]]:
    from kingpost.teams.desk.classifier import learn

    classifier = learn(labelled(folder / "train.csv"))
    print("held back:", classifier.held_back)
    guesses = classifier.classify([text for text, _ in labelled(folder / "test.csv")])
    return [(guess.category, guess.sure) for guess in guesses]


def whole_job(folder: Path, scratch: Path) -> list[tuple[str | None, bool]]:
    command = [Path(sys.executable).with_name("kingpost"), "batch", "desk", folder / "test.csv"]
    options = ["--set", f"examples={folder / 'train.csv'}", "--db", "runs.db", "--out", "r.jsonl"]
    subprocess.run([*command, *options], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    outputs = [row.values["output"] or {} for row in read_rows(scratch / "r.jsonl")]
    return [(output.get("category"), not output.get("needs_human", True)) for output in outputs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--classifier-only", action="store_true")
    options = parser.parse_args()
    folder = options.folder
    with TemporaryDirectory() as scratch:
        # The downloaded models are shared, and the trained classifier is not.
        (models := cache_dir() / "models").mkdir(parents=True, exist_ok=True)
        Path(scratch, "models").symlink_to(models)
        os.environ["KINGPOST_CACHE"] = scratch
        os.environ.pop("KINGPOST_MODEL", None)
        started, before = time.monotonic(), sum(os.times()[:4])
        alone = options.classifier_only
        answers = classifier_only(folder) if alone else whole_job(folder, Path(scratch))
        seconds, cpu = time.monotonic() - started, sum(os.times()[:4]) - before
    truth = [category for _, category in labelled(folder / "test.csv")]
    marks = [(got == want, sure) for (got, sure), want in zip(answers, truth, strict=True)]
    kept = [right for right, sure in marks if sure]
    print(f"{len(marks):,} tickets in {seconds:.0f} s ({cpu:.0f} s of CPU), training included")
    print(f"right: {sum(right for right, _ in marks) / len(marks):.2%}")
    print(f"sent to a person: {1 - len(kept) / len(marks):.2%}")
    print(f"right among the rest: {sum(kept) / max(1, len(kept)):.2%}")


if __name__ == "__main__":
    main()
