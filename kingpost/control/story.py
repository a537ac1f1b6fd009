"""A run's story as plain, masked data, for a terminal or a page to show. It needs no team.

The story has the run's own facts, `steps` and `events`. A step has `attempts`, and an attempt has
`entries`. Each entry, and each of the run's own events, has `kind`, `seq` and `time`:

model    prompt, settings, model, saw, tools, said, calls, finish, error, recorded, retries,
         seconds, tokens, cost
tool     tool, args, status, result, error, write, simulated, repeat, cached, edited, settled,
         retries, seconds; a write with no outcome has the status "open"
ask      id, about, summary, reason, status, by, value, note, deadline, decided
value    name, value
undo     tool, args, status, error
plan     source, steps
others   `data`, as it was journalled: alert, check, edit, retry, recall, resolve, end
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kingpost.checks import mask
from kingpost.core.jsonish import plain
from kingpost.core.recording import Event, Json, Recording
from kingpost.core.run import Approval

if TYPE_CHECKING:
    from kingpost.store.runs import RunRecord
    from kingpost.store.store import Store

_UNTOLD = ("wait", "pause")
_BOOKKEEPING = ("key", "attempt")


async def story(store: "Store", id: str) -> Json:
    """The story of a stored run."""
    return story_of(*await store.runs.load(id))


def facts_of(record: "RunRecord") -> Json:
    """What a run's row alone tells."""
    same = ("id", "team", "version", "mode", "parent", "status", "created", "ended", "pruned")
    private = ("user", "session", "input", "output", "reason")
    return {
        **{name: getattr(record, name) for name in same},
        **{name: mask(getattr(record, name)) for name in private},
        "tokens": record.usage.tokens,
        "cost": record.usage.cost,
    }


def story_of(record: "RunRecord", events: Iterable[Event]) -> Json:
    """The story told by a run's row and its journal."""
    teller = _Teller()
    for event in events:
        teller.hear(event)
    recording = teller.recording
    usage = record.usage if record.pruned else recording.usage
    return {
        **facts_of(record),
        "seconds": record.ended and record.ended - record.created,
        "tokens": usage.tokens,
        "cost": usage.cost,
        "model_calls": usage.model_calls,
        "steps": teller.steps(),
        "events": teller.own,
    }


class _Teller:
    """Only what came from users, tools and models is masked: a time or an id of Kingpost's own
    could pass for a phone number."""

    def __init__(self) -> None:
        self.recording = Recording()
        self.own: list[Json] = []
        self._attempts: dict[str, list[Json]] = {}
        self._writes: dict[str, Json] = {}
        self._asks: dict[str, tuple[Approval, Json]] = {}

    def hear(self, event: Event) -> None:
        self.recording.apply(event)
        data, attempts = event.data, self._attempts.get(event.step, [])
        if event.kind == "route":
            self._attempts.setdefault(event.step, []).append(_attempt(event))
        elif event.kind in ("result", "failure", "ending"):
            if attempts and attempts[-1]["status"] == "running":
                _close(attempts[-1], event)
        elif event.kind == "outcome":
            self._writes[data["write"]].update(_tool(data))
        elif event.kind == "decision":
            request, entry = self._asks[data["id"]]
            entry.update(_ask(replace(request, **data)), decided=event.time)
        elif event.kind not in _UNTOLD:
            entry = {"kind": event.kind, "seq": event.seq, "time": event.time}
            entry.update(self._entry(event, entry))
            # An undo comes after every step, so it belongs to the run.
            entries = attempts[-1]["entries"] if attempts and event.kind != "undo" else self.own
            entries.append(entry)

    def _entry(self, event: Event, entry: Json) -> Json:
        data = event.data
        match event.kind:
            case "model":
                return _model(data)
            case "call":
                return {**_tool(data), "simulated": False}
            case "intent":
                self._writes[data["write"]] = entry
                return {**_tool(data), "simulated": bool(data.get("simulated"))}
            case "ask":
                request = Approval(**data["request"])
                self._asks[request.id] = request, entry
                return _ask(request)
            case "value":
                return {"name": data["name"], "value": mask(data["value"])}
            case "undo":
                write = self.recording.writes[data["write"]]
                told = {"args": write.args, "error": data.get("error", "")}
                return {"tool": write.tool, "status": data["status"], **mask(told)}
            case "plan":
                steps = [step["id"] for step in data["plan"]["steps"]]
                return {"source": data["source"], "steps": steps}
        return {"data": mask({k: v for k, v in data.items() if k not in _BOOKKEEPING})}

    def steps(self) -> list[Json]:
        """In the plan's order, with a fan-out's items after it, and dropped steps last."""
        plans, tracks = self.recording.plans, self.recording.tracks
        planned = {step["id"]: step for step in plans[-1].data["plan"]["steps"]} if plans else {}
        places = {id: place for place, id in enumerate(planned)}

        def place(id: str) -> tuple[int, str, int, str]:
            name, _, index = id.partition("[")
            return places.get(name, len(places)), name, len(index), index

        ids = sorted({*planned, *filter(None, tracks)}, key=place)
        return [self._step(id, planned.get(id, {})) for id in ids]

    def _step(self, id: str, planned: Json) -> Json:
        track, attempts = self.recording.tracks[id], self._attempts.get(id, [])
        result, status = track.result.data if track.result else {}, track.status
        if self.recording.end and not track.settled:
            status = "stopped" if attempts else "not started"
        if attempts and attempts[-1]["status"] == "running":
            attempts[-1]["status"] = status
        return {
            "id": id,
            "task": mask(planned.get("task", "")),
            "after": planned.get("after", []),
            "status": status,
            "worker": result.get("worker") or (attempts[-1]["worker"] if attempts else None),
            "result": mask(result.get("data")),
            "confidence": result.get("confidence"),
            "reason": mask(track.ending["reason"]) if track.ending else "",
            "work": mask(track.ending.get("work")) if track.ending else None,
            "seconds": sum(attempt["seconds"] or 0 for attempt in attempts),
            **_spent([entry for attempt in attempts for entry in attempt["entries"]]),
            "attempts": attempts,
        }


