"""How many public invoices `invoices` reads rightly, with no model.

python -m benchmarks.invoices FOLDER

FOLDER/embedded holds e-invoice PDFs, whose XML gives the right fields. FOLDER/plain holds other
invoices, each beside a JSON file with its "amount", "invoice_number", "date" and "currency".
"""

import json
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pypdf import PdfReader, PdfWriter

from kingpost.teams import load_team

Fields = dict[str, Any]


def stated_in_xml(pdf: Path) -> Fields:
    """The right fields, found without the team's reader."""
    files = PdfReader(pdf).attachment_list
    xml = next(f.content for f in files if f.name.endswith(".xml")).decode()

    def first(pattern: str) -> str:
        return re.findall(pattern, re.sub("<!--.*?-->", "", xml, flags=re.S), re.S)[0]

    total, day = float(first(r"GrandTotalAmount[^>]*>([^<]+)")), first(r"IssueDateTime>.*?(\d{8})")
    return {
        "total": -abs(total) if first(r"ExchangedDocument>.*?TypeCode>(\d+)") == "381" else total,
        "number": first(r"ExchangedDocument>\s*<\w+:ID>([^<]+)"),
        "date": f"{day[:4]}-{day[4:6]}-{day[6:]}",
        "currency": first(r"InvoiceCurrencyCode>(\w+)"),
    }


def stated_beside(file: Path) -> Fields:
    given = json.loads(file.with_suffix(".json").read_text("utf-8"))[0]
    names = {"amount": "total", "invoice_number": "number", "date": "date", "currency": "currency"}
    return {ours: given[theirs] for theirs, ours in names.items() if theirs in given}


def without_xml(source: Path, target: Path) -> None:
    writer = PdfWriter()
    for page in PdfReader(source).pages:
        writer.add_page(page, excluded_keys=["/Annots", "/AF"])
    writer.write(target)


def score(name: str, right: dict[Path, Fields], copy: Any = shutil.copy) -> None:
    with TemporaryDirectory() as folder:
        (bills := Path(folder, "bills")).mkdir()
        for file in right:
            copy(file, bills / file.name)
        output = (
            load_team("invoices", {"folder": str(bills)}, db=f"{folder}/runs.db")
            .run_sync("go")
            .output
        )
    rows = {row["file"]: row for row in [*output["invoices"], *output["unreadable"]]}
    totals = whole = silent = confirmed = 0
    for file, fields in right.items():
        row = rows.get(file.name, {"reason": "Taken for a duplicate."})
        wrong = [key for key, value in fields.items() if row.get(key) != value]
        totals, whole = totals + ("total" not in wrong), whole + (not wrong)
        confirmed += bool(row.get("confirmed_by"))
        silent += "total" in row and "total" in wrong and not row["note"]
        if wrong:
            print(f"  {file.name}: {', '.join(wrong)}. {row.get('reason') or row['note']}")
    print(
        f"{name}: of {len(right)}, {totals} have the right total, {whole} every field right, "
        f"{confirmed} a confirmed total, and {silent} a wrong total with no note."
    )


def main(folder: Path) -> None:
    embedded = {file: stated_in_xml(file) for file in sorted(folder.glob("embedded/*.pdf"))}
    score("With XML", embedded)
    score("With the XML taken out", embedded, without_xml)
    for name, suffixes in (("Plain", (".pdf", ".txt")), ("Pictures", (".png",))):
        files = [file for file in sorted(folder.glob("plain/*")) if file.suffix in suffixes]
        score(name, {file: stated_beside(file) for file in files})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
