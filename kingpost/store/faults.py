"""Turns a driver's errors into ones that say what happened and what to do."""

import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from sqlalchemy.exc import DBAPIError, IntegrityError

from kingpost.core.errors import Halted, KingpostError, StoreError

T = TypeVar("T")

_FULL = "Free some space; what was stored is intact."
DAMAGED = "It is damaged, and was left as it is. Restore a backup."
_ADVICE = {
    "disk is full": _FULL,
    "no space": _FULL,
    "i/o error": "Check that the disk has space and is sound.",
    "malformed": f"{DAMAGED} Without one, try sqlite3 .recover.",
    "no such table": DAMAGED,
    "invalid page": DAMAGED,
    "could not read block": DAMAGED,
    "not a database": "It is damaged or is another kind of file, and was left as it is.",
    "is locked": "Another process has held it for a minute; see whether one is frozen.",
    "lock timeout": "Another session has held a lock for a minute; see pg_stat_activity.",
    "readonly": "Check the permissions of the file and its folder.",
    "read-only": "Give the address of the primary server, not a replica's.",
    "permission denied for": "Make that user the owner of the database.",
    "unable to open": "Check that the path names a file in a folder that you can write.",
    "password": "Check the user and the password, which may also be given as PGPASSWORD.",
    "too many clients": "Raise max_connections on the server, or run fewer processes.",
    "connection": "Check that the server is up, and has that user and that database.",
}
# Postgres's codes for a deadlock, a serialization failure and a transaction that stood idle.
_ROLLED_BACK = ("40P01", "40001", "25P03")
# Its classes of codes for a value that does not fit.
_UNFIT = ("22", "54")
_TRIES = 8


class RolledBack(StoreError):
    """The server gave a transaction up before its commit, so the same work can be tried again."""


@contextmanager
def translated(name: str) -> Iterator[None]:
    """Raise `StoreError` for trouble with the database itself."""
    try:
        yield
    except (IntegrityError, sqlite3.IntegrityError) as error:
        original = getattr(error, "orig", error)
        if getattr(original, "sqlite_errorname", "") == "SQLITE_CONSTRAINT_TRIGGER":
            raise StoreError(f"Cannot use the database {name}: {original}.") from None
        raise
    except UnicodeEncodeError as error:
        raise _unfit(name, error) from None
    except ValueError as error:  # from a parser of stored JSON or checkpoints
        raise _unreadable(name) from error
    except (DBAPIError, sqlite3.DatabaseError, OSError) as error:
        original = getattr(error, "orig", error)
        code = getattr(original, "sqlstate", None) or ""
        if code.startswith(_UNFIT):
            raise _unfit(name, original) from None
        # The driver's own message, since SQLAlchemy's would quote the users' data.
        cause = str(original).strip().partition("\n")[0]
        if cause.startswith("Could not decode"):  # which goes on to quote the text
            raise _unreadable(name) from None
        advice = next((text for sign, text in _ADVICE.items() if sign in cause.lower()), "")
        # A commit has no statement, and one that is cut off may have happened.
        cut_off = isinstance(error, DBAPIError) and error.connection_invalidated and error.statement
        fault = RolledBack if cut_off or code in _ROLLED_BACK else StoreError
        raise fault(f"Cannot use the database {name}: {cause}. {advice}".strip()) from error


# These two are not `StoreError`, so that the writes that share a commit are tried without them.
def _unfit(name: str, error: BaseException) -> KingpostError:
    return KingpostError(f"The database {name} cannot take a value ({type(error).__name__}).")


def _unreadable(name: str) -> Halted:
    return Halted(f"The database {name} holds a value that cannot be read. {DAMAGED}")


def retrying(work: Callable[[], T]) -> T:
    """Run a whole transaction, and run it again if it was rolled back. It blocks."""
    for attempt in range(_TRIES - 1):
        with suppress(RolledBack):
            return work()
        time.sleep(random.uniform(0, 0.02 * 2**attempt))
    return work()
