"""Excel workbooks: the right sheet, and each cell as the text that a CSV of it would hold."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.files.columns import Columns
from kingpost.files.grid import HEAD_ROWS, Record, Row, extent, find_header, rows_of
from kingpost.files.text import MAX_ROW_CHARS, readable, tidy
from kingpost.files.workbook import Workbook

_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_PADDED = re.compile(r'(?:"([^"]*)"|\\(.))?(0{2,})')


def read_workbook(file: Path, columns: Columns, sheet: str | None) -> Iterator[Row]:
    """Rows of the named sheet, or of the only one that holds the table."""
    with (
        file.open("rb") as stream,
        closing(sqlite3.connect("", check_same_thread=False)) as texts,
        readable("it", "Excel workbook", "Save it again as .xlsx or CSV."),
    ):
        book = Workbook(stream, texts)
        yield from rows_of(_records(book, _choose(book, columns, sheet)), columns)


def _choose(book: Workbook, columns: Columns, wanted: str | None) -> str:
    titles = list(book.visible)
    if wanted is not None:
        for title in titles:
            if title.strip().casefold() == wanted.strip().casefold():
                return title
        raise KingpostError(
            f'it has no sheet "{wanted}", only {", ".join(titles)}.{did_you_mean(wanted, titles)}'
        )
    merits = {}
    for title in titles:
        if head := list(islice(_records(book, title), HEAD_ROWS)):
            header = find_header(head, columns)
            merits[title] = (
                header.complete,
                book.visible[title],
                header.known > 0,
                extent(head[-header.earliness].cells) > 1,
                len(head) > 1 - header.earliness,
            )
    best = [title for title in merits if merits[title] == max(merits.values())]
    if len(best) > 1 and merits[best[0]][0]:
        both = " and ".join(f'"{title}"' for title in best)
        raise KingpostError(f"the sheets {both} could each be the table. Name the sheet to read.")
    return (best or titles)[0]


def _records(book: Workbook, title: str) -> Iterator[Record]:
    width = 0
    for line, row in book.rows(title):
        cells = [_text(cell) for cell in row]
        if not any(cells):
            continue
        # A sheet leaves out the empty cells at the end of a row.
        width = max(width, extent(cells))
        cells += [""] * (width - len(cells))
        if sum(map(len, cells)) > MAX_ROW_CHARS:
            problem = f"Line {line} is longer than {MAX_ROW_CHARS:,} characters. Shorten it."
            yield Record(line, [cell[:200] for cell in cells], problem)
        else:
            yield Record(line, cells)


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return tidy(_ESCAPED.sub(lambda found: chr(int(found[1], 16)), value))
        case bool():
            return str(value).upper()
        case int() | float() if abs(value) < 1e21 and value == int(value):
            if padded := _PADDED.fullmatch(cell.number_format):
                return (padded[1] or padded[2] or "") + str(int(value)).zfill(len(padded[3]))
            return str(int(value))
        case float():
            return f"{value:.15g}"  # Excel's own precision: 0.1 + 0.2 shows as 0.3.
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
        case date() | time():
            return value.isoformat()
    return str(getattr(value, "text", value))
