"""LangChain tools, behind the same gateway as any other."""

from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool

from kingpost.core.errors import KingpostError
from kingpost.core.tool import Risk, Tool
from kingpost.tools.outside import ReportedFailure, outside_tool


def from_langchain(tool: BaseTool, *, risk: Risk = "irreversible", **rules: Any) -> Tool:
    """Wrap a LangChain tool. `rules` are those of `@tool`, such as `approval` and `key`."""
    if not isinstance(tool, BaseTool):
        raise KingpostError(
            f"from_langchain takes one LangChain tool, not {repr(tool)[:80]}. "
            "For a plain function, use @tool."
        )
    about = convert_to_openai_tool(tool)["function"]
    schema = about.get("parameters", {})
    for name in _injected(tool):
        raise KingpostError(
            f'The LangChain tool "{tool.name}" needs "{name}" injected, which a team cannot do. '
            "Call it from a function of your own under @tool."
        )
    # These settings would turn a failure into text that reads as a result.
    bare = tool.model_copy(update={"handle_tool_error": False, "handle_validation_error": False})

    async def send(args: dict[str, Any]) -> Any:
        config = ensure_config()
        try:
            # `ainvoke` would take arguments that look like a tool call for one.
            result = await bare.arun(args, callbacks=config.get("callbacks"), config=config)
        except ToolException as error:
            raise ReportedFailure(str(error)) from None
        if isinstance(result, ToolMessage) and result.status == "error":
            raise ReportedFailure(result.text)
        return result.content if isinstance(result, ToolMessage) else result

    return outside_tool(send, tool.name, tool.description, schema, {"risk": risk, **rules})


def _injected(tool: BaseTool) -> list[str]:
    """The required arguments that are hidden from a model."""
    fields = getattr(tool.args_schema, "model_fields", {})
    shown = getattr(tool.tool_call_schema, "model_fields", fields)
    return [name for name, field in fields.items() if field.is_required() and name not in shown]
