"""LangGraph's Postgres saver. It is slow to import, and most commands do without it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.base import SerializerProtocol
from psycopg.rows import dict_row
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from kingpost.store.postgres import connection


class Saver(PostgresSaver):
    """The stock saver on a connection whose owner commits."""

    def __init__(self, conn: Connection, serde: SerializerProtocol | None) -> None:
        self._owner = conn
        self._wire: Any = conn.connection.driver_connection
        self.pipe, self.serde = None, serde or self.serde

    @contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Iterator[Any]:
        cursor = connection.QueueingCursor if pipeline else connection.Cursor
        try:
            yield cursor(self._wire, row_factory=dict_row)
        except psycopg.Error as error:
            if lost := self._wire.broken:
                self._owner.invalidate()
            raise DBAPIError("checkpoints", None, error, connection_invalidated=lost) from None
