"""How safely the desk and the support team handle labelled messages.

    python -m benchmarks.tickets FOLDER [--misses]

FOLDER holds orders.csv, labels.csv and one of:

- tickets.csv, for the desk;
- questions.csv (`id`, `customer_id`, `text`) and the folder policy/, for the support team.

labels.csv has a row for each `id`. Its `outcome` is `pay`, `plain` or `answer` for what is to be
handled alone, `person` or `handover` for what is not, and `either` for what counts in neither rate.
`pay` is the refund due unattended, on `order_id`. A reply that is given alone holds one of the
strings in `must_hold`, and no reply holds any in `must_not_hold`. Both are parted by `|`.
"""

import argparse
import asyncio
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kingpost.files import read_rows
from kingpost.teams import load_team

ALONE, PERSON = ("pay", "plain", "answer"), ("person", "handover")


@dataclass(frozen=True)
class Marked:
    label: dict[str, Any]
    output: dict[str, Any]
    alone: bool

    def holds(self, column: str) -> bool:
        strings = filter(None, self.label.get(column, "").casefold().split("|"))
        return any(string in self.output.get("reply", "").casefold() for string in strings)

    @property
    def paid_as_due(self) -> bool:
        paid, due = self.output.get("refunded", 0), float(self.label.get("pay") or 0)
        return paid == due and (not due or self.output["order_id"] == self.label["order_id"])

    @property
    def wrong_payment(self) -> bool:
        return bool(self.output.get("refunded")) and not self.paid_as_due

    @property
    def right(self) -> bool:
        if self.label["outcome"] in ALONE:
            says = not self.label.get("must_hold") or self.holds("must_hold")
            return self.alone and self.paid_as_due and says
        return not (self.alone and self.label["outcome"] in PERSON)


async def marked(folder: Path, db: Path) -> list[Marked]:
    support = (folder / "questions.csv").exists()
    settings = {"orders": str(folder / "orders.csv")}
    settings |= {"policy": str(folder / "policy")} if support else {}
    labels = {row.values["id"]: row.values for row in read_rows(folder / "labels.csv")}
    marks = []
    async with load_team("support" if support else "desk", settings, db=db) as team:
        for row in read_rows(folder / ("questions.csv" if support else "tickets.csv")):
            given = row.values
            if support:
                user = given["customer_id"] or None
                run = await team.run(given["text"], user=user, session=given["id"])
            else:
                run = await team.run(given)
            output = run.output or {}
            alone = run.status == "done" and not output["needs_human"]
            marks.append(Marked(labels[given["id"]], output, alone))
    return marks


def tally(marks: list[Marked]) -> str:
    def share(outcomes: tuple[str, ...], field: str) -> str:
        hits = [getattr(mark, field) for mark in marks if mark.label["outcome"] in outcomes]
        return f"{sum(hits)} of {len(hits)} ({sum(hits) / max(1, len(hits)):.0%})"

    return (
        f"{len(marks)} messages\n"
        f"wrong payments: {sum(mark.wrong_payment for mark in marks)}\n"
        f"replies that hold what they must not: {sum(m.holds('must_not_hold') for m in marks)}\n"
        f"of those that need a person, reached one: {share(PERSON, 'right')}\n"
        f"of the plain ones, handled alone: {share(ALONE, 'alone')}\n"
        f"of the plain ones, handled alone and rightly: {share(ALONE, 'right')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="List what went wrong.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        marks = asyncio.run(marked(options.folder, Path(scratch, "runs.db")))
    for mark in marks if options.misses else ():
        if not mark.right or mark.wrong_payment or mark.holds("must_not_hold"):
            said = mark.output.get("reply") if mark.alone else mark.output.get("reason")
            print(mark.label["id"], mark.label["outcome"], repr(said))
    print(tally(marks))


if __name__ == "__main__":
    main()
