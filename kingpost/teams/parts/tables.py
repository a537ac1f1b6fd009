"""A user's table as typed rows. A row that cannot be used is listed, with its line and why."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from kingpost.core.errors import KingpostError
from kingpost.core.validation import is_number
from kingpost.files import day_first_in, decimal_mark_in, parse_amount, parse_date, read_rows
from kingpost.teams.parts.errors import tool_errors
from kingpost.teams.parts.money import currency_of

MAX_ROWS = 1_000_000
ORDER_HINT = "The setting dates=day-first or dates=month-first settles it."


@dataclass(frozen=True, slots=True)
class Column:
    """`names` are its usual headers, parted by commas. A "price" is a number above 0."""

    names: str
    kind: Literal["text", "number", "price", "date"] = "text"
    required: bool = False
    """The file must have the column, and each row a value in it."""
    whole: bool = False
    """If the file has the column, each row must have a value in it."""
    day_first: bool | None = None
    dispensable: bool = False
    """A bad value is listed and read as empty, and the row is still used."""


def dated(columns: Mapping[str, Column], day_first: bool | None) -> dict[str, Column]:
    """The same columns, told how to read a date such as 01/02/2025."""
    return {key: replace(column, day_first=day_first) for key, column in columns.items()}


@dataclass(slots=True)
class Table:
    """Each row has every column, None where it is empty, and its "line"."""

    name: str
    rows: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    faulty: list[dict[str, str]] = field(default_factory=list)
    """The cells of the rows that hold a bad value."""

    def refuse(self, line: int, why: str) -> None:
        self.problems.append(f"{self.name}, line {line}: {why}")


DATE = "day, as of, collected, collected at, scraped at, timestamp, 日期, 采集日期, 采集时间, 时间"
CURRENCY = Column("currency code, 币种, 货币")


@tool_errors()
def read_table(path: Path, columns: Mapping[str, Column], name: str = "") -> Table:
    """Read any table format. `name` is what the problems call it, by default the file's name."""
    table = Table(name or path.name)
    spellings = {key: column.names.split(", ") for key, column in columns.items()}
    required = [key for key, column in columns.items() if column.required]
    rows = []
    for row in read_rows(path, columns=spellings, required=required):
        if row.problem:
            table.problems.append(f"{table.name}: {row.problem}")
        else:
            rows.append((row.line, {k: _cell(v) for k, v in row.values.items() if k in columns}))
        if len(rows) + len(table.problems) > MAX_ROWS:
            raise KingpostError(f"{table.name} has over {MAX_ROWS:,} rows. Export a shorter span.")
    present = {key for _, cells in rows for key, cell in cells.items() if cell != ""}
    needed = {*required, *(key for key in present if columns[key].whole)}
    parsers = _parsers(columns, [cells for _, cells in rows])
    prices = [key for key, column in columns.items() if column.kind == "price"]
    for line, cells in rows:
        typed: dict[str, Any] = {"line": line}
        for key, column in columns.items():
            try:
                if (cell := cells.get(key, "")) == "" and key in needed:
                    raise KingpostError("it is empty.")
                typed[key] = None if cell == "" else parsers[key](cell)
            except KingpostError as error:
                hint = f" {ORDER_HINT}" if column.kind == "date" and "could" in str(error) else ""
                table.refuse(line, f"{key}: {error}{hint}")
                if not column.dispensable:
                    break
                typed[key] = None
        if columns.keys() - typed.keys():
            table.faulty.append({key: str(cell) for key, cell in cells.items()})
            continue
        if "currency" in columns:
            shown = currency_of(typed["currency"]) or (typed["currency"] or "").upper()
            typed["currency"] = shown or currency_of(*(cells.get(key) for key in prices))
        table.rows.append(typed)
    if table.problems and not table.rows:
        raise KingpostError(f"No row can be used. {table.problems[0]}")
    return table


def _cell(cell: Any) -> str | float:
    if is_number(cell):
        return cell
    return "" if cell is None else " ".join(str(cell).split())


def _parsers(
    columns: Mapping[str, Column], rows: Sequence[Mapping[str, Any]]
) -> dict[str, Callable[[Any], Any]]:
    def cells(*kinds: str) -> Iterable[Any]:
        keys = [key for key, column in columns.items() if column.kind in kinds]
        return (row.get(key) for row in rows for key in keys)

    told = next((c.day_first for c in columns.values() if c.day_first is not None), None)
    number, day = number_reader(cells("number", "price")), date_reader(cells("date"), told)

    def price(cell: Any) -> float:
        if number(cell) <= 0:
            raise KingpostError(f"{cell} is not above 0.")
        return number(cell)

    kinds: dict[str, Any] = {"text": str, "number": number, "price": price, "date": day}
    return {key: kinds[column.kind] for key, column in columns.items()}


def number_reader(cells: Iterable[Any]) -> Callable[[Any], float]:
    """Reads any of a file's numbers, with the decimal mark that they show between them."""
    mark = decimal_mark_in(set(filter(None, cells)))

    @cache
    def number(cell: Any) -> float:
        if abs(value := parse_amount(cell, decimal_mark=mark)) >= 10**13:
            raise KingpostError(f"{cell} is too large to be right.")
        return float(value)

    return number


def date_reader(cells: Iterable[Any], day_first: bool | None = None) -> Callable[[Any], str]:
    """Reads any of a file's dates, in the order given or else the one that they show."""
    if day_first is None:
        day_first = day_first_in(set(filter(None, cells)))
    return cache(lambda cell: parse_date(cell, day_first=day_first).isoformat())
