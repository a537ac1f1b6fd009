"""A run's story as plain, masked data, for a terminal or a page to show. It needs no team.

The story has the run's own facts, `steps` and `events`. A step has `attempts`, and in `when` the
condition that skipped it. An attempt has `entries`.
Each entry, and each of the run's own events, has `kind`, `seq` and `time`:

model    prompt, settings, model, saw, files, tools, said, calls, finish, error, recorded, retries,
         seconds, tokens, cost, unpriced
tool     tool, args, status, result, error, write, simulated, repeat, cached, edited, settled,
         retries, seconds; a write with no outcome has the status "open"
ask      id, about, summary, reason, status, by, value, note, deadline, decided
sleep    name, until, woke, and `data`
value    name, value
undo     tool, args, status, error
delegate child, team, status, reason, output, recorded, tokens, cost, unpriced; `story` gives it
         the child's own `story`
plan     source, steps
others   `data`, as it was journalled, such as alert, check, outage, crash, retry and end
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kingpost.checks.masking import Mask, masker
from kingpost.core import events as e
from kingpost.core import verdict
from kingpost.core.children import Child
from kingpost.core.errors import NotFound
from kingpost.core.events import Event
from kingpost.core.jsonish import Json, plain
from kingpost.core.recording import Recording
from kingpost.core.run import Approval

if TYPE_CHECKING:
    from kingpost.store.runs import RunRecord
    from kingpost.store.store import Store

_LEFT_OUT = (e.Waiting, e.Paused, e.Evaluated, e.Isolated, e.Told)
_BOOKKEEPING = ("key", "attempt", "struck", "subject")


async def story(store: "Store", id: str) -> Json:
    """The story of a stored run, with those of its children inside it."""
    told = story_of(*await store.runs.load(id))
    for attempt in (attempt for step in told["steps"] for attempt in step["attempts"]):
        for entry in (entry for entry in attempt["entries"] if entry["kind"] == "delegate"):
            with suppress(NotFound):  # it is in another database, or never began
                entry["story"] = await story(store, entry["child"])
    return told


def facts_of(record: "RunRecord") -> Json:
    """The facts that are in a run's row, so that no journal has to be read."""
    same = ("id", "team", "version", "mode", "parent", "status", "created", "ended", "pruned")
    private = ("user", "session", "input", "output", "reason")
    mask = masker(record.id, record.input)
    return {
        **{name: getattr(record, name) for name in same},
        **{name: mask(getattr(record, name)) for name in private},
        "tokens": record.usage.tokens,
        "cost": record.usage.cost,
        "unpriced": record.usage.unpriced,
    }


def story_of(record: "RunRecord", events: Iterable[Event]) -> Json:
    """The story told by a run's row and its journal."""
    builder = _StoryBuilder(masker(record.id, record.input))
    for event in events:
        builder.add(event)
    recording = builder.recording
    usage, facts = record.usage if record.pruned else recording.usage, facts_of(record)
    if record.status == "waiting":
        facts["reason"] = builder.why_waiting()
    return {
        **facts,
        "seconds": record.ended and record.ended - record.created,
        "tokens": usage.tokens,
        "cost": usage.cost,
        "unpriced": usage.unpriced,
        "model_calls": usage.model_calls,
        "steps": builder.steps(),
        "events": builder.run_events,
    }


