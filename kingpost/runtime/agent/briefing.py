"""Gives a model worker its step, and lends a model and the memory to workers in code."""

from functools import partial
from typing import Any

from kingpost.core.chat import Request
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, as_text, plain
from kingpost.core.outputs import stored
from kingpost.core.task import Task
from kingpost.runtime import delegation
from kingpost.runtime.agent import prompts
from kingpost.runtime.agent.fan_in import condense
from kingpost.runtime.agent.history import History
from kingpost.runtime.agent.loop import AgentLoop
from kingpost.runtime.agent.model_call import ModelCalls
from kingpost.runtime.agent.recall import recall
from kingpost.runtime.agent.session_tools import WAITING, equipped
from kingpost.runtime.agent.toolset import Toolset
from kingpost.runtime.services import Services
from kingpost.runtime.unheld import end_unheld
from kingpost.store.memory import turn_queue
from kingpost.tools.scope import Scope

_GOAL_CHARACTERS = 1000
_TRANSLATE = "Translate this text into English, keeping its tense. Give only the translation."


async def instructions_for(scope: Scope) -> str:
    """A function's are journalled, so that a step that starts again has the same conversation."""
    given = scope.mode.instructions(scope.worker)
    if isinstance(given, str):
        return given

    async def write() -> str:
        if not isinstance(text := await scope.run(given, scope.context.lent_to("rule")), str):
            raise KingpostError(
                f'The instructions of worker "{scope.worker.name}" returned {text!r:.80}, not text.'
            )
        return text

    deploys = len(scope.recording.deploys)  # they are written anew after each
    return str(await scope.once(f"instructions.{deploys}" if deploys else "instructions", write))


class Briefing:
    """The `AgentServices` of a `Context`."""

    def __init__(self, services: Services) -> None:
        self._services = services

    @property
    def memory(self) -> Any:
        return self._services.memory

    def has_model(self, scope: Scope) -> bool:
        # Journalled, so that a replay with no model configured takes the recorded path.
        key, known = scope.next_value("has_model")
        configured = self._services.spec.models.get(scope.worker.name) is not None
        return bool((known or scope.keep(key, "has_model", configured)).value)

    async def work(self, scope: Scope) -> Any:
        """Have the worker's model do its step."""
        ctx, worker = scope.context, scope.worker
        input = scope.input
        goal = " ".join(
            filter(None, [ctx.step.task, as_text(input if ctx.item is None else ctx.item)])
        )
        recalled = await recall(self._services, scope, goal[:_GOAL_CHARACTERS], in_prompt=True)
        history, topic, needed = None, goal, list(ctx.step.must_call)
        if known := recalled.get("history"):
            scope.worker = equipped(worker, known["keeps"], bool(known["requests"]))
            history = History(scope, known, self._services.spec.workers)
            topic, needed = history.topic(goal), [*needed, *history.tools_in_use(worker)]
        earlier = [
            write
            for write in scope.recording.tracks[scope.step].writes.values()
            if write.intent.attempt < scope.attempt
        ]
        writes = [*scope.inherited, *earlier]
        made = prompts.writes_made(writes)
        sections = {
            "Memories": recalled.get("memories") or [*recalled.get("shown", {}).values()],
            "Summary of the conversation so far": recalled.get("summary"),
            "Recent turns": recalled.get("turns"),
            WAITING: known and known["requests"],
            "Your scratchpad": ctx.scratchpad,
            "Results of earlier steps": await self._condensed(scope, ctx.results),
            "Already done, so do not do it again": made,
            "Arguments": ctx.args,
            "Your item": ctx.item,
        }
        for write in (write for write in writes if write.status == "ok"):
            scope.evidence.add_from("tool", write.result, write.args)
            scope.evidence.add_from("note", write.args)
        toolset = Toolset(scope)
        await toolset.choose(topic, needed)
        opening = prompts.user(ctx.step.task, input, sections)
        return await self._converse(scope, goal, opening, worker.output, toolset, history)

    async def generate(self, scope: Scope, prompt: str, data: Any, output: Any) -> Any:
        if scope.context.idempotency_key or not isinstance(prompt, str):
            raise KingpostError("generate takes a prompt as text, in a worker and not in a tool.")
        scope.evidence.add_from("operator", prompt)
        scope.evidence.add(data)
        shown = await self._condensed(scope, data if isinstance(data, dict) else {"data": data})
        opening = prompts.user(prompt, None, {"Data": None if data is None else shown})
        return stored(output, await self._converse(scope, prompt, opening, output))

    def inner_agent(self, scope: Scope) -> Any:
        from kingpost.runtime.agent.langchain.inner_agent import InnerAgent

        return InnerAgent(scope, self.model_calls, partial(self._in_english, scope))

    async def recollect(self, scope: Scope, query: str) -> Json:
        return await recall(self._services, scope, query)

    async def withdraw(self, scope: Scope, request: str) -> bool:
        store, record = self._services.store, scope.journal.record

        async def cancel() -> bool:
            session = turn_queue.session_of(record)
            if not scope.mode.real:
                return True
            withdrawal = partial(
                turn_queue.withdraw, session=session, request=request, by_run=record.id
            )
            if run := await store.database.write(withdrawal):
                await end_unheld(store, run)
            return run is not None

        return bool(await scope.once("withdrawn", cancel))

    async def delegate(self, scope: Scope, team: Any, task: Task, nth: int | None) -> Any:
        child = await delegation.delegate(scope, team, task, nth)
        return plain(child.last.whole.output) if nth is None else delegation.report(child)

    def model_calls(self, scope: Scope, goal: str) -> ModelCalls:
        spec = self._services.spec
        model = spec.models.get(scope.worker.name, spec.model)
        return ModelCalls(self._services, scope, model, goal[:_GOAL_CHARACTERS])

    async def _converse(
        self,
        scope: Scope,
        goal: str,
        opening: Json,
        output: Any,
        toolset: Toolset | None = None,
        history: History | None = None,
    ) -> Any:
        instructions = await instructions_for(scope)
        scope.evidence.add_from("operator", instructions)
        model_calls = self.model_calls(scope, goal)
        translate = partial(self._in_english, scope)
        loop = AgentLoop(
            scope, model_calls, instructions, opening, output, toolset, translate, history
        )
        return await loop.answer()

    async def _in_english(self, scope: Scope, text: str) -> str:
        request = Request([prompts.user(_TRANSLATE, None, {"Text": text})])
        reply = await self.model_calls(scope, _TRANSLATE).reply(request)
        return reply.text if reply.finish == "stop" and reply.text.strip() else text

    async def _condensed(self, scope: Scope, results: Json) -> Json:
        task = scope.context.step.task

        async def summarise(topic: str, text: str, tokens: int) -> str:
            ask = (
                f"Summarise this data about {topic} in at most {max(tokens // 2, 10)} words, by "
                f"theme, with its ids and numbers exact. It will be used for: {task or 'a report'}"
            )
            opening = prompts.user(ask, None, {"Data": text})
            return str(
                await AgentLoop(scope, self.model_calls(scope, ask), "", opening, None).answer()
            )

        return results and await condense(results, scope.worker.fan_in_tokens, summarise)
