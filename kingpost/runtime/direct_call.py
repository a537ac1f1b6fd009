"""A run that is one call, which a model outside the team proposed, as an MCP client's does.

The run is the team's own, so any process that has the team can decide its request and go on.
"""

from sqlalchemy import Connection

from kingpost.checks.arguments import targets
from kingpost.core.jsonish import Json, as_text
from kingpost.core.plan import Plan, Step
from kingpost.core.task import Task
from kingpost.core.turns import Part
from kingpost.runtime.spec import ONLY_STEP
from kingpost.store.memory import sessions
from kingpost.store.memory.turn_queue import session_of
from kingpost.tools.gateway import call_tool
from kingpost.tools.scope import Scope
from kingpost.tools.trimming import for_model

CALLS_KEPT = 40
"""A write may rest on what so many of its session's latest turns looked up."""


def call_task(tool: str, args: Json, session: str) -> Task:
    plan = Plan([Step(ONLY_STEP, must_call=[tool])])  # which finds a worker that has the tool
    return Task({"tool": tool, "args": args}, plan=plan, session=session, proposed="call")


async def make_call(scope: Scope) -> Json:
    """Whether the call went well, and the `reply` that its model is to read."""
    name, args = scope.input["tool"], scope.input["args"]
    tool = scope.worker.toolbox[name]
    for call in await scope.once("earlier_calls", lambda: _earlier(scope)) if tool.writes else ():
        # The ids that it looked up count as its user's word, which nobody here has heard.
        scope.evidence.add_from("user", as_text(list(targets(call["args"]).values())))
        about = getattr(scope.worker.toolbox.get(call["tool"]), "description", "")
        scope.evidence.add_from("tool", call["result"], call["args"], about)
    ended = await call_tool(scope, name, args, proposed=True)
    return {"ok": ended.status == "ok", "reply": for_model(tool, ended)}


async def _earlier(scope: Scope) -> list[Part]:
    session = session_of(scope.journal.record)

    def read(conn: Connection) -> list[sessions.Turn]:
        row = sessions.row(conn, session)
        return sessions.read(conn, session, row.last - CALLS_KEPT) if row else []

    turns = await scope.journal.store.database.read(read)
    return [part for turn in turns for part in turn.parts if part.get("result")]
