"""Keeping a run's images and files, for as long as some run that has them is kept."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from kingpost.core.attachments import LINK, Attachment
from kingpost.store.tables.attachments import attachment_uses as uses
from kingpost.store.tables.attachments import attachments
from kingpost.store.tables.base import upsert
from kingpost.store.tables.runs import runs


def keep(conn: Connection, run: str, files: Iterable[Attachment]) -> None:
    for id, file in sorted({file.id: file for file in files}.items()):
        # The lock keeps a prune in another process from deleting it before this use is stored.
        stored = select(attachments.c.id).where(attachments.c.id == id).with_for_update()
        if conn.scalar(stored) is None:
            new = upsert(conn, attachments).values(id=id, mime_type=file.mime_type, data=file.data)
            conn.execute(new.on_conflict_do_nothing())
        conn.execute(upsert(conn, uses).values(run=run, attachment=id).on_conflict_do_nothing())


def read(
    conn: Connection, ids: Collection[str], user: str | None, only_text: bool = False
) -> dict[str, Attachment]:
    """Those that a run of this user has. Quoting another user's label gives nothing."""
    theirs = select(uses.c.run).join(runs, runs.c.id == uses.c.run)
    theirs = theirs.where(uses.c.attachment == attachments.c.id)
    theirs = theirs.where(runs.c.user_id.is_not_distinct_from(user))
    query = select(attachments).where(attachments.c.id.in_(ids), theirs.exists())
    kind = attachments.c.mime_type
    rows = conn.execute(query.where(kind.like("text/%"), kind != LINK) if only_text else query)
    return {row.id: Attachment(row.mime_type, bytes(row.data)) for row in rows}


def listed(conn: Connection, of_runs: Collection[str], most: int = 100) -> Sequence[Any]:
    """Rows of `run`, `id`, `mime_type` and `size`, with no file read."""
    about = attachments.c.id, attachments.c.mime_type, func.length(attachments.c.data).label("size")
    query = select(uses.c.run, *about).join(attachments).where(uses.c.run.in_(of_runs))
    return conn.execute(query.limit(most)).all()


def of_run(conn: Connection, run: str, id: str) -> Attachment | None:
    query = select(attachments).join(uses).where(uses.c.run == run, attachments.c.id == id)
    row = conn.execute(query).first()
    return None if row is None else Attachment(row.mime_type, bytes(row.data))


def erase(conn: Connection, of_runs: Collection[str]) -> None:
    """Delete the files that only these runs have."""
    ended = uses.delete().where(uses.c.run.in_(of_runs)).returning(uses.c.attachment)
    for id in sorted(set(conn.scalars(ended))):
        conn.execute(select(attachments.c.id).where(attachments.c.id == id).with_for_update())
        used = select(uses.c.run).where(uses.c.attachment == id).exists()
        conn.execute(attachments.delete().where(attachments.c.id == id, ~used))
