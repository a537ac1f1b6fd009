"""`Worker`: a model with instructions and tools, or a function, that takes steps by their tags."""

import inspect
import re
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Generic

from typing_extensions import TypeVar

from kingpost.core import validation
from kingpost.core.budget import Budget
from kingpost.core.errors import KingpostError
from kingpost.core.functions import is_unbound
from kingpost.core.jsonish import digest
from kingpost.core.tool import Tool

# The context and the model, whose types are in higher layers. `kingpost.Worker` fills them in.
C = TypeVar("C", default=Any)
M = TypeVar("M", default=Any)

_NAME = re.compile(r"[^\W_][\w .-]{0,63}")
_GRAPH_NODES = ("intake", "planner", "supervisor", "approval", "finish", "escalate")
_KINDS = {
    "instructions": validation.TEXT | validation.FUNCTION,
    "prompt_version": validation.TEXT,
    "tags": validation.LIST | validation.TEXT,
    **dict.fromkeys(("tools", "checks"), validation.LIST),
    "grounded": validation.FLAG,
    "run": validation.FUNCTION | validation.NONE,
    **dict.fromkeys(("cost", "min_confidence"), validation.AMOUNT),
    "concurrency": validation.COUNT | validation.NONE,
    "budget": validation.Kind("a Budget", lambda given: isinstance(given, Budget | None)),
    "review": validation.FUNCTION | validation.FLAG | validation.NONE,
    **dict.fromkeys(("prompt_tokens", "fan_in_tokens"), validation.COUNT),
}


def names(given: str | Collection[Any]) -> tuple[str, ...]:
    """One name or several, as a tuple without repeats. A tool stands for its name."""
    if isinstance(given, str) or not isinstance(given, Collection):
        given = [given]
    found = [item.name if isinstance(item, Tool) else item for item in given]
    for item in found:
        if not isinstance(item, str):
            raise KingpostError(f"Expected a name, not {item!r}.")
    return tuple(sorted(found) if isinstance(given, set | frozenset) else dict.fromkeys(found))


@dataclass(frozen=True, eq=False)
class Worker(Generic[C, M]):
    """With `run`, an async function of a `Context`, it is code; otherwise a model does the work."""

    name: str
    instructions: str | Callable[[C], str | Awaitable[str]] = ""
    """A model's system prompt, or a function that writes it from the step's context."""
    _: KW_ONLY
    tags: Collection[str] = frozenset()
    tools: Sequence[Tool] = ()
    output: Any = None
    """A pydantic model, or any type that pydantic validates, which the result has to fit."""
    run: Callable[[C], object] | None = None
    model: M | None = None
    cost: float = 1.0
    concurrency: int | None = None
    budget: Budget | None = None
    """Takes the place of the team's limits for a step, and adds to its limits on spend."""
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What its tools find in `ctx.credentials`."""
    checks: Sequence[Callable[..., Any]] = ()
    """Each takes the answer, and `ctx` if it wants; False, text or an exception fails it."""
    grounded: bool = True
    """False lets its answers hold general knowledge. Claims of action and writes are checked."""
    review: Callable[..., Any] | bool = False
    """When a person has to see the answer before it is published."""
    min_confidence: float = 0.5
    """Below this, the step moves up to a dearer worker if there is one."""
    prompt_tokens: int = 32_000
    fan_in_tokens: int = 6_000
    prompt_version: str = ""
    """Names the instructions in traces. By default it is their hash."""

    def __post_init__(self) -> None:
        if (
            not (isinstance(self.name, str) and _NAME.fullmatch(self.name))
            or self.name in _GRAPH_NODES
        ):
            raise KingpostError(
                f'"{self.name}" cannot name a worker. Use up to 64 letters, digits, _ or -, and '
                f"none of: {', '.join(_GRAPH_NODES)}."
            )
        if isinstance(self.tools, Iterable) and not isinstance(self.tools, str):
            object.__setattr__(self, "tools", tuple(self.tools))
        validation.require(f'Worker "{self.name}"', vars(self), _KINDS)
        # Checked apart, so that no message shows them.
        secrets = self.credentials.values() if isinstance(self.credentials, Mapping) else [None]
        if not all(isinstance(secret, str) for secret in secrets):
            raise KingpostError(
                f'The credentials of worker "{self.name}" must map names to text. '
                "Is a variable missing from the environment?"
            )
        object.__setattr__(self, "tags", frozenset(names(self.tags)))
        for given in self.tools:
            if not isinstance(given, Tool):
                raise KingpostError(
                    f'Worker "{self.name}" has {getattr(given, "__name__", given)!r} among its '
                    "tools. Declare it with @tool(risk=...), or a team with .as_tool(...)."
                )
            if is_unbound(given.function):
                raise KingpostError(
                    f'Tool "{given.name}" is a method, so take it from an object and not from its '
                    f"class: tools=[Shop().{given.name}]."
                )
            if self.toolbox[given.name] is not given:
                raise KingpostError(f'Worker "{self.name}" has two tools called "{given.name}".')

    @cached_property
    def toolbox(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self.tools if isinstance(tool, Tool)}

    @cached_property
    def reads(self) -> frozenset[str]:
        """The names of its tools that look something up."""
        return frozenset(tool.name for tool in self.tools if not (tool.writes or tool.local))

    @cached_property
    def prompt_id(self) -> str:
        return self.prompt_version or digest(self.description)[:8]

    @cached_property
    def description(self) -> str:
        """Its instructions or, if they are a function, that function's docstring."""
        given = self.instructions
        if isinstance(given, str):
            return given
        return inspect.getdoc(getattr(given, "func", given)) or ""

    def holds(self, needs: Collection[str]) -> bool:
        return all(tag in self.tags for tag in needs)
