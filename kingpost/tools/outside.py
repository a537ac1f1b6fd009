"""What all tools that are defined elsewhere share: their rules, and what their errors mean."""

import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from kingpost.core.arguments import JsonSchema
from kingpost.core.errors import KingpostError, ToolError, did_you_mean
from kingpost.core.tool import Tool

_RULES = Tool.__dataclass_fields__.keys() - {"function", "parameters", "local"}


class ReportedFailure(Exception):
    """An outside tool said that it failed, which does not say that it changed nothing."""


class NeverCalled(Exception):
    """The tool's server refused the call, or could not be reached, before the tool began."""


class _Parameters(JsonSchema):
    """With its defaults filled in, a call reads the same to a rule, a person and the journal."""

    def __init__(self, schema: dict[str, Any], ecma: bool) -> None:
        # Most tools drop a misspelt argument, and would then act on its default.
        closed = {"additionalProperties": False} if schema.get("properties") else {}
        super().__init__({**closed, **schema}, ecma=ecma)
        self._defaults = {
            name: about["default"]
            for name, about in self.schema["properties"].items()
            if isinstance(about, dict) and about.get("default") is not None
        }

    def validate(self, args: Mapping[str, Any]) -> dict[str, Any]:
        return {**self._defaults, **super().validate(args)}


def outside_tool(
    send: Callable[[dict[str, Any]], Awaitable[Any]],
    name: str,
    description: str | None,
    schema: dict[str, Any],
    rules: Mapping[str, Any],
    ecma: bool = False,
) -> Tool:
    """A `Tool` that calls `send`. It is irreversible unless `rules` give another risk.
    `ecma` says that the schema's patterns are JavaScript's."""
    for rule in rules.keys() - _RULES:
        raise KingpostError(f'Tool "{name}" has no option "{rule}".{did_you_mean(rule, _RULES)}')

    async def call(**args: Any) -> Any:
        try:
            return await send(args)
        except NeverCalled as error:
            raise ToolError(str(error)) from None
        except (ReportedFailure, ToolError) as error:
            # The gateway takes a ToolError to mean that nothing was changed.
            raise (ReportedFailure if made.writes else ToolError)(str(error)) from None

    given: dict[str, Any] = {
        "name": re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64],
        "description": description or name,
        "risk": "irreversible",
        **rules,
    }
    made = Tool(call, parameters=_Parameters(schema, ecma), **given)
    return made
