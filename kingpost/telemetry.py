"""OpenTelemetry spans in the GenAI conventions, made from the journal's events."""

from dataclasses import dataclass, field
from typing import Any

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind, StatusCode, TracerProvider

from kingpost.checks import mask
from kingpost.core import events as e
from kingpost.core.events import Event
from kingpost.core.jsonish import Json, as_text, dumps, plain
from kingpost.models.provider_names import split
from kingpost.team import Team

__all__ = ["instrument"]

_MOST_OPEN = 20_000
"""A halted run never says that it has ended, so past this many the oldest is closed."""
_MOST_CHARACTERS = 20_000
_FINISH = {"filter": "content_filter"}


def instrument(
    team: Team, tracer_provider: TracerProvider | None = None, *, content: bool = False
) -> None:
    """Trace the team's runs in this process, through the provider or else the global one.
    `content` adds messages, tool arguments and results, masked."""
    listeners = team.store.listeners
    listeners[:] = [listener for listener in listeners if not isinstance(listener, _Spans)]
    listeners.append(_Spans(team, trace.get_tracer("kingpost", None, tracer_provider), content))


@dataclass(slots=True)
class _Visit:
    """A run from its start, or from where it went on, to its end or its next pause."""

    span: Span
    steps: dict[str, Span] = field(default_factory=dict)
    settings: dict[str, Json] = field(default_factory=dict)


class _Spans:
    def __init__(self, team: Team, tracer: trace.Tracer, content: bool) -> None:
        self._team, self._tracer, self._content = team, tracer, content
        self._visits: dict[str, _Visit] = {}

    def __call__(self, event: Event) -> None:
        visit = self._visits.get(event.run) or self._begin(event)
        match event:
            case e.Ended() | e.Paused():
                self._end(event)
            case _ if not visit.span.is_recording():
                pass
            case e.Routed():
                self._step(visit, event)
            case e.ModelCalled(recorded=False):
                self._chat(visit, event)
            case e.CallEnded() if event.status != "absent":
                self._tool(visit, event)
            case e.Result() | e.Failure() if event.seconds is not None:
                cause = event.cause if isinstance(event, e.Failure) else None
                _close(self._step(visit, event), event, cause)
                del visit.steps[event.step]
            case e.Asked() | e.Decided() | e.Undo() | e.Alerted():
                status = event.status if isinstance(event, e.Decided | e.Undo) else "raised"
                about = {"kingpost.step": str(event.step), "kingpost.status": status}
                visit.span.add_event(f"kingpost.{event.kind}", about, _nanoseconds(event.time))

    def _begin(self, event: Event) -> _Visit:
        if len(self._visits) >= _MOST_OPEN:
            self._visits.pop(next(iter(self._visits))).span.end()
        name = self._team.name
        about = {"gen_ai.workflow.name": name, "kingpost.run.id": event.run}
        span = self._start("invoke_workflow", name, None, event, about)
        visit = self._visits[event.run] = _Visit(span)
        return visit

    def _end(self, event: Event) -> None:
        visit = self._visits.pop(event.run)
        slept = isinstance(event, e.Paused) and not event.approvals
        status = event.status if isinstance(event, e.Ended) else "sleeping" if slept else "waiting"
        span = visit.span
        for step in visit.steps.values():
            _close(step, event)

        async def close() -> None:
            try:
                record = await self._team.store.runs.record(event.run)
                span.set_attribute("kingpost.run.mode", record.mode)
                span.set_attribute("kingpost.run.version", record.version)
                if self._content and record.session:
                    span.set_attribute("gen_ai.conversation.id", mask(record.session))
            finally:
                _close(span, event, status if status == "failed" else None)

        if span.is_recording():
            span.set_attribute("kingpost.run.status", status)
            self._team.services.background.spawn(close(), "Closing a span")

    def _step(self, visit: _Visit, event: e.OfAttempt) -> Span:
        """A step that goes on after a pause has no `route` here, so any event may open its span."""
        if not (event.step and (worker := event.worker)):
            return visit.span
        if event.step not in visit.steps:
            about = {
                "gen_ai.agent.name": worker,
                "kingpost.step": str(event.step),
                "kingpost.attempt": event.attempt,
            }
            visit.steps[event.step] = self._start("invoke_agent", worker, visit.span, event, about)
        return visit.steps[event.step]

    def _chat(self, visit: _Visit, event: e.ModelCalled) -> None:
        reply, known = event.reply, visit.settings
        settings = known[event.step] = event.settings or known.get(event.step, {})
        model = split(settings.get("name") or reply.model)[1]
        finish = "tool_call" if reply.calls else _FINISH.get(reply.finish, reply.finish)
        about = {
            "gen_ai.provider.name": reply.provider or None,
            "gen_ai.request.model": model,
            "gen_ai.request.temperature": settings.get("temperature"),
            "gen_ai.request.max_tokens": settings.get("max_tokens"),
        }
        if not event.error:
            about |= {
                "gen_ai.response.model": reply.model or None,
                "gen_ai.response.finish_reasons": [finish],
                "gen_ai.usage.input_tokens": reply.usage.input_tokens,
                "gen_ai.usage.output_tokens": reply.usage.output_tokens,
                "gen_ai.usage.cache_read.input_tokens": reply.usage.cached_tokens,
                "gen_ai.usage.cache_creation.input_tokens": reply.usage.cache_write_tokens,
                "gen_ai.usage.reasoning.output_tokens": reply.usage.reasoning_tokens,
                "kingpost.cost": reply.usage.cost,
                "kingpost.unpriced": reply.usage.unpriced,
            }
        if self._content:
            said = _message("assistant", reply.text, plain(reply.calls)) | {"finish_reason": finish}
            about["gen_ai.input.messages"] = dumps([*map(_sent, event.messages)])
            about["gen_ai.output.messages"] = dumps([said])
        span = self._start("chat", model, self._step(visit, event), event, about)
        _close(span, event, "model" if event.error else None)

    def _tool(self, visit: _Visit, event: e.CallEnded) -> None:
        status = event.status
        # A model may put anything where the name of a tool belongs.
        name = mask(event.tool)[:100]
        about = {
            "gen_ai.tool.name": name,
            "gen_ai.tool.type": "function",
            "gen_ai.tool.call.id": event.key,
            "kingpost.tool.write": isinstance(event, e.Outcome),
        }
        if self._content:
            about["gen_ai.tool.call.arguments"] = _shown(event.args)
            about["gen_ai.tool.call.result"] = _shown(event.result) if status == "ok" else None
        span = self._start("execute_tool", name, self._step(visit, event), event, about)
        _close(span, event, None if status == "ok" else status)

    def _start(
        self, operation: str, name: str, parent: Span | None, event: Event, about: Json
    ) -> Span:
        """A span from when the event's work began."""
        attributes = {key: value for key, value in about.items() if value is not None}
        return self._tracer.start_span(
            f"{operation} {name}".strip(),
            None if parent is None else trace.set_span_in_context(parent),
            SpanKind.CLIENT if operation == "chat" else SpanKind.INTERNAL,
            {"gen_ai.operation.name": operation, **attributes},
            start_time=_nanoseconds(event.time - _seconds(event)),
        )