class _StoryBuilder:
    """Sorts a run's events into steps and attempts. It masks only what came from users, tools
    and models, since a time or an id of Kingpost's own could pass for a phone number."""

    def __init__(self, mask: Mask) -> None:
        self.recording, self._mask = Recording(), mask
        self.run_events: list[Json] = []
        self._attempts: dict[str, list[Json]] = {}
        self._writes: dict[str, Json] = {}
        self._sleeps: dict[str, Json] = {}
        self._undoing: dict[str, Json] = {}
        self._children: dict[str, Json] = {}
        self._asks: dict[str, tuple[str, Json]] = {}

    def add(self, event: Event) -> None:
        self.recording.apply(event)
        attempts, mask = self._attempts.get(event.step, []), self._mask
        if attempts and isinstance(event, e.Result | e.Failure | e.Waiting):
            attempts[-1]["worked"] += event.seconds or 0
        if isinstance(event, e.Routed):
            self._attempts.setdefault(event.step, []).append(_attempt(event, mask))
        elif isinstance(event, e.Result | e.Failure | e.Ending):
            if attempts and attempts[-1]["status"] == "running":
                _close(attempts[-1], event, mask)
        elif isinstance(event, e.Outcome):
            self._writes[event.write].update(_tool(event, mask))
        elif isinstance(event, e.Undo) and event.write in self._undoing:
            begun = self._undoing.pop(event.write)
            begun.update(self._entry(event, begun))
        elif isinstance(event, e.Decided):
            subject, entry = self._asks[event.id]
            entry.update(_ask(self.recording.asks[subject], mask), decided=event.time)
        elif isinstance(event, e.Delegated) and event.subject in self._children:
            self._children[event.subject].update(
                _child(self.recording.children[event.subject], self._mask)
            )
        elif not isinstance(event, _LEFT_OUT):
            entry = {"kind": event.kind, "seq": event.seq, "time": event.time}
            entry.update(self._entry(event, entry))
            # An undo comes after every step, so it belongs to the run.
            own = not attempts or isinstance(event, e.Undo)
            (self.run_events if own else attempts[-1]["entries"]).append(entry)

    def _entry(self, event: Event, entry: Json) -> Json:
        mask = self._mask
        match event:
            case e.ModelCalled():
                return _model(event, mask)
            case e.Called():
                return {**_tool(event, mask), "simulated": False}
            case e.Intent():
                self._writes[event.write] = entry
                begun = e.Called(tool=event.tool, args=event.args, edited=event.edited, status="ok")
                return {
                    **_tool(begun, mask),
                    "status": "open",
                    "write": True,
                    "simulated": event.simulated,
                }
            case e.Asked():
                self._asks[event.request.id] = event.subject, entry
                return _ask(event.request, mask)
            case e.Delegated():
                self._children[event.subject] = entry
                return _child(self.recording.children[event.subject], self._mask)
            case e.Value():
                return {"name": event.name, "value": mask(event.value)}
            case e.Undo():
                if event.status == "open":
                    self._undoing[event.write] = entry
                told = {"args": event.args, "error": event.error}
                return {"tool": event.tool, "status": event.status, **mask(told)}
            case e.Planned():
                return {"source": event.source, "steps": [s["id"] for s in event.plan["steps"]]}
            case e.Slept():
                self._sleeps[event.subject] = entry
                entry.update(name=mask(event.name), until=event.until, woke=None)
            case e.Woke() if event.subject in self._sleeps:
                self._sleeps.pop(event.subject)["woke"] = event.time
        return {"data": mask({k: v for k, v in event.data.items() if k not in _BOOKKEEPING})}

    def why_waiting(self) -> str:
        """Worded from masked values, since a stored sentence may have cut one short."""
        asks = verdict.waiting_for(self.recording)
        return verdict.awaiting((_ask(ask, self._mask)["summary"] for ask in asks), len(asks))

    def steps(self) -> list[Json]:
        """In the plan's order, with a fan-out's items after it, and dropped steps last."""
        plans, tracks = self.recording.plans, self.recording.tracks
        planned = {step["id"]: step for step in plans[-1].plan["steps"]} if plans else {}
        places = {id: place for place, id in enumerate(planned)}

        def place(id: str) -> tuple[int, str, int]:
            name, position = tracks[id].id.name, tracks[id].id.position
            return places.get(name, len(places)), name, -1 if position is None else position

        ids = sorted({*planned, *filter(None, tracks)}, key=place)
        asking = self._asking()
        return [self._step(id, planned.get(tracks[id].id.name, {}), asking) for id in ids]

    def _asking(self) -> set[str]:
        """The steps that wait for a person. Any other that waits is sleeping."""
        recording = self.recording
        own = (recording.requests[subject].waiting for subject in recording.pending.values())
        below = {child.last.step for child in recording.children.paused.values() if child.requests}
        return set[str](below).union(*own)

    def _step(self, id: str, planned: Json, asking: set[str]) -> Json:
        track, attempts = self.recording.tracks[id], self._attempts.get(id, [])
        result, status, mask = track.result or e.Result(value=None), track.status, self._mask
        if status == "waiting" and id not in asking and not self.recording.end:
            status = "sleeping"
        if self.recording.end and not track.settled:
            status = "stopped" if attempts else "not started"
        if attempts and attempts[-1]["status"] == "running":
            attempts[-1]["status"] = status
        ruled_out = status == "skipped" and "when" in track.evaluated
        return {
            "id": str(id),
            "task": "" if track.id.is_item else mask(planned.get("task", "")),
            "after": [] if track.id.is_item else planned.get("after", []),
            "when": mask(planned.get("when")) if ruled_out else None,
            "status": status,
            "worker": result.worker or (attempts[-1]["worker"] if attempts else None),
            "result": mask(result.value),
            "confidence": result.confidence,
            "reason": mask(track.ending.reason) if track.ending else "",
            "work": mask(track.ending.work) if track.ending else None,
            "seconds": sum(attempt["worked"] for attempt in attempts),
            **_spent([entry for attempt in attempts for entry in attempt["entries"]]),
            "attempts": attempts,
        }


