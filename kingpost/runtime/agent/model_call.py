"""One model call of a step: read from the journal if it was made, or else made and journalled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kingpost.checks import redact
from kingpost.core.chat import Reply, Request
from kingpost.core.errors import ContextOverflow, ModelError, ProviderRefused
from kingpost.core.events import Billed, ModelCalled, ProviderFailed
from kingpost.core.jsonish import Json, as_text
from kingpost.core.signals import Stop
from kingpost.core.step_id import NO_STEP
from kingpost.memory.window import fit
from kingpost.models.bill import Bill
from kingpost.models.model import Model
from kingpost.models.tokens import count_messages
from kingpost.runtime.agent.attached import add_to_evidence, of_earlier_turns, with_files
from kingpost.runtime.services import Services
from kingpost.tools.reentry import CERTAIN, rewording
from kingpost.tools.scope import Scope

OnToken = Callable[[str], None] | None
_SHRINKS = 6


class ModelCalls:
    """One conversation. Each call is keyed by a hash of all that came before it, and journals
    only the messages that are new."""

    def __init__(self, services: Services, scope: Scope, model: Model | None, goal: str) -> None:
        self._services, self._scope, self._model, self._goal = services, scope, model, goal
        self._key, self._told, self._reworded = "", 0, False
        self._on_token: OnToken = None
        self._tools: Sequence[Json] = ()
        self._summaries: dict[tuple[int, int], str] = {}
        self._withheld: set[str] = set()
        context = model.context_tokens if model else None
        self._room = min(scope.worker.prompt_tokens, context * 3 // 4 if context else 10**9)

    async def reply(self, request: Request, on_token: OnToken = None) -> Reply:
        self._on_token = on_token
        scope, new = self._scope, list(request.messages[self._told :])
        tools = request.tools if request.tools is not self._tools else None
        key, _ = scope.key("model", self._key, new, tools, request.output, request.force)
        asked = ModelCalled(key=key, messages=new, continues=self._key, reply=Reply())
        asked.tools = None if tools is None else [tool["function"]["name"] for tool in tools]
        asked.force = list(request.force)
        if scope.reentry and scope.reentry.has(key):
            scope.reentry.meet(key)
        elif scope.reentry and (was := await scope.reentry.lend("(model)", partial(_like, asked))):
            scope.met.add(key := was.key)
            self._reworded = True
        self._key, self._told, self._tools = key, len(request.messages), request.tools
        if (event := scope.found(ModelCalled, key)) is None:
            if recorded := scope.mode.recorded_reply(scope, asked):
                event = scope.note(replace(recorded, recorded=True))
            else:
                event = scope.note(await self._ask(request, asked))
        if event.error:
            raise ModelError(event.error)
        if event.files:
            await add_to_evidence(scope, event.files)
        return event.reply

    async def _ask(self, request: Request, asked: ModelCalled) -> ModelCalled:
        scope, model = self._scope, self._model
        if model is None:
            raise ModelError(f'Worker "{scope.worker.name}" has no model. Give it or the team one.')
        if not asked.continues or self._reworded:
            asked.settings, asked.prompt = model.settings(), scope.worker.prompt_id
        bill = Bill()
        try:
            if (fault := scope.mode.fault("model")) in ("timeout", "error"):
                raise ModelError(f"The model {'timed out' if fault == 'timeout' else 'failed'}.")
            if not fault:
                await self._send(model, request, bill, asked)
                if self._reworded:  # the journal's earlier messages are not what it was sent
                    asked.sent, self._reworded = asked.sent or list(request.messages), False
        except ModelError as error:
            asked.error = str(error)[:2000] or "The model failed."
            asked.reply = Reply(usage=bill.usage, provider=model.served_by())
        except (Stop, ProviderRefused):
            if bill.usage.tokens:
                scope.note(Billed(usage=bill.usage))
            raise
        return asked

    async def _send(self, model: Model, request: Request, bill: Bill, asked: ModelCalled) -> None:
        """Fill in the reply, and the messages as they were sent if they had to be shortened."""
        scope, whole = self._scope, list(request.messages)
        if scope.journal.secrets:
            whole = redact(whole, scope.journal.secrets)
        for shrinks in range(_SHRINKS + 1):
            messages = fit(whole, self._room, self._goal, self._summaries)
            asked.sent, shown = None if messages is whole else messages, messages
            if scope.step != NO_STEP:  # The planner sees only their labels.
                shown, asked.files = await with_files(scope, messages, whole, self._withheld)
            try:
                shaped = replace(request, messages=shown)
                asked.reply = await self._services.spending.within_budget(
                    scope, model, shaped, bill, self._call
                )
                break
            except ContextOverflow:
                if shrinks == _SHRINKS:
                    raise
                self._room = min(self._room, count_messages(messages)) * 3 // 5
            except ModelError:
                # One file that the provider refuses would otherwise fail every later turn.
                if shrinks == _SHRINKS or not (earlier := of_earlier_turns(scope, asked.files)):
                    raise
                self._withheld |= earlier

    async def _call(self, model: Model, request: Request, bill: Bill) -> Reply:
        scope = self._scope
        return await self._services.gateway.complete(
            model,
            request,
            waiting=scope.clock.waiting,
            on_token=self._on_token,
            priority=scope.journal.record.priority,
            bill=bill,
            on_failure=lambda name, error: scope.note(ProviderFailed(provider=name, error=error)),
        )


def _like(asked: ModelCalled, event: ModelCalled) -> float:
    """Whether a journalled call stands in the place of today's, whatever the instructions were."""
    now, then = ([m for m in e.messages if m["role"] != "system"] for e in (asked, event.whole))
    if event.continues != asked.continues or not (now and then):
        return 0
    if asked.continues:
        return CERTAIN * ([m["role"] for m in now] == [m["role"] for m in then])
    texts = [as_text(messages[-1]["content"]) for messages in (now, then)]
    return CERTAIN if texts[0] == texts[1] else rewording(*texts)
