"""A file's rows, each with the key that names its run. They wait on disk, so memory stays flat."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import as_text, digest, dumps, loads
from kingpost.core.task import Task
from kingpost.files import Row
from kingpost.files.columns import only_id_like

_DECIMAL = re.compile(r"-?\d+\.\d+")
_SPACING = re.compile(r"[\s_-]+")
_TABLES = """
CREATE TABLE rows (number INTEGER PRIMARY KEY, id, key, input, problem, repeats, row);
CREATE TABLE copies (content PRIMARY KEY, count) WITHOUT ROWID;
CREATE TABLE seen (exact PRIMARY KEY, key) WITHOUT ROWID;
"""
_ANOTHER = (
    "INSERT INTO copies VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A row. It has a `key` or a `problem`, and `repeats` if it is an earlier row, id and all."""

    id: Any
    key: str
    input: Any
    problem: str
    repeats: bool
    row: str | None
    """Stays the same when its other cells change."""


class Intake:
    """Reads the whole file first, so that one that cannot be read starts no work."""

    def __init__(self, team: str, rows: Iterable[Row]) -> None:
        self._team, self._db = team, sqlite3.connect("")
        self._db.executescript(_TABLES)
        self.count, self._has_ids, whole = 0, False, sha256()
        for row in rows:
            self.count += 1
            admitted = self._admit(row)
            self._db.execute("INSERT INTO rows VALUES (NULL, ?, ?, ?, ?, ?, ?)", admitted)
            whole.update(admitted[1].encode())
        self.digest = whole.hexdigest()

    def chunks(self, size: int) -> Iterator[list[Entry]]:
        """The rows in order. In a file with no ids, a row's id is its number."""
        rows = self._db.execute("SELECT * FROM rows ORDER BY number")
        while chunk := rows.fetchmany(size):
            yield [
                Entry(
                    loads(id) if self._has_ids else str(n), key, loads(input), why, bool(again), row
                )
                for n, id, key, input, why, again, row in chunk
            ]

    def close(self) -> None:
        self._db.close()

    def _admit(self, row: Row) -> tuple[str, str, str, str, bool, str | None]:
        # A guessed id only labels the result. It may not be unique, so it never merges two rows.
        own = row.values.get("id" if "id" in row.values else only_id_like(tuple(row.values)) or "")
        id = dumps(_storable(own) if isinstance(own, str) else own)
        self._has_ids |= own not in (None, "")
        try:
            if row.problem:
                raise KingpostError(row.problem)
            input = Task(row.values).checked_input()
        except KingpostError as error:
            return id, "", "null", _storable(str(error)), False, None
        exact = digest(row.values)
        if seen := self._db.execute("SELECT key FROM seen WHERE exact = ?", (exact,)).fetchone():
            return id, seen[0], input, "", True, None
        cells = {name: _spelt(v) for name, v in row.values.items() if v not in (None, "")}
        named = sorted((_SPACING.sub("", name.casefold()), v) for name, v in cells.items())
        content = digest(self._team, named)
        # With no id to say otherwise, two rows that look alike are two pieces of work.
        (copy,) = self._db.execute(_ANOTHER, (content,)).fetchone()
        label = re.sub(r"[^\w.-]+", "_", cells.get("id", "")[:40]).strip("_.-") or "row"
        key = f"{label}-{digest(content, copy)[:16]}"
        if "id" in cells:
            self._db.execute("INSERT INTO seen VALUES (?, ?)", (exact, key))
        # A spreadsheet saves the id 001 as 1.
        bare = _storable(_spelt(own)).strip().casefold().lstrip("0")
        row_id = None if own in (None, "") else digest(self._team, bare, copy)
        return id, key, input, "", False, row_id


def _spelt(value: Any) -> str:
    """A cell without what changes when a file is saved in another format."""
    text = as_text(value).replace("\r\n", "\n")
    if _DECIMAL.fullmatch(text):
        return text.rstrip("0").rstrip(".")
    return text.lower() if text in ("TRUE", "FALSE", "True", "False") else text


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
