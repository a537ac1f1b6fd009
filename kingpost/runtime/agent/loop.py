"""A model's tool loop, with every correction bounded."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from kingpost.core.chat import ChatMessage, Reply, Request, ToolCall
from kingpost.core.errors import Escalate
from kingpost.core.events import Called, CallEnded, CheckFailed
from kingpost.core.jsonish import Json, as_text
from kingpost.core.outputs import InvalidOutput, parsed, schema_of, stored
from kingpost.models.providers.replies import CALL_MARK, broken_call
from kingpost.runtime.agent import prompts
from kingpost.runtime.agent.answers import Translate, model_problems, own_problems
from kingpost.runtime.agent.history import History
from kingpost.runtime.agent.model_call import ModelCalls
from kingpost.runtime.agent.must_call import MustCall, Nudge, missing_calls
from kingpost.runtime.agent.sent_back import SentBackWrites
from kingpost.runtime.agent.sentences import Draft, may_release
from kingpost.runtime.agent.toolset import Toolset, search_tools
from kingpost.tools.gateway import call_tool, count_call, refuse
from kingpost.tools.loops import LoopWatch
from kingpost.tools.scope import Scope
from kingpost.tools.trimming import for_model

CORRECTIONS = {"format": 1, "check": 1, "loop": 1, "cut": 2, "call": 3}
"""How often a model is set right for each kind of mistake before the step is escalated."""
_UNSEEN = "The user saw neither it nor this note, so do not mention them or apologise."


class AgentLoop:
    """With a `toolset` it is a worker's whole step; without, one checked answer for its code."""

    def __init__(
        self,
        scope: Scope,
        model_calls: ModelCalls,
        instructions: str,
        opening: ChatMessage,
        output: Any,
        toolset: Toolset | None = None,
        translate: Translate | None = None,
        history: History | None = None,
    ) -> None:
        self._scope, self._model_calls, self._toolset = scope, model_calls, toolset
        self._instructions, self._output, self._schema = instructions, output, schema_of(output)
        self._history, earlier = history, history.messages() if history else []
        system = f"{instructions}\n{history.instructions}".strip() if history else instructions
        self._messages = [prompts.system(system, self._schema), *earlier, opening]
        self._mistakes: Counter[str] = Counter()
        self._loops = LoopWatch()
        self._force: Sequence[str] = ()
        self._must_call, self._sent_back = MustCall(scope, toolset), SentBackWrites(scope, toolset)
        self._translate = translate
        self._answer_only = False

    async def answer(self) -> Any:
        """The checked answer, as an instance of the output type. Otherwise it raises `Escalate`."""
        while True:
            reply = await self._reply()
            forced, self._force, self._answer_only = bool(self._force), (), False
            if reply.finish in ("refusal", "filter"):
                cause = (
                    "refused" if reply.finish == "refusal" else "was stopped by a content filter"
                )
                raise Escalate(f"The model {cause}. {reply.text[:300]}".strip())
            if reply.finish == "length":
                self._cut_off(reply)
            elif reply.calls:
                await self._act(reply, forced)
            elif nudge := self._must_call.nudge() or self._sent_back.reminder():
                self._steer(nudge)
            elif accepted := await self._accept(reply):
                return accepted[0]

    async def _reply(self) -> Reply:
        if self._toolset and may_release(self._scope):
            draft, is_answer = Draft(self._scope, self._instructions, self._history), False
            try:
                reply = await self._model_calls.reply(self._request(), draft.hear)
                is_answer = reply.finish == "stop" and not reply.calls
            finally:
                await draft.close(is_answer)
        else:
            reply = await self._model_calls.reply(self._request())
        if self._history:
            await self._history.look_back(reply)
        return reply

    def _request(self) -> Request:
        tools = self._toolset.specs if self._toolset and not self._answer_only else ()
        # Many servers stop calling tools once a response format is set.
        force = tuple(map(self._toolset.alias, self._force)) if self._toolset else ()
        output = None if tools else self._schema
        return Request(self._messages, tools, output, force)

    def _correct(self, kind: str, problem: str, work: Any = None) -> None:
        self._mistakes[kind] += 1
        if self._mistakes[kind] > CORRECTIONS[kind]:
            raise Escalate(problem, work)

    def _cut_off(self, reply: Reply) -> None:
        self._correct("cut", "The model's reply kept being cut off at its length limit.")
        lost = f"Your call of {reply.calls[-1].name[:64]}" if reply.calls else "Your answer"
        again = f"{lost} was cut off at the length limit, and nothing was done. Make it shorter."
        self._messages.append(prompts.turn(again))

    async def _act(self, reply: Reply, forced: bool) -> None:
        scope, tools = self._scope, self._scope.worker.toolbox
        message = reply.message()
        if self._toolset:
            reply = replace(reply, calls=[self._toolset.meant(call) for call in reply.calls])
        parsed_calls = [(call, _arguments(call)) for call in reply.calls]
        for sent, (_, args) in zip(message["tool_calls"], parsed_calls, strict=True):
            if isinstance(args, str):
                sent["function"]["arguments"] = "{}"  # servers refuse broken JSON in the history
        known = [tools.get(call.name) for call in reply.calls]
        self._sent_back.begin_reply([(call.name, args) for call, args in parsed_calls])
        if len(known) > 1 and all(t and not (t.writes or t.local or t.approval) for t in known):
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._call(*pair)) for pair in parsed_calls]
            outcomes = [task.result() for task in tasks]
        else:
            outcomes = [await self._call(*pair) for pair in parsed_calls]
        for tool, outcome in zip(known, outcomes, strict=True):
            self._sent_back.see(outcome)
            if tool and tool.writes and outcome.status == "ok" and not outcome.repeat:
                self._mistakes["call"] = 0  # each write of a long task has its own corrections
        invalid = next((o for o in outcomes if o.status == "invalid"), None)
        if invalid:
            self._correct("call", f"The model kept making invalid calls. {invalid.error}")
        # A weak model copies its own mistakes, so one about to be steered is not shown them.
        hide = invalid and not invalid.ungrounded and self._must_call.hides_mistakes()
        loop, answers, kept = "", [], []
        for sent, tool, outcome in zip(message["tool_calls"], known, outcomes, strict=True):
            if outcome.status != "invalid":
                loop = self._loops.see(outcome, polling=bool(tool and not tool.cache)) or loop
            if outcome.status != "invalid" or not hide:
                content = for_model(tool, outcome)
                answers.append({"role": "tool", "tool_call_id": sent["id"], "content": content})
                kept.append(sent)
        if kept:
            self._messages += [{**message, "tool_calls": kept}, *answers]
        if loop:
            scope.note_once(CheckFailed(check="loop", problems=[loop]))
            self._correct("loop", f"The model went round in a loop: {loop}.")
            stop = f"Stop: {loop}. Do something else, or answer with what you have."
            self._messages.append(prompts.turn(stop))
            self._answer_only = any(outcome.repeat for outcome in outcomes)
        if (invalid or loop) and (nudge := self._must_call.nudge()):
            self._steer(nudge)
        elif invalid:
            self._force = self._sent_back.look_up()
        elif forced and scope.context.step.must_call and not (loop or missing_calls(scope)):
            self._messages.append(prompts.turn("That is done. Now give your answer."))

    def _steer(self, nudge: Nudge) -> None:
        self._force, self._answer_only = nudge.tools, False
        self._messages.append(prompts.turn(nudge.text))

    async def _call(self, call: ToolCall, args: Json | str) -> CallEnded:
        scope, toolset = self._scope, self._toolset
        if toolset is None:
            return refuse(scope, call.name, {}, "There are no tools here. Answer from the data.")
        if isinstance(args, str):
            return refuse(scope, call.name, {}, args)
        if toolset.searchable and call.name == search_tools.name:
            count_call(scope)
            found = await toolset.search(as_text(args.get("query")))
            text = f"ok: you can now call {', '.join(found)}" if found else "ok: nothing matches"
            return Called(status="ok", tool=call.name, args=args, shown=text)
        return await call_tool(scope, call.name, args, proposed=True)

    def _remedy(self, failed: Collection[str], wrote: bool) -> str:
        """Told only to put it right, a weak model rewords what it should have done."""
        worker, succeeded = self._scope.worker, self._scope.succeeded
        if (
            self._toolset
            and "claim" in failed
            and not wrote
            and any(t.writes for t in worker.tools)
        ):
            return "Words do nothing. If it is due, call the tool now. If not, say it is not done."
        if self._toolset and "ungrounded" in failed and worker.reads and not succeeded:
            return "Call a tool to look it up, or leave it out."
        if "ungrounded" in failed:
            return "Put that right, or show each step of a sum, and answer again."
        return "Put that right, and answer again."

    def _quoted_call(self, text: str) -> str | None:
        """The tool whose call a text answer spells out as JSON, which no user should be sent."""
        if self._toolset is None or self._schema is not None or '"arguments"' not in text:
            return None
        names = (self._toolset.meant(call).name for call in broken_call(text))
        return next((name for name in names if name in self._scope.worker.toolbox), None)

    async def _accept(self, reply: Reply) -> tuple[Any] | None:
        scope = self._scope
        if not CALL_MARK.search(reply.text) and (name := self._quoted_call(reply.text)):
            problem = f"{name} was not run: its call stood among other text."
            scope.note_once(CheckFailed(check="format", problems=[problem]))
            self._correct("format", problem, reply.text)
            # A write is never forced, since the model may only have been describing it. The reply
            # is left out, or a weak model would copy it.
            self._force = [name] if name in scope.worker.reads else ()
            text = f"Your reply was not sent, and {problem} If {name} is due now, reply with the "
            self._messages.append(
                prompts.turn(f"{text}tool call alone. If not, answer without it.")
            )
            return None
        try:
            if CALL_MARK.search(reply.text):
                raise InvalidOutput("That is a tool call, and an answer is wanted, in words.")
            answer = parsed(self._output, reply.text)
        except InvalidOutput as error:
            scope.note_once(CheckFailed(check="format", problems=[str(error)]))
            self._correct("format", str(error), reply.text or None)
            self._answer_only = self._schema is not None
            self._messages += [reply.message(), prompts.turn(f"{error} Answer again.")]
            return None
        data = stored(self._output, answer)
        found = await model_problems(
            scope, data, self._instructions, self._translate, self._history
        )
        if self._toolset is not None and (own := await own_problems(scope, answer)):
            found["own"] = own
        if not found:
            if undone := self._sent_back.undone(reply.text):
                raise Escalate(undone, data)
            return (answer,)
        for check, problems in found.items():
            scope.note_once(CheckFailed(check=check, problems=problems))
        summary = " ".join([problem for problems in found.values() for problem in problems][:5])
        self._correct(
            "check", f"The answer failed its checks. {summary}", None if "leak" in found else data
        )
        # Otherwise a model may "put right" a misquoted amount by writing again.
        wrote = any(tool.writes and tool.name in scope.succeeded for tool in scope.worker.tools)
        self._answer_only = wrote and "ungrounded" in found
        rewrite = f"Your answer was not accepted. {summary} {self._remedy(found, wrote)} {_UNSEEN}"
        self._messages += [reply.message(), prompts.turn(rewrite)]
        return None


def _arguments(call: ToolCall) -> Json | str:
    """A call's arguments, or what is wrong with them."""
    try:
        args = from_json(call.arguments.strip() or "{}", allow_inf_nan=False)
    except ValueError as error:
        return f"The arguments of {call.name[:64]} are not valid JSON: {error}."
    return args if isinstance(args, dict) else "The arguments must be one JSON object."
