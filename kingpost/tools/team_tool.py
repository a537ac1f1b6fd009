"""A team as a tool. A call of it is a child run."""

from typing import Annotated, Any

from pydantic import Field

from kingpost.core.errors import KingpostError
from kingpost.core.tool import Tool, tool
from kingpost.tools.context import Context

_OPTIONS = {"name", "approval", "approvers", "group", "approval_timeout", "require", "stated"}
_REQUEST = Field(min_length=1, description="The task, with every id and amount that it needs.")


def team_tool(team: Any, description: str, input: Any, options: dict[str, Any]) -> Tool:
    for option in options.keys() - _OPTIONS:
        raise KingpostError(f'A team as a tool has no "{option}". Declare that on its own tools.')

    async def delegate(ctx: Context, request: Any) -> Any:
        return await ctx.delegate_for_model(team, request)

    delegate.__annotations__["request"] = Annotated[str, _REQUEST] if input is str else input
    options = {"name": team.name, **options, "description": description, "local": True}
    return tool(risk="write", **options)(delegate)
