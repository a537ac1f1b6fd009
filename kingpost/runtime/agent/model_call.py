"""One model call of a step: read from the journal if it was made, or else made and journalled."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from kingpost.checks import redact
from kingpost.core.chat import ChatMessage, Reply, Request
from kingpost.core.errors import ContextOverflow, ModelError
from kingpost.core.jsonish import plain
from kingpost.core.recording import Event, Json
from kingpost.memory.window import fit
from kingpost.models.model import Model
from kingpost.models.tokens import count_messages
from kingpost.runtime.services import Services
from kingpost.runtime.spending import Reserve
from kingpost.tools.scope import Scope

_SHRINKS = 6


class ModelCalls:
    """One conversation. Each call is keyed by a hash of all that came before it, and journals
    only the messages that are new."""

    def __init__(self, services: Services, scope: Scope, model: Model | None, goal: str) -> None:
        self._services, self._scope, self._model, self._goal = services, scope, model, goal
        self._key, self._told = "", 0
        self._tools: Sequence[Json] = ()
        self._summaries: dict[tuple[int, int], str] = {}
        context = model.context_tokens if model else None
        self._room = min(scope.worker.prompt_tokens, context * 3 // 4 if context else 10**9)

    async def reply(self, request: Request) -> Reply:
        scope, new = self._scope, list(request.messages[self._told :])
        tools = request.tools if request.tools is not self._tools else None
        key, _ = scope.key("model", self._key, new, tools, request.output, request.force)
        asked: Json = {"key": key, "messages": new, "continues": self._key}
        if tools is not None:
            asked["tools"] = [tool["function"]["name"] for tool in tools]
        if request.force:
            asked["force"] = list(request.force)
        self._key, self._told, self._tools = key, len(request.messages), request.tools
        if event := scope.recording.calls.get(key):
            data = event.data
        elif not scope.site.judges_model and (event := scope.from_source(key)):
            data = scope.note("model", {**event.data, "recorded": True})
        elif scope.site.replaying:
            scope.diverge(_difference(asked, scope.unmet_in_source()))
        else:
            data = scope.note(
                "model", asked | await self._ask(request, first=not asked["continues"])
            )
        if "error" in data:
            raise ModelError(data["error"])
        return Reply.from_json(data["reply"])

    async def _ask(self, request: Request, first: bool) -> Json:
        scope, model = self._scope, self._model
        if model is None:
            raise ModelError(f'Worker "{scope.worker.name}" has no model. Give it or the team one.')
        about = {"settings": model.settings(), "prompt": scope.worker.prompt_id} if first else {}
        fault = scope.site.simulation and scope.site.simulation.faults.get("model")
        try:
            if fault in ("timeout", "error"):
                raise ModelError(f"The model {'timed out' if fault == 'timeout' else 'failed'}.")
            reply, sent = (Reply(), None) if fault else await self._send(model, request)
        except ModelError as error:
            return {**about, "error": str(error)[:2000], "reply": plain(Reply())}
        return {**about, "reply": plain(reply), **({"sent": sent} if sent else {})}

    async def _send(self, model: Model, request: Request) -> tuple[Reply, list[ChatMessage] | None]:
        """The reply, and the messages as they were sent if they had to be shortened."""
        scope, whole = self._scope, list(request.messages)
        if scope.journal.secrets:
            whole = redact(whole, scope.journal.secrets)
        for shrinks in range(_SHRINKS + 1):
            messages = fit(whole, self._room, self._goal, self._summaries)
            try:
                shaped = replace(request, messages=messages)
                reply = await self._services.spending.within_budget(
                    scope, model, shaped, self._call
                )
                break
            except ContextOverflow:
                if shrinks == _SHRINKS:
                    raise
                self._room = min(self._room, count_messages(messages)) * 3 // 5
        return reply, None if messages is whole else messages

    async def _call(self, model: Model, request: Request, before_repeat: Reserve | None) -> Reply:
        scope = self._scope
        return await self._services.gateway.complete(
            model,
            request,
            waiting=scope.clock.waiting,
            on_token=self._on_token(),
            priority=scope.journal.record.priority,
            before_repeat=before_repeat,
        )

    def _on_token(self) -> Callable[[str], None] | None:
        scope, run, key = self._scope, self._scope.journal.record.id, self._key
        if run not in scope.journal.store.watchers:
            return None
        return lambda text: scope.journal.announce(
            Event(
                run, 0, "token", scope.step, time.time(), scope.signed({"text": text, "key": key})
            )
        )


def _difference(asked: Json, recorded: Event | None) -> str:
    """How today's request differs from the recorded one that stands in its place."""
    if recorded is None or recorded.kind != "model":
        return "calls the model"
    for now, then in zip(asked["messages"], recorded.data["messages"], strict=False):
        if now != then:
            today, before = str(now.get("content")), str(then.get("content"))
            at = next(
                (n for n, (a, b) in enumerate(zip(today, before, strict=False)) if a != b), None
            )
            start = max((min(len(today), len(before)) if at is None else at) - 30, 0)
            return (
                f"sends the model another {now['role']} message "
                f"({today[start : start + 120]!r} for {before[start : start + 120]!r})"
            )
    return "offers the model other tools, or another schema"
