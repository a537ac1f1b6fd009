"""A grid of cells, from CSV or a sheet, and where its header is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from kingpost.core.errors import KingpostError
from kingpost.files.columns import Columns

HEAD_ROWS = 50

_NUMBER = re.compile(r"[-+¥$€£]?\d[\d.,:/ -]*%?")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|(合计|总计|小计)[:：]?", re.IGNORECASE)
_UNIT = re.compile(r"[(\[（][^\d]{1,12}[)\]）]|[%¥$€£元]|USD|EUR|GBP|CNY|RMB|k?g|[ckm]?m")


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a file. With a `problem`, its values are whatever could be made out."""

    values: dict[str, Any] = field(default_factory=dict)
    line: int = 0
    problem: str | None = None


class Record(NamedTuple):
    line: int
    cells: list[str]
    problem: str | None = None


class Header(NamedTuple):
    """How well a row serves as the header. The greatest is the best."""

    complete: bool
    known: int
    shapely: bool
    earliness: int


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1]), 0)


def find_header(head: Sequence[Record], columns: Columns) -> Header:
    """Titles and export details stand above a header. It is told by its names, else by shape."""
    widths = Counter(extent(record.cells) for record in head[1:])
    width = max(widths, key=lambda w: (widths[w], w), default=0)
    used = {place for record in head for place, cell in enumerate(record.cells[:width]) if cell}
    found = []
    data_began = False
    for index, (_, cells, _) in enumerate(head):
        numbers = any(_NUMBER.fullmatch(cell) for cell in cells)
        named = {place for place, cell in enumerate(cells) if cell}
        # pandas leaves the head of its index column empty.
        full = used - {0} <= named
        shapely = full and not numbers and not data_began
        complete, known = columns.fit(cells)
        # Below a full row, one cell that happens to read like a column's name is only data.
        if not data_began or known > 1 or (known and complete and columns.required):
            found.append(Header(complete, known, shapely, -index))
        data_began = data_began or full
    return max(found)


def rows_of(records: Iterator[Record], columns: Columns) -> Iterator[Row]:
    """The rows below the header, by name."""
    if not (head := list(islice(records, HEAD_ROWS))):
        raise KingpostError("it is empty. Export it again.")
    at = -find_header(head, columns).earliness
    if head[at].problem:
        raise KingpostError(head[at].problem)
    headers = head[at].cells[: extent(head[at].cells)]
    columns.insist(headers)
    names = columns.names(headers)
    needed = max((names.index(name) + 1 for name in columns.required), default=0)
    records = chain(head[at + 1 :], records)
    record, first = next(records, None), True
    while record:
        following = next(records, None)
        line, cells, problem = record
        if problem is None and cells[: len(headers)] != headers:
            problem = _fault(record, len(headers), needed, first, following is None)
        if problem or cells[: len(headers)] != headers:  # Joined files repeat their header.
            cells = cells + [""] * (len(names) - len(cells))
            values = {n: c for n, c, h in zip(names, cells, headers, strict=False) if h or c}
            yield Row(values, line, problem)
        record, first = following, False


def _fault(record: Record, width: int, needed: int, first: bool, last: bool) -> str | None:
    line, cells, _ = record
    if len(cells) > width and (count := extent(cells)) > width:
        return (
            f"Line {line} has {count} cells and the header has {width}. "
            "Put quotes around text that holds the separator, or name the extra column."
        )
    if len(cells) < needed:
        return (
            f"Line {line} has only {len(cells)} of the header's {width} cells. "
            "Complete it, or put quotes around text that runs over several lines."
        )
    if width > 1 and (first or last):
        filled = [cell for cell in cells if cell]
        if last and _TOTAL.fullmatch(filled[0]) and all(map(_NUMBER.fullmatch, filled[1:])):
            return f'Line {line} ("{filled[0]}") is a row of totals, not a record. Delete it.'
        if first and all(map(_UNIT.fullmatch, filled)):
            return f'Line {line} ("{filled[0]}") is a row of units, not a record. Delete it.'
    return None
