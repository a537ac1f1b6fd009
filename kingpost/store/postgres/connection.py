"""How statements and text travel to Postgres.

Each exchange is one message. A client that freezes halfway through psycopg's pipeline counts as
active on the server, which would leave it its locks for ever; between messages it counts as idle.
"""

import json
import re
from collections.abc import Iterable
from typing import Any, Self

import psycopg
from psycopg.abc import Buffer
from psycopg.types.json import set_json_dumps, set_json_loads
from psycopg.types.string import StrDumperUnknown, TextLoader

# Postgres has no NUL in text. It is stored as a mark and "0", and the mark as a mark and "1".
_MARK = "\uffff"
_IN_JSON = re.compile(r"\\\\|\\u0000|\\uffff")
_MARKED = {"\\\\": "\\\\", "\\u0000": "\\uffff0", "\\uffff": "\\uffff1"}


def _unmarked(text: str, nul: str) -> str:
    return text.replace(f"{_MARK}0", nul).replace(f"{_MARK}1", _MARK)


class _TextOut(StrDumperUnknown):
    def dump(self, obj: str) -> Buffer:
        return obj.replace(_MARK, f"{_MARK}1").replace("\0", f"{_MARK}0").encode()


class _TextIn(TextLoader):
    def load(self, data: Buffer) -> str:
        return _unmarked(str(data, "utf-8"), "\0")


def _json_out(value: Any) -> str:
    return _IN_JSON.sub(lambda found: _MARKED[found[0]], json.dumps(value))


def _json_in(data: str | bytes) -> Any:
    return json.loads(_unmarked(data if isinstance(data, str) else data.decode(), "\\u0000"))


class Cursor(psycopg.ClientCursor[Any]):
    connection: "Connection"

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        self.connection.send_queued()
        return super().execute(query, params, **options)

    def executemany(self, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
        if statements := [self.mogrify(query, params) for params in params_seq]:
            self.execute(";".join(statements))


class QueueingCursor(psycopg.ClientCursor[Any]):
    """For writes whose results nobody reads. They go out before the next statement or commit."""

    connection: "Connection"

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        self.connection.queued.append(self.mogrify(query, params))
        return self

    def executemany(self, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
        for params in params_seq:
            self.execute(query, params)


class Connection(psycopg.Connection[Any]):
    """It is in a transaction only after BEGIN, so a read holds nothing once it is answered."""

    queued: list[str]

    @classmethod
    def to(cls, **settings: Any) -> Self:
        conn = cls.connect(
            autocommit=True, cursor_factory=Cursor, prepare_threshold=None, **settings
        )
        conn.queued = []
        conn.adapters.register_dumper(str, _TextOut)
        conn.adapters.register_loader("text", _TextIn)
        set_json_dumps(_json_out, conn)
        set_json_loads(_json_in, conn)
        return conn

    def cursor(self, *args: Any, **options: Any) -> Any:
        # Outside a transaction, a cursor on the server lasts only if it is told to.
        return super().cursor(*args, **{**options, "withhold": True})

    def send_queued(self) -> None:
        if self.queued:
            statements, self.queued = self.queued, []
            self.execute(";".join(statements).encode())

    def commit(self) -> None:
        self.send_queued()
        super().commit()

    def rollback(self) -> None:
        self.queued = []
        super().rollback()