def _sent(message: Json) -> Json:
    if message["role"] == "tool":
        part = {"id": message.get("tool_call_id"), "response": _shown(message.get("content"))}
        return {"role": "tool", "parts": [{"type": "tool_call_response", **part}]}
    calls = [{"id": call["id"], **call["function"]} for call in message.get("tool_calls", ())]
    return _message(message["role"], message.get("content"), calls)


def _message(role: str, text: Any, calls: list[Json]) -> Json:
    parts = [{"type": "text", "content": _shown(text)}] if text else []
    parts += [
        {"type": "tool_call", "id": c["id"], "name": c["name"], "arguments": _shown(c["arguments"])}
        for c in calls
    ]
    return {"role": role, "parts": parts}


def _shown(value: Any) -> str:
    return as_text(mask(value))[:_MOST_CHARACTERS]


def _close(span: Span, event: Event, failure: str | None = None) -> None:
    """Only a failure's kind is kept, since its message may quote a customer."""
    if failure:
        span.set_attribute("error.type", failure)
        span.set_status(StatusCode.ERROR)
    span.end(_nanoseconds(event.time))


def _seconds(event: Event) -> float:
    if isinstance(event, e.ModelCalled):
        return event.reply.seconds
    return event.seconds or 0.0 if isinstance(event, e.CallEnded | e.Result | e.Failure) else 0.0


def _nanoseconds(moment: float) -> int:
    return int(moment * 1e9)
