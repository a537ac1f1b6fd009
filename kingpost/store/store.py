"""`Store`: everything that is kept in one database."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kingpost.core.events import Event
from kingpost.core.fault_points import FaultPoint
from kingpost.store.approvals import Approvals
from kingpost.store.database import Database, default_location
from kingpost.store.leases import Leases
from kingpost.store.roster import Roster
from kingpost.store.runs import Runs

Listener = Callable[[Event], object]


class Store:
    """A database's runs and requests. A command can list and show them without loading a team."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self.database = Database(default_location() if location is None else location)
        self.runs = Runs(self.database)
        self.approvals = Approvals(self.database)
        self.leases = Leases(self.database)
        self.roster = Roster(self.database)
        self.listeners: list[Listener] = []
        """Called with each event that this process writes."""
        self.drivers: list[Listener] = []
        """Listeners of Kingpost's own. Unlike `listeners`, they stay when a team changes store."""
        self.on_fault_point: Callable[[FaultPoint, str], object] | None = None
        """For tests: called with each named fault point that a run reaches, and the run's id."""
        self.watchers: dict[str, list[Listener]] = {}
        """Listeners by run id. A run that has one releases its answers a sentence at a time."""

    @contextmanager
    def watching(self, run: str, listener: Listener) -> Iterator[None]:
        self.watchers.setdefault(run, []).append(listener)
        try:
            yield
        finally:
            self.watchers[run].remove(listener)
            if not self.watchers[run]:
                del self.watchers[run]
