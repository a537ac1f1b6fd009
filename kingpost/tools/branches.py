"""Tells apart the tasks that a step's code runs side by side, as under `asyncio.gather`.

They overtake each other differently each time that the step starts again, so the order in which
they come to a wait cannot say whose it is.
"""

import asyncio
from collections import Counter
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from kingpost.core.jsonish import digest


@dataclass(slots=True)
class Branch:
    """It is named for its parent and for the first thing that it asks of `ctx`."""

    name: str
    task: asyncio.Task[Any]
    last_wait: str = ""
    """The subject of the latest wait that it, or its parent, has passed."""


_BRANCH = ContextVar[Branch | None]("branch", default=None)


class Branches:
    """Those of one entry of a step."""

    def __init__(self) -> None:
        self._by_name: dict[str, Branch] = {}
        self._alike: Counter[str] = Counter()

    def enter(self, task: asyncio.Task[Any], content: tuple[Any, ...]) -> Branch:
        """The branch of the current task, which is about to ask for `content`."""
        known = _BRANCH.get()
        if known and self._by_name.get(known.name) is not known:
            known = None  # of the step that began this run
        if known and known.task is task:
            return known
        start = digest(known and known.name, *content)[:16]
        self._alike[start] += 1
        branch = Branch(f"{start}.{self._alike[start]}", task, known.last_wait if known else "")
        _BRANCH.set(self._by_name.setdefault(branch.name, branch))
        return branch

    def is_running(self, name: str) -> bool:
        return name in self._by_name and not self._by_name[name].task.done()


def current_task() -> asyncio.Task[Any] | None:
    with suppress(RuntimeError):  # a plain function runs in a thread
        return asyncio.current_task()
    return None
