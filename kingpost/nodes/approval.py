"""The one node that calls `interrupt()`, and what it accepts as the way on."""

from dataclasses import asdict
from typing import Any

from langgraph.types import interrupt

from kingpost.core.errors import Halted, KingpostError
from kingpost.core.recording import Json
from kingpost.core.run import Approval
from kingpost.nodes.decisions import decide
from kingpost.nodes.execution import Execution

HOW = (
    'Resume with "approve" or "reject", with the answer to a question, or with a list of '
    '{"id", "action": "approve" | "reject" | "answer", "args", "value", "reason", "by"}.'
)
_SHOWN = ("id", "kind", "step", "tool", "args", "draft", "reason", "deadline")
_MOST_SHOWN = 50


async def wait_for_people(run: Execution, ids: list[str]) -> str:
    """Interrupt the graph with the requests, and on resuming decide those and no others.
    It returns what was wrong with the answer, if anything was."""
    wanted = set(ids)
    shown = [ask for ask in run.recording.asks.values() if ask.id in wanted][:_MOST_SHOWN]
    if run.verdict or not any(ask.status == "pending" for ask in shown):
        return ""
    requests = [{"request": ask.summary, **_readable(ask)} for ask in shown]
    answer = interrupt({"run": run.record.id, "approvals": requests, "how": HOW})
    try:
        for given in answer if isinstance(answer, list) else [answer]:
            await _apply(run, _understood(given, shown), wanted)
    except Halted:
        raise
    except KingpostError as error:
        return str(error)
    finally:
        await run.journal.flush()  # which brings the lease up to date with the decisions
    return ""


def _readable(ask: Approval) -> Json:
    return {key: value for key, value in asdict(ask).items() if key in _SHOWN and value is not None}


def _understood(given: Any, shown: list[Approval]) -> Json:
    if isinstance(given, dict) and "action" in given and "id" in given:
        return given
    if len(shown) > 1:
        raise KingpostError(f"{len(shown)} requests are waiting, so name each one's id. {HOW}")
    if isinstance(given, dict) and "action" in given:
        return {**given, "id": shown[0].id}
    word = given.strip().lower() if isinstance(given, str) else given
    if shown[0].kind in ("question", "doubt") and word != "reject":
        return {"id": shown[0].id, "action": "answer", "value": given}
    action = "approve" if word is True else "reject" if word is False else word
    return {"id": shown[0].id, "action": action}


async def _apply(run: Execution, given: Json, wanted: set[str]) -> None:
    if given["action"] not in ("approve", "reject", "answer") or str(given["id"]) not in wanted:
        raise KingpostError(f"That is not a decision on a request shown here. {HOW}")
    value, note = given.get("args", given.get("value")), str(given.get("reason", ""))
    await decide(run.engine, given["id"], given["action"], given.get("by", "graph"), value, note)
