"""Results written whole or not at all, with text that stays text in a spreadsheet."""

import csv
import io
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps, loads, plain
from kingpost.files.text import Where

Rows = Iterable[Mapping[str, Any]]

MAX_COLUMNS = 16_384
MAX_SHEET_ROWS = 1_048_576
_MAX_CELL_CHARS = 32_767
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f]*[-=+@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"-\d+(\.\d+)?")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_rows(path: Where, rows: Rows) -> int:
    """Write .jsonl, .json, .csv, .tsv or .xlsx, replacing the file at the end. Gives the count."""
    file = check_writable(path)
    counter = count()
    with replacing(file) as out:
        _WRITERS[file.suffix.lower()](out, (row for row, _ in zip(rows, counter, strict=False)))
    return next(counter)


def check_writable(path: Where, suffixes: Sequence[str] = ()) -> Path:
    """Raise now, before the work is done, if this path cannot be written. Without `suffixes`, it
    is for `write_rows`."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in (allowed := suffixes or _WRITERS):
        raise KingpostError(f"{file} must end in one of {', '.join(allowed)}.")
    if file.is_dir():
        raise KingpostError(f"{file} is a folder. Name a file.")
    folder = next(parent for parent in file.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise KingpostError(f"{file} cannot be written, since {folder} is not a writable folder.")
    return file


@contextmanager
def replacing(path: Where) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is complete and on disk."""
    file = Path(path).expanduser().resolve()
    draft = file.with_name(f".{file.name[:50]}.{token_hex(4)}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as out:
                if file.exists():
                    shutil.copymode(file, draft)
                yield out
                out.flush()
                os.fsync(out.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise KingpostError(
            f"{path} cannot be written: {error.strerror or error}. "
            "Close it if it is open in Excel, or choose another place."
        ) from error


def flatten(row: Mapping[str, Any]) -> dict[str, Any]:
    """One level of cells: {"a": {"b": 1}} becomes {"a.b": 1}, and a list becomes JSON text."""
    flat: dict[str, Any] = {}

    def add(prefix: str, values: dict[str, Any]) -> None:
        for key, value in values.items():
            name = prefix + key
            if isinstance(value, dict) and value:
                add(f"{name}.", value)
                continue
            while name in flat:
                name += "_"
            flat[name] = dumps(value) if isinstance(value, list | dict) else value

    add("", plain(dict(row)))
    return flat


def _table(rows: Iterable[dict[str, Any]]) -> Iterator[list[Any]]:
    """The header, then the cells. Rows wait on disk, since the last may bring a new column."""
    filled: dict[str, bool] = {}
    with TemporaryFile() as spool:
        for row in rows:
            for name, value in row.items():
                filled[name] = filled.get(name, False) or value is not None
            if len(filled) > MAX_COLUMNS:
                raise KingpostError(f"The rows have over {MAX_COLUMNS:,} columns. Write .jsonl.")
            spool.write(dumps(row).encode() + b"\n")
        # A row whose "output" is null needs no column beside the others' "output.reply".
        parents = {name[: dot.start()] for name in filled for dot in re.finditer(r"\.", name)}
        names = [name for name in filled if filled[name] or name not in parents]
        if names:
            yield list(names)
        spool.seek(0)
        for row in map(loads, spool):
            yield [row.get(name) for name in names]


def _jsonl(out: BinaryIO, rows: Rows) -> None:
    for row in rows:
        # Python's splitlines and some editors break a line at these.
        line = re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", dumps(dict(row)))
        out.write(line.encode() + b"\n")


def _json(out: BinaryIO, rows: Rows) -> None:
    out.write(b"[")
    for index, row in enumerate(rows):
        out.write((b",\n" if index else b"\n") + dumps(dict(row)).encode())
    out.write(b"\n]\n")


def _inert(value: Any) -> Any:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else value
    risky = _FORMULA.match(value) and not _SIGNED_NUMBER.fullmatch(value)
    return ("'" if risky else "") + _CONTROL.sub("\ufffd", value)


def _separated(out: BinaryIO, rows: Rows, separator: str = ",") -> None:
    # Without the byte-order mark, Excel takes UTF-8 for the local code page.
    text = io.TextIOWrapper(out, encoding="utf-8-sig", newline="")
    # Quoted, text with a semicolon is not split by an Excel that expects semicolons.
    bare = csv.writer(text, delimiter=separator)
    quoted = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    try:
        for cells in _table(map(flatten, rows)):
            splits = any(isinstance(c, str) and (";" in c or "\t" in c) for c in cells)
            (quoted if splits else bare).writerow(map(_inert, cells))
    finally:
        text.detach()


def _fitted(row: Mapping[str, Any]) -> dict[str, Any]:
    """Text too long for a cell goes on in further columns, rather than being cut."""
    cells = {}
    for name, value in flatten(row).items():
        if not isinstance(value, str) or len(value) < _MAX_CELL_CHARS // 7:
            cells[name] = value
            continue
        size = _MAX_CELL_CHARS // 7 if _NOT_XML.search(value) else _MAX_CELL_CHARS
        for part, start in enumerate(range(0, len(value), size), 1):
            cells[f"{name} (part {part})" if start else name] = value[start : start + size]
    return cells


def _xlsx(out: BinaryIO, rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if isinstance(value, int) and abs(value) >= 10**15:  # Excel keeps 15 digits.
            value = str(value)
        if not isinstance(value, str):
            return value
        made = WriteOnlyCell(sheet, _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        made.data_type = "s"
        return made

    for line, cells in enumerate(_table(map(_fitted, rows)), 1):
        if line > MAX_SHEET_ROWS:
            raise KingpostError(f"A sheet holds {MAX_SHEET_ROWS:,} rows. Write .csv or .jsonl.")
        sheet.append([cell(value) for value in cells])
    book.save(out)


_WRITERS: dict[str, Callable[[BinaryIO, Rows], None]] = {
    ".jsonl": _jsonl,
    ".json": _json,
    ".csv": _separated,
    ".tsv": lambda out, rows: _separated(out, rows, "\t"),
    ".xlsx": _xlsx,
}