def _spent(entries: list[Json]) -> Json:
    paid = [entry for entry in entries if entry["kind"] == "model" and not entry["recorded"]]
    return {name: sum(entry[name] for entry in paid) for name in ("tokens", "cost")}


def _attempt(route: Event) -> Json:
    return {
        "number": route.data["attempt"],
        "worker": route.data["worker"],
        "why": mask(route.data["reason"]),
        "status": "running",
        "reason": "",
        "traceback": "",
        "started": route.time,
        "ended": None,
        "seconds": None,
        "entries": [],
    }


def _close(attempt: Json, event: Event) -> None:
    attempt.update(
        status={"result": "done", "failure": "failed"}.get(event.kind) or event.data["status"],
        ended=event.time,
        seconds=event.data.get("seconds"),
        **{name: mask(event.data.get(name, "")) for name in ("reason", "traceback")},
    )


def _model(data: Json) -> Json:
    reply, usage = data["reply"], data["reply"]["usage"]
    return {
        "prompt": data.get("prompt"),
        "settings": mask(data.get("settings")),
        "saw": mask(data.get("sent") or data["messages"]),
        "tools": data.get("tools", []),
        "said": mask(reply["text"]),
        "calls": [{"tool": c["name"], "arguments": mask(c["arguments"])} for c in reply["calls"]],
        "error": mask(data.get("error", "")),
        "recorded": bool(data.get("recorded")),
        "tokens": usage["input_tokens"] + usage["output_tokens"],
        "cost": usage["cost"],
        **{name: reply[name] for name in ("model", "finish", "retries", "seconds")},
    }


def _tool(data: Json) -> Json:
    return {
        "kind": "tool",
        "tool": data["tool"],
        "status": data.get("status", "open"),
        "write": "write" in data,
        "args": mask(data["args"]),
        "result": mask(data.get("result")),
        "error": mask(data.get("error", "")),
        "settled": data.get("settled"),
        "retries": data.get("retries", 0),
        "seconds": data.get("seconds"),
        **{name: bool(data.get(name)) for name in ("repeat", "cached", "edited")},
    }


def _ask(request: Approval) -> Json:
    private: dict[str, Any] = {
        name: mask(plain(getattr(request, name)))
        for name in ("args", "draft", "reason", "value", "note")
    }
    return {
        "about": request.kind,
        "summary": replace(request, **private).summary,
        **{name: private[name] for name in ("reason", "value", "note")},
        **{name: getattr(request, name) for name in ("id", "status", "by", "deadline")},
        "decided": None,
    }
