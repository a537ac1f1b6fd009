"""Excel workbooks: the right sheet, and each cell as the text that a CSV of it would hold."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import date, datetime, time
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.files.columns import Columns
from kingpost.files.grid import HEAD_ROWS, Record, Row, extent, find_header, rows_of
from kingpost.files.text import MAX_ROW_CHARS, tidy

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_ROWS = 1_048_576

_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_PADDED = re.compile(r'(?:"([^"]*)"|\\(.))?(0{2,})')


def read_workbook(file: Path, columns: Columns, sheet: str | None) -> Iterator[Row]:
    """Rows of the named sheet, or of the only one that holds the table."""
    from openpyxl import load_workbook

    with ExitStack() as stack:

        @cache
        def book(computed: bool) -> Any:
            with warnings.catch_warnings(action="ignore"):  # Of styles, which are not read.
                stream = stack.enter_context(file.open("rb"))
                return load_workbook(stream, read_only=True, data_only=computed, keep_links=False)

        try:
            with ZipFile(file) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise KingpostError("it unpacks to more than 1 GB. Save it as CSV.")
            records = _records(book, _choose(book, columns, sheet))
            yield from rows_of(list(islice(records, HEAD_ROWS)), records, columns)
        except KingpostError:
            raise
        except Exception as error:  # A damaged workbook fails with errors of every kind.
            raise KingpostError(
                f"it is not a readable Excel workbook ({error}). Save it again as .xlsx or CSV."
            ) from None


def _choose(book: Callable[[bool], Any], columns: Columns, wanted: str | None) -> str:
    titles: list[str] = [sheet.title for sheet in book(False).worksheets]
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
                book(False)[title].sheet_state == "visible",
                header.known > 0,
                extent(head[-header.earliness].cells) > 1,
                len(head) > 1 - header.earliness,
            )
    best = [title for title in merits if merits[title] == max(merits.values())]
    if len(best) > 1 and merits[best[0]][0]:
        both = " and ".join(f'"{title}"' for title in best)
        raise KingpostError(f"the sheets {both} could each be the table. Name the sheet to read.")
    return (best or titles)[0]


def _cells(book: Any, title: str) -> Iterator[tuple[int, Any]]:
    sheet = book[title]
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    return enumerate(islice(sheet.iter_rows(), MAX_SHEET_ROWS), 1)


def _records(book: Callable[[bool], Any], title: str) -> Iterator[Record]:
    computed = None
    width = 0
    for line, row in _cells(book(False), title):
        if any(cell.data_type == "f" for cell in row):
            # A formula that was never computed stays as typed, rather than vanishing.
            computed = computed or _cells(book(True), title)
            results = next(cells for at, cells in computed if at == line)
            row = [
                typed if result.value is None and result.data_type == "n" else result
                for typed, result in zip(row, results, strict=True)
            ]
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
