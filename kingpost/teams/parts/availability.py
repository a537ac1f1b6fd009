"""Whether a competitor can deliver what it lists. Only what plainly says so counts."""

import re

from kingpost.checks.walking import fold
from kingpost.teams.parts.tables import Column, Table

AVAILABILITY = {
    "availability": Column("available, stock status, 库存状态, 是否有货, 有货"),
    "stock": Column("in stock, 库存"),
    "status": Column("状态"),
}
"""The first of these that a file fills in is used."""
_IN_STOCK = re.compile(
    r"(?:(?:https?://schema\.org/)?in[ _-]?stock|available(?: now)?|active|yes|y|true|"
    r"(?:low|limited) ?(?:stock|availability)|(?:only )?[1-9][\d.,]*\+?(?: left)?(?: in stock)?|"
    r"(?:usually )?(?:ships|dispatched) (?:today|(?:with)?in [\d -]+ (?:hours|days?))|"
    r"auf lager|en stock|有货?|现货|是|在售|正常|库存(?:充足|紧张)|仅?剩余?[1-9]\d*件)"
    r"(?:$|[.!]$|,| [(-] ?\D|\(| \()"
)
_OF_STOCK = re.compile(r"(?i)stock|sold|availab|discontinued|货|售|下架")


def mark_available(table: Table) -> None:
    """Give each row "available". An empty cell says yes, unless other rows say so in words."""
    cells = {name: {row[name] for row in table.rows} - {None} for name in AVAILABILITY}
    name = next((name for name in AVAILABILITY if cells[name]), "status")
    yes = {cell for cell in cells[name] if _IN_STOCK.match(fold(cell))}
    for row in table.rows:
        # A "status" that never speaks of stock is about something else.
        said = row[name] if yes or name != "status" or _OF_STOCK.search(row[name] or "") else None
        row["availability"], row["available"] = said, said in yes if said else not yes
