"""Which of a worker's tools its model is shown."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from kingpost.core.recording import Json
from kingpost.core.tool import tool
from kingpost.core.worker import Worker
from kingpost.tools.scope import Scope
from kingpost.tools.selection import ToolIndex

MOST_SHOWN = 15
_FOUND = 5


@tool(risk="read")
def search_tools(query: str) -> None:
    """Find more tools when none of those shown fits. Say what you need to do."""


@lru_cache(maxsize=64)
def _index(worker: Worker) -> ToolIndex:
    return ToolIndex([tool.spec for tool in worker.tools])


class Toolset:
    """All the tools if they are few; otherwise the relevant ones, and a search for the rest."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.searchable = len(scope.worker.tools) > MOST_SHOWN
        self.specs: Sequence[Json] = [] if self.searchable else [t.spec for t in scope.worker.tools]
        self._names: list[str] = []

    async def choose(self, goal: str, needed: Sequence[str]) -> None:
        if self.searchable:
            self._show([*needed, *await self._search(goal, MOST_SHOWN)], MOST_SHOWN - 1)

    async def search(self, query: str) -> list[str]:
        """Show the best tools for a query too, in place of the least relevant."""
        found = await self._search(query, _FOUND)
        self._show([*found, *self._names], MOST_SHOWN - 1)
        return found

    def require(self, names: Sequence[str]) -> None:
        if self.searchable:
            self._show([*names, *self._names], max(MOST_SHOWN - 1, len(names)))

    async def _search(self, query: str, count: int) -> list[str]:
        scope = self._scope

        async def look_up() -> Any:
            with scope.clock.waiting():  # the first search may load the embedder
                return await scope.run(lambda: _index(scope.worker).search(query, count))

        found: list[str] = await scope.once("tools", look_up)
        return [name for name in found if name in scope.worker.toolbox]

    def _show(self, names: list[str], most: int) -> None:
        self._names = list(dict.fromkeys(names))[:most]
        tools = self._scope.worker.toolbox
        self.specs = [*(tools[name].spec for name in self._names), search_tools.spec]
