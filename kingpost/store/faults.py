"""Turns a driver's errors into ones that say what happened and what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, IntegrityError

from kingpost.core.errors import StoreError

_ADVICE = {
    "full": "Free some space and run the same command again; what was stored is intact.",
    "i/o error": "Check that the disk has space and is sound, then run the same command again.",
    "malformed": "It is damaged, and was left as it is. Restore a backup, or try sqlite3 .recover.",
    "not a database": "It is damaged or is another kind of file, and was left as it is.",
    "locked": "Another process has held it for a minute; see whether one is frozen.",
    "readonly": "Check the permissions of the file and its folder.",
    "unable to open": "Check that the path names a file in a folder that you can write.",
}


@contextmanager
def translated(name: str) -> Iterator[None]:
    """Raise `StoreError` for trouble with the database itself."""
    try:
        yield
    except IntegrityError:
        raise
    except (DBAPIError, sqlite3.DatabaseError, OSError) as error:
        # The driver's own message, since SQLAlchemy's would quote the users' data.
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        advice = next((text for sign, text in _ADVICE.items() if sign in cause.lower()), "")
        raise StoreError(f"Cannot use the database {name}: {cause}. {advice}".strip()) from error
