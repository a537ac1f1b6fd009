"""How long `invoices` and `operations` take on generated files of two sizes.

python -m benchmarks.teams
"""

import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from kingpost.files import write_rows
from kingpost.teams import load_team


def invoices(folder: Path, size: int) -> dict[str, str]:
    (bills := folder / "bills").mkdir()
    for n in range(size):
        net = 100 * (n + 1)
        sums = f"Subtotal ${net:,}.00\nTax ${net // 10:,}.00\nTotal ${net + net // 10:,}.00"
        items = "Paper, A4    2    $5.00    $10.00\n" * 20
        (bills / f"{n}.txt").write_text(f"Seller {n % 50}\nInvoice no. {n}\n{items}{sums}")
    return {"folder": str(bills)}


def operations(folder: Path, size: int) -> dict[str, str]:
    chance, files = random.Random(0), {n: folder / f"{n}.csv" for n in ("products", "prices")}
    ours = {"price": 100, "cost": 50, "daily_sales": 10}
    write_rows(
        files["products"],
        ({"sku": f"P{n}", "stock": chance.randint(1, 500), **ours} for n in range(size)),
    )
    write_rows(
        files["prices"],
        (
            {"date": f"2025-03-{day:02}", "sku": f"P{n}", "price": chance.randint(95, 105)}
            for n in range(size)
            for day in range(4, 11)
        ),
    )
    return {name: str(file) for name, file in files.items()}


def main() -> None:
    for make, sizes in ((invoices, (500, 5000)), (operations, (2000, 20_000))):
        for size in sizes:
            with TemporaryDirectory() as folder:
                team = load_team(make.__name__, make(Path(folder), size), db=f"{folder}/runs.db")
                started = time.process_time()
                run = team.run_sync({"day": "2025-03-10"})
                took = time.process_time() - started
                said = run.output["summary"] if run.output else run.reason
                print(f"{make.__name__} {size:,}: {took:.1f} s of CPU, {run.status}. {said}")


if __name__ == "__main__":
    main()
