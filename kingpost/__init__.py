"""Durable, guarded teams of agents on LangGraph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kingpost.core.alerts import Alert as Alert
    from kingpost.core.budget import Budget as Budget
    from kingpost.core.errors import Escalate as Escalate
    from kingpost.core.errors import KingpostError as KingpostError
    from kingpost.core.errors import Rejected as Rejected
    from kingpost.core.errors import ToolError as ToolError
    from kingpost.core.plan import Plan as Plan
    from kingpost.core.plan import Step as Step
    from kingpost.core.run import Approval as Approval
    from kingpost.core.run import Message as Message
    from kingpost.core.run import Run as Run
    from kingpost.core.schedule import Schedule as Schedule
    from kingpost.core.task import Task as Task
    from kingpost.core.tool import Tool as Tool
    from kingpost.core.tool import tool as tool
    from kingpost.core.worker import Worker as _Worker
    from kingpost.files.plans import load_plan as load_plan
    from kingpost.models.model import Model as Model
    from kingpost.models.model import ModelLike
    from kingpost.team import Team as Team
    from kingpost.tools.context import Context as Context

    Worker = _Worker[Context, ModelLike]

# Imported on first use, so that the command starts at once.
_HOMES = {
    "Alert": "core.alerts",
    "Approval": "core.run",
    "Budget": "core.budget",
    "Context": "tools.context",
    "Escalate": "core.errors",
    "KingpostError": "core.errors",
    "Message": "core.run",
    "Model": "models.model",
    "Plan": "core.plan",
    "Rejected": "core.errors",
    "Run": "core.run",
    "Schedule": "core.schedule",
    "Step": "core.plan",
    "Task": "core.task",
    "Team": "team",
    "Tool": "core.tool",
    "ToolError": "core.errors",
    "Worker": "core.worker",
    "load_plan": "files.plans",
    "tool": "core.tool",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kingpost' has no attribute {name!r}")
    return getattr(import_module(f"kingpost.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
