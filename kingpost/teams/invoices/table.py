"""Read invoices into one table: no duplicates, and each currency on its own."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import islice

from kingpost.core.jsonish import Json
from kingpost.teams.parts.money import exact

COLUMNS = ("file", "number", "date", "seller", "currency", "total", "subtotal", "tax", "note")
ORIGINS = ("seller_guessed", "confirmed_by", "read_from")


def tabulate(readings: list[Json]) -> Json:
    """Each file ends up in "invoices", "duplicates" or "unreadable"."""
    kept: list[Json] = []
    duplicates = []
    by_content: dict[str, Json] = {}
    by_number: dict[str, dict[tuple[float, str], list[Json]]] = defaultdict(dict)
    # Of two copies the one from XML stays, or else the shorter name: "x.pdf", not "x (1).pdf".
    for row in sorted(
        (r for r in readings if "total" in r),
        key=lambda r: (r.get("read_from") != "xml", len(r["file"]), r["file"]),
    ):
        first, how = by_content.get(row["content"]), "content"
        alike = []
        if number := _plain(row["number"]):
            alike = by_number[number].setdefault((row["total"], row["currency"]), [])
        if first is None:
            first, how = next((other for other in alike if _same(row, other)), None), "number"
        by_content.setdefault(row["content"], first or row)
        if first is None:
            alike.append(row)
            kept.append(row)
        else:
            duplicates.append({"file": row["file"], "of": first["file"], "same": how})
    for groups in by_number.values():
        _flag([row for group in groups.values() for row in group])
    kept.sort(key=lambda row: (not row["currency"], row["currency"], -row["total"], row["file"]))
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for row in kept:
        if row["currency"]:
            sums[row["currency"]] += exact(row["total"])
    return {
        "invoices": [{name: row.get(name) for name in COLUMNS + ORIGINS} for row in kept],
        "totals": {currency: float(total) for currency, total in sums.items()},
        "duplicates": duplicates,
        "unreadable": [
            {"file": r["file"], "reason": r["reason"]} for r in readings if "total" not in r
        ],
    }


def _plain(text: str | None) -> str:
    return re.sub(r"\W+", "", text or "").casefold()


def _same_seller(one: Json, other: Json) -> bool:
    first, second = _plain(one["seller"]), _plain(other["seller"])
    return first.startswith(second) or second.startswith(first)


def _same(one: Json, other: Json) -> bool:
    """Two sellers may use one number, and a seller may start its numbers again each year."""
    if one.get("self_billed") != other.get("self_billed"):  # The buyer numbers those.
        return False
    guessed = one.get("seller_guessed") or other.get("seller_guessed")
    if guessed and one["date"] and one["date"] == other["date"]:
        return True
    return _same_seller(one, other) and len({one["date"], other["date"]} - {None}) < 2


def _flag(sharing: list[Json]) -> None:
    """One seller's invoices of one number that differ are all kept, for a person to judge."""
    for row in sharing:
        others = (o for o in sharing if o is not row and bool(o["seller"]) == bool(row["seller"]))
        if other := next((o for o in islice(others, 100) if _same_seller(row, o)), None):
            clash = f"{other['file']} has the same number, with another total or date."
            row["note"] = f"{row['note']} {clash}".strip()


def summary(table: Json, chinese: bool) -> str:
    counts = [len(table[key]) for key in ("invoices", "duplicates", "unreadable")]
    noted = sum(bool(row["note"]) for row in table["invoices"])
    totals = ", ".join(f"{total:,.2f} {code}" for code, total in table["totals"].items()) or "0"
    words = (
        "发票 {} 张，重复 {} 份，无法读取 {} 份，需要核对 {} 张。合计：{}。"
        if chinese
        else "Invoices: {}. Duplicates: {}. Unreadable: {}. With a note to check: {}. Totals: {}."
    )
    return words.format(*counts, noted, totals)
