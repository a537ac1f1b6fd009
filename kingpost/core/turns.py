"""What a turn of a session consists of, and how that is read from its run's journal."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, Required, TypedDict

from kingpost.core import events as e
from kingpost.core.chat import ChatMessage
from kingpost.core.jsonish import Json, as_text
from kingpost.core.recording import Recording
from kingpost.core.run import Approval, Status, show_call
from kingpost.core.waits import in_words

Busy = Literal["queue", "interrupt", "reject"]
RECALL = "memory"
"""The name under which a step journals its memories and its session's history."""

_MOST_WAITING = 3
MAX_CALLS = 100
MAX_RESULT = 50_000
"""A turn keeps its latest calls, and so many characters of each result."""


class Floor(NamedTuple):
    """Who has a session as a turn begins: a person who took over, or the last turn's worker."""

    person: str | None = None
    specialist: str | None = None
    alone: bool = False
    """It is known that no turn has come before."""


class Part(TypedDict, total=False):
    """One thing that happened in a turn.

    user      the user's message in `content`, with the `memories` that were shown beside it.
              It has `by` if it answers a question
    exchange  `messages`: a model's tool calls and their results, as the model read them
    call      `tool`, `args` and `result` or `error`. It is `unread` if no exchange holds it
    answer    the team's answer or question in `content`, with the provider's `extra` fields
    person    `content`, said `by` a person in the team's place
    note      `content`, on a turn that has no answer or only part of one, or on the calls
              that were `undone`
    """

    kind: Required[Literal["user", "exchange", "call", "answer", "person", "note"]]
    content: Any
    memories: dict[str, str]
    worker: str
    messages: list[ChatMessage]
    tool: str
    args: Json
    result: Any
    error: str
    unread: bool
    extra: Json
    by: str
    undone: list[str]


def calls_since(recording: Recording, seq: int) -> list[Part]:
    """The exchanges and calls that a run journalled after the event `seq`."""
    parts: list[Part] = []
    unread: dict[str, list[Part]] = defaultdict(list)
    for event in _calls(recording, seq):
        if isinstance(event, e.CallEnded) and event.status != "invalid":
            parts.append(_call(event))
            unread[event.step].append(parts[-1])
        elif isinstance(event, e.ModelCalled) and event.continues:
            # Drafts that failed their checks, and the corrections of them, are left out.
            messages = [m for m in event.messages if m["role"] == "tool" or "tool_calls" in m]
            if messages:
                parts.append(Part(kind="exchange", worker=event.worker, messages=messages))
                unread[event.step].clear()
    for part in (part for left in unread.values() for part in left):
        part["unread"] = True
    return parts[-2 * MAX_CALLS :]


def memories_shown(recording: Recording) -> dict[str, str]:
    """The memories that the run's first model worker was given, by id."""
    values = (event for event in _calls(recording, 0) if isinstance(event, e.Value) and event.step)
    return next((event.value.get("shown", {}) for event in values if event.name == RECALL), {})


def ending(recording: Recording, seq: int, status: Status, output: Any) -> Iterator[Part]:
    """What the team said as its run ended or paused."""
    if status in ("done", "partial") and output is not None:
        yield _answer(recording, output)
    waiting = (recording.requests[subject].asked for subject in recording.pending.values())
    asks = [asked.request for asked in waiting if asked.seq > seq]
    for child in recording.children.paused.values():
        asks += child.last.asked if child.last.seq > seq else ()
    yield from map(_waiting, asks[:_MOST_WAITING])
    if status == "sleeping":
        waits = [wait for wait in recording.waits.open.values() if wait.seq > seq][:_MOST_WAITING]
        yield from (Part(kind="note", content=f"(This waits {in_words(w)}.)") for w in waits)
    if recording.undo_request or recording.undone:
        writes = [*(w.effect() for w in recording.writes.values()), *recording.children.effects]
        undone = [show_call(w.tool, w.args) for w in writes if w.undone]
        told = f"(Undone: {'; '.join(undone)[:2000] or 'nothing'}.)"
        yield Part(kind="note", content=told, undone=undone)
    if status == "partial":
        yield Part(kind="note", content="(Only part of this was done.)")
    elif status in ("escalated", "failed", "cancelled") and not recording.undo_request:
        yield Part(kind="note", content=f"(No answer was given: the run ended {status}.)")


def specialist(recording: Recording) -> str | None:
    """The worker that did the one step of a plan which a model wrote, or which it had kept."""
    plan = recording.plans[-1] if recording.plans else None
    if plan is None or plan.source not in ("model", "session") or len(plan.plan["steps"]) > 1:
        return None
    track = recording.tracks[plan.plan["steps"][0]["id"]]
    return track.routes[-1].worker if track.routes and track.ending is None else None


def _calls(recording: Recording, seq: int) -> list[e.Keyed]:
    every = (event for track in recording.tracks.values() for event in track.calls)
    return sorted((event for event in every if event.seq > seq), key=lambda event: event.seq)


def _call(event: e.CallEnded) -> Part:
    part = Part(kind="call", worker=event.worker, tool=event.tool, args=event.args)
    if event.status != "ok":
        part["error"] = event.shown or event.error
        return part
    text = as_text(event.result)
    part["result"] = event.result if len(text) <= MAX_RESULT else text[:MAX_RESULT]
    return part


def _answer(recording: Recording, output: Any) -> Part:
    part = Part(kind="answer", content=output)
    last = _calls(recording, 0)[-1:]
    for event in last:
        if isinstance(event, e.ModelCalled) and event.reply.text.strip() == as_text(output).strip():
            part.update({"worker": event.worker, "extra": event.reply.extra})
    return part


def _waiting(request: Approval) -> Part:
    if request.kind == "question":
        return Part(kind="answer", content=request.reason)
    # A draft under review has not been said, and may never be.
    what = "an answer" if request.kind == "review" else f"a call of {request.tool}"
    return Part(kind="note", content=f"(This waits for a person to decide on {what}.)")
