"""What a team keeps in its database, and how files that an earlier version kept get there."""

import socket
import sqlite3
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Any

from kingpost.core.errors import ToolError
from kingpost.core.jsonish import Json, dumps
from kingpost.files import read_data, replacing
from kingpost.store.records import Records


def import_ledger(
    records: Records, file: Path, query: str, record: Callable[[Json], tuple[str, Any]]
) -> None:
    """Take in a SQLite ledger, if there is one, once. `record` gives a row's key and value."""

    def read() -> list[tuple[str, Any]]:
        try:
            with closing(sqlite3.connect(file)) as db:
                db.row_factory = sqlite3.Row
                return [record(dict(row)) for row in db.execute(query)]
        except sqlite3.Error as error:
            raise ToolError(f"{file} cannot be read ({error}). Restore it from a backup.") from None

    # Known by its content, since each machine had a ledger of its own under the same name.
    if file.is_file() and (content := file.read_bytes()):
        records.import_once(f"{file.name} ({sha256(content).hexdigest()[:16]})", read)


class Reports:
    """One report for each "day", whose Markdown is in the field `text`. Its methods block.

    The database holds them. DAY.md and DAY.json in `folder` are copies, for people.
    """

    def __init__(self, records: Records, folder: Path, text: str) -> None:
        self._records, self._folder, self._text = records, folder, text

    def get(self, day: str) -> Json | None:
        found: Json | None = self._all().get(day)
        return found

    def last_before(self, day: str) -> Json | None:
        days = self._all().keys(stop=day)
        return self.get(days[-1]) if days else None

    def put(self, report: Json) -> str:
        """Keep a report in the place of any other of its day, and give the path of its copy."""
        self._all().put(report["day"], report)
        return self.export(report)

    def export(self, report: Json) -> str:
        file = self._folder / f"{report['day']}.md"
        for suffix, content in ((".md", report[self._text]), (".json", dumps(report))):
            with replacing(file.with_suffix(suffix)) as out:
                out.write(content.encode())
        return str(file)

    def _all(self) -> Records:
        self._records.import_once(
            f"{socket.gethostname()}:{self._folder}",
            lambda: ((f.stem, read_data(f)) for f in self._folder.glob("????-??-??.json")),
        )
        return self._records
