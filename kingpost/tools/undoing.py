"""Undoes a run's writes, the latest first, and each at most once."""

import asyncio
import inspect
from collections.abc import Callable

from kingpost.core.recording import Recording, Write
from kingpost.core.run import show_call
from kingpost.core.tool import Tool
from kingpost.store import keys
from kingpost.tools.invoking import text_of
from kingpost.tools.scope import Scope


async def undo_all(recording: Recording, scope_for: Callable[[Write], Scope | None]) -> str:
    """Undo what can be undone, and say what was and what was not."""
    undone, problems = 0, []
    for write in reversed([w for w in recording.writes.values() if w.status == "ok"]):
        scope = scope_for(write)
        tool = scope.worker.toolbox.get(write.tool) if scope else None
        shown = show_call(write.tool, write.args)[:300]
        if scope and tool and tool.undo and write.undo in (None, "open"):
            await _undo(scope, tool, write)
        if write.undo == "ok":
            undone += 1
        elif write.undo == "error":
            problems.append(f"The undo of {shown} failed: {write.undo_error}")
        else:
            problems.append(f"{shown} has no undo, and stands.")
    more = [f"({len(problems) - 10} more were not undone.)"] if len(problems) > 10 else []
    done = [f"{undone} {'write was' if undone == 1 else 'writes were'} undone."] if undone else []
    return " ".join([*done, *sorted(problems, key=lambda p: "stands" in p)[:10], *more])


async def _undo(scope: Scope, tool: Tool, write: Write) -> None:
    assert tool.undo is not None
    about = {"write": write.key, "tool": tool.name, "args": write.args}
    # Only an undo that is handed a key can be told from its own repeat.
    repeatable = tool.idempotent and "ctx" in inspect.signature(tool.undo).parameters
    error = ""
    if write.undo == "open" and not repeatable:
        error = "The process stopped during it, so see whether it took effect."
    elif not write.simulated:
        scope.note("undo", {**about, "status": "open"})
        await scope.journal.flush()
        try:
            async with asyncio.timeout(tool.timeout):
                values = tool.accept(write.args)
                await scope.hook(tool.undo, values, f"{write.key}-undo", result=write.result)
        except Exception as failure:
            error = f"{type(failure).__name__}: {text_of(failure)}"
    if error:
        scope.note("undo", {**about, "status": "error", "error": error})
    else:
        scope.note("undo", {**about, "status": "ok"}, keys.release(write.key))
    await scope.journal.flush()
