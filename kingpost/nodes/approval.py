"""The approval node: it interrupts the graph with what the run waits for, and takes the answers."""

from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from typing import Any

from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

from kingpost.core.errors import Halted, KingpostError, did_you_mean
from kingpost.core.jsonish import Json, plain
from kingpost.core.moves import ToApproval, ToSupervisor, next_in
from kingpost.core.run import Approval, Wait
from kingpost.runtime.decisions import Decision, decide
from kingpost.runtime.execution import Execution
from kingpost.runtime.invocation import Invocation
from kingpost.runtime.services import Services
from kingpost.runtime.signalling import send
from kingpost.store.approvals import of_runs, up_to_date

HOW = (
    'Resume with "approve" or "reject", or with the answer to a question. To say more, or when '
    'several wait, give a list of {"id", "action": "approve" | "reject" | "answer", "args", '
    '"value", "reason", "by", "revision"}.'
)
HOW_TO_SIGNAL = (
    'Send a signal with {"action": "signal", "name", "value", "id"}. Once a time has come, or a '
    'signal was sent another way, resume with {"action": "refresh"}.'
)
REFRESH = {"action": "refresh"}
"""The answer that decides nothing, for going on after decisions that were stored another way."""
_SHOWN = ("id", "kind", "step", "tool", "args", "draft", "reason", "deadline")
_SIGNING = ("approvers", "group", "signed", "revision")
_FIELDS = ("id", "action", "args", "value", "reason", "by", "revision")
_SIGNAL_FIELDS = {
    "action": {"type": "string", "enum": ["signal", "refresh"]},
    "name": {"type": "string", "description": "The signal's name."},
    "value": {"description": "What the step is given."},
    "id": {"type": "string", "description": "Optional. The same id counts once."},
}
_SIGNAL_FORM = {"type": "object", "properties": _SIGNAL_FIELDS, "required": ["action"]}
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
    if run.recording.children:  # the journal does not have their decisions
        every = await run.journal.store.database.read(partial(of_runs, ids=[run.record.id]))
        shown += [ask for ask in every if ask.id in wanted and ask.run != run.record.id]
    asks = any(ask.status == "pending" for ask in shown)
    own, children = run.recording.waits.open, run.recording.children.paused
    waits = [
        Wait(str(w.step), w.name or None, w.time, w.until) for s in sent.waits if (w := own.get(s))
    ]
    waits += [
        wait for subject in sent.waits if subject in children for wait in children[subject].waits
    ]
    if run.is_stopped or not (asks or waits):
        # Use the answer up, or a parent graph would hand it to the next request.
        with suppress(GraphInterrupt):
            while True:
                for given in filter(_is_signal, _each(interrupt(None))):
                    await _signal(run, given)  # it is kept, for a later wait
        return ""
    if any(ask.approvers > 1 for ask in shown):
        shown = await run.journal.store.database.read(partial(up_to_date, requests=shown))
    asked: Json = {"mistake": mistake} if mistake else {}
    asked["approvals"] = [*map(as_shown, shown)]
    if len(wanted) > len(shown):
        asked["more"] = len(wanted) - len(shown)
    simulated = not run.mode.real
    if waits:
        asked["waits"] = [{"step": w.step, "signal": w.signal, "until": w.until} for w in waits]
    how = " ".join([HOW] * bool(shown) + [HOW_TO_SIGNAL] * bool(waits))
    asked |= {"how": how, "run": run.record.id, "simulated": simulated}
    answer = interrupt(asked, response_schema=form_for(shown) if shown else _SIGNAL_FORM)
    if _is_decision(answer) and answer["action"] == REFRESH["action"]:
        return ""
    try:
        decisions = decisions_in(answer, shown)
    except KingpostError as error:
        return str(error)
    mistakes = [await apply(run.services, decision) for decision in decisions]
    mistakes += [await _signal(run, given) for given in filter(_is_signal, _each(answer))]
    await run.journal.flush()  # which brings the lease up to date with the decisions
    return " ".join(filter(None, mistakes))


def decisions_in(answer: Any, shown: list[Approval], *, named: bool = False) -> list[Json]:
    """`named` says that each has to name its request, though only one is shown."""
    return [_understood(given, shown, named) for given in _each(answer) if not _is_signal(given)]


def as_shown(ask: Approval) -> Json:
    keys = (*_SHOWN, *_SIGNING) if ask.signatures else _SHOWN
    known = {key: value for key in keys if (value := getattr(ask, key)) is not None}
    return {"request": ask.summary, **plain(known)}


def form_for(shown: list[Approval]) -> Json:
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


def _is_signal(given: Any) -> bool:
    return _is_decision(given) and given["action"] == "signal"


async def _signal(run: Execution, given: Json) -> str:
    if unknown := given.keys() - _SIGNAL_FIELDS:
        return f'A signal has no "{str(unknown.pop())[:80]}". {HOW_TO_SIGNAL}'
    about = given.get("name", ""), given.get("value"), given.get("id") or None
    return await _mistake_in(send(run.services, run.record.id, *about, "graph"))


def _each(answer: Any) -> list[Any]:
    """A list that holds no decision is itself the answer to a question."""
    return answer if isinstance(answer, list) and any(map(_is_decision, answer)) else [answer]


def _understood(given: Any, shown: list[Approval], named: bool) -> Json:
    if not shown:
        raise KingpostError(f"No request waits for a decision. {HOW_TO_SIGNAL}")
    if (named or len(shown) > 1) and not (_is_decision(given) and "id" in given):
        if len(shown) == 1:
            raise KingpostError("This call has had another request before, so name this one's id.")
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


async def apply(services: Services, given: Json) -> str:
    """Store a decision, or say why it cannot be."""
    given = {key: value for key, value in given.items() if value != ""}  # a form's empty fields
    value = given.get("value") if given.get("args") is None else given["args"]
    by, note = given.get("by", "graph"), str(given.get("reason", ""))
    decision = Decision(given["action"], by, value, note, revision=given.get("revision", 0))
    return await _mistake_in(decide(services, given["id"], decision))


async def _mistake_in(storing: Awaitable[object]) -> str:
    try:
        await storing
    except Halted:
        raise
    except KingpostError as error:
        return str(error)
    return ""
