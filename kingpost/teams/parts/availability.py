"""Whether a competitor can deliver what it lists. Only what plainly says so counts."""

import re

from kingpost.teams.parts.tables import Column, Table
from kingpost.teams.parts.words import fold

AVAILABILITY = Column(
    "available, in stock, stock status, stock, status, 库存状态, 是否有货, 有货, 库存, 状态"
)
_IN_STOCK = re.compile(
    r"(?:(?:https?://schema\.org/)?in[ _-]?stock|available(?: now)?|active|yes|y|true|"
    r"(?:low|limited) ?(?:stock|availability)|(?:only )?[1-9][\d.,]*\+?(?: left)?(?: in stock)?|"
    r"(?:usually )?(?:ships|dispatched) (?:today|(?:with)?in [\d -]+ (?:hours|days?))|"
    r"auf lager|en stock|有货?|现货|是|在售|正常|库存(?:充足|紧张)|仅?剩余?[1-9]\d*件)"
    r"(?:$|[.!]$|,| [(-] ?\D|\(| \()"
)


def mark_available(table: Table) -> None:
    """Give each row "available". An empty cell says yes, unless other rows say so in words."""
    cells = {row["availability"] for row in table.rows} - {None}
    yes = {cell for cell in cells if _IN_STOCK.match(fold(cell))}
    for row in table.rows:
        row["available"] = row["availability"] in yes if row["availability"] else not yes
