"""The one way in for tables, whatever their format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType

from kingpost.core.errors import KingpostError
from kingpost.files.columns import Columns
from kingpost.files.delimited import read_delimited
from kingpost.files.grid import Row
from kingpost.files.objects import read_objects
from kingpost.files.text import MAX_TABLE_BYTES, Where, existing


def read_rows(
    path: Where,
    *,
    columns: Mapping[str, Sequence[str]] = MappingProxyType({}),
    required: Iterable[str] = (),
    rename: Mapping[str, str] = MappingProxyType({}),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Row]:
    """Stream the rows of a CSV, TSV, xlsx, JSON or JSON Lines file.

    `columns` maps each wanted name to its usual spellings, and `rename` maps a wanted name to its
    header in this file. A bad row has a `problem`; a bad file raises when the first row is read.
    """
    file = existing(path, MAX_TABLE_BYTES)
    wanted = Columns(columns, required, rename)
    with file.open("rb") as raw:
        start = raw.read(8)
    try:
        if start.startswith(b"PK\x03\x04"):
            from kingpost.files.sheets import read_workbook

            yield from read_workbook(file, wanted, sheet)
        elif start.startswith(b"\xd0\xcf\x11\xe0"):
            raise KingpostError("it is an old .xls or has a password. Save it as plain .xlsx.")
        elif start.startswith((b"%PDF-", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"PAR1")):
            raise KingpostError("it is not a table. Give a CSV, xlsx, JSON or JSON Lines file.")
        elif sheet is not None:
            raise KingpostError(f'it is not a workbook, so it has no sheet "{sheet}".')
        elif file.suffix.lower() in (".json", ".jsonl", ".ndjson"):
            yield from read_objects(file, wanted, encoding)
        else:
            yield from read_delimited(file, wanted, encoding)
    except KingpostError as error:
        message = str(error)
        raise KingpostError(
            message if message.startswith(str(file)) else f"{file}: {message}"
        ) from None
