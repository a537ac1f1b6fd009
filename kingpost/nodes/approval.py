"""The approval node: it interrupts the graph with the open requests, and takes the answers."""

from contextlib import suppress
from functools import partial
from typing import Any

from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

from kingpost.core.errors import Halted, KingpostError, did_you_mean
from kingpost.core.jsonish import Json, plain
from kingpost.core.moves import ToApproval, ToSupervisor, next_in
from kingpost.core.run import Approval
from kingpost.runtime.decisions import Decision, decide
from kingpost.runtime.execution import Execution
from kingpost.runtime.invocation import Invocation
from kingpost.store.approvals import up_to_date

HOW = (
    'Resume with "approve" or "reject", or with the answer to a question. To say more, or when '
    'several wait, give a list of {"id", "action": "approve" | "reject" | "answer", "args", '
    '"value", "reason", "by", "revision"}.'
)
REFRESH = {"action": "refresh"}
"""The answer that decides nothing, for going on after decisions that were stored another way."""
_SHOWN = ("id", "kind", "step", "tool", "args", "draft", "reason", "deadline")
_SIGNING = ("approvers", "group", "signed", "revision")
_FIELDS = ("id", "action", "args", "value", "reason", "by", "revision")
_ACTIONS = {
    "call": ("approve", "reject"),
    "review": ("approve", "reject"),
    "question": ("answer", "reject"),
    "doubt": ("answer",),
}
_WORDS = {
    **dict.fromkeys(("approve", "yes", "true", "批准", "同意"), "approve"),
    **dict.fromkeys(("reject", "no", "false", "拒绝"), "reject"),
}


async def approval(invocation: Invocation, state: Json) -> Json:
    run, sent = await invocation.run_for(state), next_in(state)
    await run.catch_up()
    try:
        mistake = await _ask(run, sent) if isinstance(sent, ToApproval) else ""
    except GraphInterrupt:
        if all(run.recording.tracks[job.id].waiting for job in run.board.ready):
            invocation.interrupted = True
            raise
        mistake = ""  # a request was decided another way, so there is work to do first
    return await invocation.update(ToSupervisor(mistake))


async def _ask(run: Execution, sent: ToApproval) -> str:
    """Interrupt the graph with the requests, and on resuming decide those and no others.
    It returns what was wrong with the answer, if anything was."""
    wanted, mistake = set(sent.approvals), sent.mistake
    shown = [ask for ask in run.recording.asks.values() if ask.id in wanted]
    if run.is_stopped or not any(ask.status == "pending" for ask in shown):
        # Use the answer up, or a parent graph would hand it to the next request.
        with suppress(GraphInterrupt):
            while True:
                interrupt(None)
        return ""
    if any(ask.approvers > 1 for ask in shown):
        shown = await run.journal.store.database.read(partial(up_to_date, requests=shown))
    asked: Json = {"mistake": mistake} if mistake else {}
    asked["approvals"] = [{"request": ask.summary, **_readable(ask)} for ask in shown]
    if len(wanted) > len(shown):
        asked["more"] = len(wanted) - len(shown)
    simulated = not run.mode.real
    asked |= {"how": HOW, "run": run.record.id, "simulated": simulated}
    answer = interrupt(asked, response_schema=_form(shown))
    if answer == REFRESH:
        return ""
    try:
        decisions = [_understood(given, shown) for given in _each(answer)]
    except KingpostError as error:
        return str(error)
    mistakes = [await _apply(run, decision) for decision in decisions]
    await run.journal.flush()  # which brings the lease up to date with the decisions
    return " ".join(filter(None, mistakes))


def _readable(ask: Approval) -> Json:
    keys = (*_SHOWN, *_SIGNING) if ask.signatures else _SHOWN
    return {key: plain(value) for key in keys if (value := getattr(ask, key)) is not None}


def _form(shown: list[Approval]) -> Json:
    """The schema from which a client draws a form. Answers are not held to it."""
    kinds = {ask.kind for ask in shown}
    fields: Json = {"id": {"enum": [ask.id for ask in shown]}} if len(shown) > 1 else {}
    actions = [a for a in ("approve", "answer", "reject") if any(a in _ACTIONS[k] for k in kinds)]
    required = [*fields, "action"]
    fields["action"] = {"type": "string", "enum": actions}
    if "call" in kinds:
        fields["args"] = {"type": "object", "description": "Arguments to change, if any."}
    if kinds - {"call"}:
        fields["value"] = {"description": "The answer, or a rewritten draft."}
    fields["reason"] = {"type": "string", "description": "Why, for the record."}
    fields["by"] = {"type": "string", "description": "Who decides."}
    if any(ask.revision for ask in shown):
        fields["revision"] = {"type": "integer", "description": "That of an edited request."}
    one = {"type": "object", "properties": fields, "required": required}
    return one if len(shown) == 1 else {"type": "array", "items": one}


def _is_decision(given: Any) -> bool:
    return isinstance(given, dict) and "action" in given


def _each(answer: Any) -> list[Any]:
    """A list that holds no decision is itself the answer to a question."""
    return answer if isinstance(answer, list) and any(map(_is_decision, answer)) else [answer]


def _understood(given: Any, shown: list[Approval]) -> Json:
    if len(shown) > 1 and not (_is_decision(given) and "id" in given):
        raise KingpostError(f"{len(shown)} requests are waiting, so name each one's id.")
    if not _is_decision(given):
        word = str(given).strip().lower()
        if shown[0].kind in ("question", "doubt") and word not in ("reject", "拒绝"):
            return {"id": shown[0].id, "action": "answer", "value": given}
        given = {"action": _WORDS.get(word, given)}
    decision = {"id": shown[0].id, **given}
    # A misspelt "args" must not approve the call as it was.
    for key in decision.keys() - _FIELDS:
        hint = did_you_mean(str(key), _FIELDS)
        raise KingpostError(f'A decision has no "{str(key)[:80]}".{hint}')
    if decision["action"] not in ("approve", "reject", "answer"):
        raise KingpostError(f"{repr(decision['action'])[:80]} is not a decision.")
    if decision["id"] not in [ask.id for ask in shown]:
        raise KingpostError(f"No request shown here has the id {repr(decision['id'])[:80]}.")
    ask = next(ask for ask in shown if ask.id == decision["id"])
    if ask.signatures and decision["action"] != "reject" and not decision.get("by"):
        raise KingpostError(f'{ask.signatures} Say who decides, with "by".')
    return decision


async def _apply(run: Execution, given: Json) -> str:
    given = {key: value for key, value in given.items() if value != ""}  # a form's empty fields
    value = given.get("value") if given.get("args") is None else given["args"]
    by, note = given.get("by", "graph"), str(given.get("reason", ""))
    try:
        decision = Decision(given["action"], by, value, note, revision=given.get("revision", 0))
        await decide(run.services, given["id"], decision)
    except Halted:
        raise
    except KingpostError as error:
        return str(error)
    return ""
