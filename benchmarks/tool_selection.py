"""How often the right tool is among those shown, with all BFCL tools pooled.

python -m benchmarks.tool_selection PATH [--keywords]
"""

import json
import sys
from pathlib import Path

from kingpost.tools.selection import ToolIndex


def rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line]


def main(folder: Path, embeddings: bool) -> None:
    tools, cases = {}, []
    for file in sorted(folder.glob("*.json")):
        right = {
            r["id"]: r["ground_truth"][0] for r in rows(folder / "possible_answer" / file.name)
        }
        for row in rows(file):
            for function in row["function"]:
                tools.setdefault(function["name"], function)
            query = " ".join(m["content"] for m in row["question"][0] if m["role"] == "user")
            cases.append((query, next(iter(right[row["id"]]))))
    index = ToolIndex(list(tools.values()), embeddings=embeddings)
    found = [(index.search(query, 15), name) for query, name in cases]
    print(f"{len(tools)} tools, {len(cases)} questions")
    halves = {"all": found, "tuning half": found[0::2], "held-out half": found[1::2]}
    for title, part in halves.items():
        shares = {
            k: sum(name in shown[:k] for shown, name in part) / len(part) for k in (1, 14, 15)
        }
        print(f"{title}:", ", ".join(f"{share:.1%} among {k}" for k, share in shares.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--keywords" not in sys.argv)
