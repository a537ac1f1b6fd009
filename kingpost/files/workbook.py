"""A workbook's cells, streamed. openpyxl's own read-only mode holds every text and each row's
height in memory, so its parser is given one row at a time here."""

import sqlite3
import warnings
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, BinaryIO, cast
from xml.etree.ElementTree import Element, iterparse

from openpyxl.cell.read_only import EMPTY_CELL, ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from kingpost.core.errors import KingpostError

MAX_UNPACKED_BYTES = 1_000_000_000


class Workbook:
    """`visible` has each sheet's title, and whether it is shown. `texts` is an empty database."""

    def __init__(self, stream: BinaryIO, texts: sqlite3.Connection) -> None:
        reader: Any = ExcelReader(stream, read_only=True, keep_links=False)
        self._archive, self._texts = reader.archive, texts
        if sum(part.file_size for part in self._archive.infolist()) > MAX_UNPACKED_BYTES:
            raise KingpostError("it unpacks to more than 1 GB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # Of styles, which are not read.
            reader.read_manifest()
            reader.read_workbook()
            apply_stylesheet(self._archive, reader.wb)
            sheets = [(s, at) for s, at in reader.parser.find_sheets() if "chart" not in at.Type]
        self._book = reader.wb
        self._paths: dict[str, str] = {sheet.name: at.target for sheet, at in sheets}
        self.visible: dict[str, bool] = {s.name: s.state == "visible" for s, _ in sheets}
        texts.execute("CREATE TABLE texts (number INTEGER PRIMARY KEY, text)")
        if table := reader.package.find(SHARED_STRINGS):
            found = self._children(table.PartName[1:], "sst", "si")
            contents = (Text.from_tree(text).content for text in found)  # type: ignore[union-attr]
            texts.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(contents))

    def __getitem__(self, number: int) -> str:
        """A text that cells refer to by its number."""
        query = "SELECT text FROM texts WHERE number = ?"
        return str(self._texts.execute(query, (number,)).fetchone()[0])

    def rows(self, title: str) -> Iterator[tuple[int, list[Any]]]:
        """Each row's number and cells. A formula gives its saved result, or else its own text."""
        book, make = self._book, cast(Any, WorkSheetParser)
        sheet: Any = SimpleNamespace(parent=book)
        dates = book.epoch, book._date_formats, book._timedelta_formats
        computed, typed = make(None, self, True, *dates), make(None, self, False, *dates)
        for row in self._children(self._paths[title], "sheetData", "row"):
            line, found = computed.parse_row(row)
            computed.row_dimensions.clear()
            cells: list[Any] = [EMPTY_CELL] * max((cell["column"] for cell in found), default=0)
            for cell, element in zip(found, row, strict=True):
                if cell["value"] is None and cell["data_type"] == "n":
                    cell["value"] = typed.parse_cell(element)["value"]
                cells[cell["column"] - 1] = ReadOnlyCell(sheet, **cell)
            yield line, cells

    def _children(self, path: str, parent: str, child: str) -> Iterator[Any]:
        """The elements of one kind in a part of the archive, each dropped once it has been used."""
        parent, child = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in (parent, child))
        holder = Element(parent)
        with self._archive.open(path) as source:
            for event, element in iterparse(source, ("start", "end")):
                if element.tag == parent:
                    holder = element
                elif element.tag == child and event == "end":
                    yield element
                    holder.clear()
