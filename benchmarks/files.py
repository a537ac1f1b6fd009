"""Time and memory for reading and writing rows; or, given its folder, csv-spectrum's cases."""

import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from kingpost.files import read_rows, usual, write_rows


def measure(action: str, path: Path, count: int) -> str:
    started = time.process_time()
    if action == "write":
        text = "Where is my parcel number {}, please? 快递到哪了"
        rows = (
            {"id": f"{n:06}", "text": text.format(n), "o": {"a": n, "b": "x"}} for n in range(count)
        )
        write_rows(path, rows)
    else:
        read = read_rows(path, columns=usual("id", "text"), required=["text"])
        assert sum(not row.problem for row in read) == count
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"{action} {count:,} {path.suffix}: {time.process_time() - started:.1f} s, {peak} MB"


def spectrum(folder: Path) -> None:
    cases = sorted(folder.glob("csvs/*.csv"))
    right = sum(
        [row.values for row in read_rows(case)]
        == json.loads((folder / "json" / f"{case.stem}.json").read_bytes())
        for case in cases
    )
    print(f"{right} of {len(cases)} read exactly")


def main() -> None:
    if len(sys.argv) > 1:
        return spectrum(Path(sys.argv[1]))
    # A process for each measurement, since peak memory never falls.
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in ("rows.csv", "rows.jsonl", "rows.xlsx"):
            for count in (10_000, 100_000):
                for action in ("write", "read"):
                    print(pool.submit(measure, action, Path(folder, name), count).result())


if __name__ == "__main__":
    main()
