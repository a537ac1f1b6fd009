"""CSV and its kin, read so that one broken quote costs one row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from kingpost.core.errors import KingpostError
from kingpost.files.columns import Columns
from kingpost.files.grid import HEAD_ROWS, Record, Row, extent, find_header, rows_of
from kingpost.files.text import MAX_ROW_CHARS, RESAVE, UNREADABLE, lines_of, tidy

_SEPARATORS = ",\t;|，"
_NO_SEPARATOR = "\x1f"
_MAX_LINES_READ_AGAIN = 1_000_000
_FENCE = re.compile(r"```\w*")


def read_delimited(file: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    """Rows of a file of separated values, whichever the separator is."""
    # The csv module's own limit is process-wide, and below ours.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS + 1))
    lines = enumerate(lines_of(file, encoding), 1)
    start = list(islice(lines, 4 * HEAD_ROWS))
    if start and start[0][1].count("\0") > len(start[0][1]) / 4:
        raise KingpostError(f"it is not text. {RESAVE}")
    if start and (told := re.fullmatch(r'"?sep=(.)"?\s*', start[0][1], re.IGNORECASE)):
        separator, start = told[1], start[1:]
    else:
        separator = _separator(start, columns)
    yield from rows_of(_records(chain(start, lines), separator), columns)


def _separator(start: list[tuple[int, str]], columns: Columns) -> str:
    def merit(separator: str) -> tuple[bool, int, bool, int, int]:
        head = list(islice(_records(start, separator), HEAD_ROWS))
        if not head:
            return False, 0, False, 0, 0
        header = find_header(head, columns)
        cells = head[-header.earliness].cells
        alike = sum(len(record.cells) == len(cells) for record in head)
        return header.complete, header.known, extent(cells) > 1, alike, len(cells)

    # In a file of one column, a comma is only punctuation.
    return max((_NO_SEPARATOR, *_SEPARATORS), key=merit)


def _records(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[Record]:
    source = iter(lines)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(source, None):
            size = len(line[1]) + (size if taken else 0)
            taken.append(line)
            if size > MAX_ROW_CHARS:
                raise csv.Error
            yield line[1]

    read_again = 0
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                number = taken[0][0]
                taken.clear()
                if record := _record(number, cells):
                    yield record
            return
        except csv.Error:
            # What the open quote swallowed is read again, as rows of its own.
            (number, text), *swallowed = taken
            read_again += len(swallowed)
            if read_again > _MAX_LINES_READ_AGAIN:
                raise KingpostError(
                    f"too many quotes are left open, as on line {number}. Export it again."
                ) from None
            again.extendleft(reversed(swallowed))
            taken.clear()
            if record := _misquoted(number, text, separator):
                yield record


def _misquoted(line: int, text: str, separator: str) -> Record | None:
    cells = text.split(separator)
    if len(text) > MAX_ROW_CHARS:
        problem = f"Line {line} is longer than {MAX_ROW_CHARS:,} characters. Shorten it."
        return _record(line, [cell[:200] for cell in cells[:200]], problem)
    if all(cell.count('"') % 2 == 0 for cell in cells):  # Typed by hand: "Fast" delivery?
        return _record(line, cells)
    problem = (
        f"Line {line} has a quote that is not closed within {MAX_ROW_CHARS:,} characters. "
        'Close it, and write a quote inside text as "".'
    )
    return _record(line, cells, problem)


def _record(line: int, cells: list[str], problem: str | None = None) -> Record | None:
    cells = [tidy(cell) for cell in cells]
    whole = "".join(cells)
    if not whole or whole == "\x1a" or (len(cells) == 1 and _FENCE.fullmatch(whole)):
        return Record(line, cells, problem) if problem else None
    if not whole.isascii() and UNREADABLE.search(whole):
        cells = [UNREADABLE.sub("\ufffd", cell) for cell in cells]
        problem = f"Line {line} is not in the encoding of the rest of the file. {RESAVE}"
    return Record(line, cells, problem)
