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
    for k in (1, 14, 15):
        print(f"among {k}: {sum(name in shown[:k] for shown, name in found) / len(found):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--keywords" not in sys.argv)
