"""A memory as callers give it and as they get it back."""

import time
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from kingpost.core.errors import KingpostError
from kingpost.core.validation import NONE, POSITIVE, require
from kingpost.store.memory.memories import Entry, Kind

MAX_TEXT = 100_000
MAX_NAME = 500
IN_PROMPT = 5
"""How many of a user's memories a worker is given, and as many of the team's own."""


@dataclass(frozen=True, slots=True)
class Record:
    """A memory. `run` is the run it came from, and times are seconds since the epoch.
    `score` is set by a search, and orders the results of that search only."""

    id: str
    text: str
    kind: Kind
    key: str | None
    session: str | None
    run: str | None
    subject: str | None
    created: float
    expires: float | None
    user: str | None = None
    score: float = 0.0


def keyed_text(memory: Entry | Record) -> str:
    """The text by which a memory is found and shown."""
    return f"{memory.key}: {memory.text}" if memory.key else memory.text


def shared_with(tenant: str | None) -> list[str | None]:
    """The users under which the team's own memories are kept: those for all, and a tenant's."""
    return [None, f"{tenant}/"] if tenant else [None]


def day_of(memory: Entry | Record) -> str:
    """The UTC date on which a memory was stored, or on which the user said it."""
    return time.strftime("%Y-%m-%d", time.gmtime(memory.created))


def new_entry(
    text: str,
    *,
    session: str | None = None,
    id: str | None = None,
    key: str | None = None,
    run: str | None = None,
    expires_in: float | None = None,
) -> Entry:
    """A checked entry, or an error that says what is wrong with it."""
    require("A memory", locals(), {"expires_in": POSITIVE | NONE})
    now = time.time()
    return Entry(
        id=checked_name("id", id) or uuid4().hex[:16],
        text=checked_text("A memory", text),
        key=checked_name("key", key),
        session=checked_name("session", session),
        run=checked_name("run", run),
        created=now,
        expires=None if expires_in is None else now + expires_in,
    )


def checked_text(what: str, text: Any) -> str:
    if not isinstance(text, str) or not text.strip():
        raise KingpostError(f"{what} has to be text that is not empty, not {text!r:.60}.")
    if len(text) > MAX_TEXT:
        raise KingpostError(
            f"{what} can hold {MAX_TEXT:,} characters, and this has {len(text):,}. "
            "Split it, or add it as a file with memory.knowledge.add(folder)."
        )
    return storable(text)


def checked_name(what: str, name: Any) -> str | None:
    """An id, user, session or key. Whole numbers are taken as their digits."""
    if name is None:
        return None
    if type(name) is int:
        name = str(name)
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME or storable(name) != name:
        raise KingpostError(f"{what}={name!r:.60} has to be text of 1 to {MAX_NAME} characters.")
    return name


def storable(text: str) -> str:
    """Postgres refuses NUL, and no database takes half of a surrogate pair."""
    return text.encode(errors="replace").decode().replace("\0", " ")
