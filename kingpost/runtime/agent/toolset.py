"""Which of a worker's tools its model is shown."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from kingpost.core.chat import ToolCall
from kingpost.core.jsonish import Json
from kingpost.core.tool import tool
from kingpost.core.worker import Worker
from kingpost.tools.scope import Scope

if TYPE_CHECKING:
    from kingpost.tools.selection import ToolIndex

MOST_SHOWN = 15
_FOUND = 5


@tool(risk="read")
def search_tools(query: str) -> None:
    """Find more tools when none of those shown fits. Say what you need to do."""


@lru_cache(maxsize=64)
def _index(worker: Worker) -> "ToolIndex":
    from kingpost.tools.selection import ToolIndex

    return ToolIndex([tool.spec for tool in worker.tools])


@lru_cache(maxsize=64)
def aliases(worker: Worker) -> dict[str, str]:
    """A name for each tool with a dot in its own, which OpenAI's API refuses."""
    found: dict[str, str] = {}
    taken = {*worker.toolbox, search_tools.name}
    for name in (name for name in worker.toolbox if "." in name):
        alias, n = name.replace(".", "_"), 1
        while alias in taken:
            alias, n = f"{name.replace('.', '_')[:56]}_{n + 1}", n + 1
        taken.add(found.setdefault(name, alias))
    return found


class Toolset:
    """All the tools if they are few; otherwise the relevant ones, and a search for the rest."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.searchable = len(scope.worker.tools) > MOST_SHOWN
        self._aliases = aliases(scope.worker)
        self.names: list[str] = [] if self.searchable else list(scope.worker.toolbox)
        self.specs: Sequence[Json] = [self._spec(name) for name in self.names]

    def alias(self, name: str) -> str:
        """A tool's name as the model knows it."""
        return self._aliases.get(name, name)

    def meant(self, call: ToolCall) -> ToolCall:
        """A model's call, under the tool's own name."""
        own = next((name for name, alias in self._aliases.items() if alias == call.name), None)
        return replace(call, name=own) if own else call

    def _spec(self, name: str) -> Json:
        spec = self._scope.worker.toolbox[name].spec
        if name not in self._aliases:
            return spec
        return {**spec, "function": {**spec["function"], "name": self._aliases[name]}}

    async def choose(self, goal: str, needed: Sequence[str]) -> None:
        if self.searchable:
            self._show([*needed, *await self._search(goal, MOST_SHOWN)], MOST_SHOWN - 1)

    async def search(self, query: str) -> list[str]:
        """Show the best tools for a query too, in place of the least relevant."""
        found = await self._search(query, _FOUND)
        self._show([*found, *self.names], MOST_SHOWN - 1)
        return [self.alias(name) for name in found]

    def require(self, names: Sequence[str]) -> None:
        if self.searchable:
            self._show([*names, *self.names], max(MOST_SHOWN - 1, len(names)))

    async def _search(self, query: str, count: int) -> list[str]:
        scope = self._scope

        async def look_up() -> Any:
            with scope.clock.waiting():  # the first search may load the embedder
                return await scope.run(lambda: _index(scope.worker).search(query, count))

        found: list[str] = await scope.once("tools", look_up)
        return [name for name in found if name in scope.worker.toolbox]

    def _show(self, names: list[str], most: int) -> None:
        self.names = list(dict.fromkeys(names))[:most]
        self.specs = [*map(self._spec, self.names), search_tools.spec]