def _spent(entries: list[Json]) -> Json:
    paid = [
        entry
        for entry in entries
        if entry["kind"] in ("model", "delegate") and not entry["recorded"]
    ]
    totals = {name: sum(entry[name] for entry in paid) for name in ("tokens", "cost")}
    return {**totals, "unpriced": any(entry["unpriced"] for entry in paid)}


def _attempt(route: e.Routed, mask: Mask) -> Json:
    return {
        "number": route.attempt,
        "worker": route.worker,
        "why": mask(route.reason),
        "status": "running",
        "reason": "",
        "traceback": "",
        "started": route.time,
        "ended": None,
        "seconds": None,
        "worked": 0.0,
        "entries": [],
    }


def _close(attempt: Json, event: e.Result | e.Failure | e.Ending, mask: Mask) -> None:
    attempt["ended"] = event.time
    match event:
        case e.Result():
            attempt.update(status="done", seconds=event.seconds)
        case e.Failure():
            attempt.update(status="failed", seconds=event.seconds, reason=mask(event.reason))
            attempt["traceback"] = mask(event.traceback)
        case e.Ending():
            attempt.update(status=event.status, reason=mask(event.reason))


def _model(event: e.ModelCalled, mask: Mask) -> Json:
    reply = event.reply
    return {
        "prompt": event.prompt,
        "settings": mask(event.settings),
        "saw": mask(event.sent or event.messages),
        "tools": event.tools or [],
        "files": list(event.files),
        "said": mask(reply.text),
        "calls": [{"tool": call.name, "arguments": mask(call.arguments)} for call in reply.calls],
        "error": mask(event.error),
        "recorded": event.recorded,
        "tokens": reply.usage.tokens,
        "cost": reply.usage.cost,
        "unpriced": reply.usage.unpriced,
        **{name: getattr(reply, name) for name in ("model", "finish", "retries", "seconds")},
    }


def _tool(event: e.CallEnded, mask: Mask) -> Json:
    same = ("tool", "status", "settled", "retries", "seconds", "repeat", "cached", "edited")
    return {
        "kind": "tool",
        "write": bool(event.write),
        **{name: getattr(event, name) for name in same},
        **{name: mask(getattr(event, name)) for name in ("args", "result", "error")},
    }


def _child(child: Child, mask: Mask) -> Json:
    last, usage = child.last, child.usage
    told = {"child": last.child, "team": last.team, "status": last.status}
    told |= {"reason": mask(last.reason), "output": mask(last.output)}
    spent = {"tokens": usage.tokens, "cost": usage.cost, "unpriced": usage.unpriced}
    return {**told, **spent, "recorded": last.recorded, "data": told}


def _ask(request: Approval, mask: Mask) -> Json:
    private: dict[str, Any] = {
        name: mask(plain(getattr(request, name)))
        for name in ("args", "draft", "reason", "value", "note")
    }
    withdrawn = request.status == "cancelled"
    return {
        "about": request.kind,
        "summary": replace(request, **private).summary,
        **{name: private[name] for name in ("reason", "value", "note")},
        **{name: getattr(request, name) for name in ("id", "status", "deadline")},
        # The run's own user may have answered a question, or interrupted the run.
        "by": mask(request.by) if request.kind == "question" or withdrawn else request.by,
        "signed": list(request.signed),
        "decided": None,
    }
