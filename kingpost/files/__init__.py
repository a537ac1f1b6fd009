"""Files as people save them: tables, documents and settings in, and results out."""

from kingpost.files.cells import day_first_in, decimal_mark_in, parse_amount, parse_date
from kingpost.files.columns import USUAL_NAMES, usual
from kingpost.files.data import read_data
from kingpost.files.grid import Row
from kingpost.files.rows import read_rows
from kingpost.files.text import read_document, read_text
from kingpost.files.writing import check_writable, flatten, replacing, write_rows

__all__ = [
    "USUAL_NAMES",
    "Row",
    "check_writable",
    "day_first_in",
    "decimal_mark_in",
    "flatten",
    "parse_amount",
    "parse_date",
    "read_data",
    "read_document",
    "read_rows",
    "read_text",
    "replacing",
    "usual",
    "write_rows",
]
