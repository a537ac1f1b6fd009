"""Turns an `interrupt()`, in a graph that a worker's code runs, into a question to a person.

The step starts again once it is answered, and this time `interrupt()` returns the answer.
LangGraph has no public way to answer a graph that somebody else invokes. So, as each graph starts,
a callback finds its config on the stack and gives it a parent's scratchpad that has the answers.
"""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from itertools import islice
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook
from langgraph._internal._constants import CONFIG_KEY_CHECKPOINTER, CONFIG_KEY_SCRATCHPAD
from langgraph._internal._scratchpad import PregelScratchpad
from langgraph.errors import GraphInterrupt
from langgraph.pregel import Pregel
from langgraph.types import interrupt

from kingpost.core.errors import Escalate
from kingpost.core.jsonish import as_text
from kingpost.core.signals import Pause
from kingpost.core.tool import IN_WORKER
from kingpost.store.checkpoints import Checkpointer
from kingpost.tools.gateway.ask import answer_to, decision, question_subject
from kingpost.tools.scope import Scope

_AT_BREAKPOINT = (
    "Its graph was left at an interrupt_before or interrupt_after. To ask a person, give the tool "
    "approval=True, or call interrupt() in a node."
)
_NO_PARENT = PregelScratchpad(
    step=0,
    stop=0,
    call_counter=int,
    interrupt_counter=int,
    subgraph_counter=int,
    resume=[],
    get_null_resume=lambda _: None,
)


class _Interrupts(BaseCallbackHandler):
    run_inline = raise_error = True
    ignore_llm = ignore_chat_model = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.unanswered: dict[str, str] = {}
        """The questions that have stopped this entry, by subject."""
        self._running: dict[UUID, FrameType] = {}
        self.at_breakpoint: set[object] = set()
        """The threads that stand at an `interrupt_before` or `interrupt_after`."""

    def on_chain_start(self, *_: Any, run_id: UUID, **__: Any) -> None:
        start = IN_WORKER.get() and _caller(Pregel.stream.__code__, Pregel.astream.__code__)
        if not start or isinstance(start.f_locals["self"].checkpointer, Checkpointer):
            return
        self._running[run_id] = start
        known = start.f_locals["config"]["configurable"]
        parent = known.get(CONFIG_KEY_SCRATCHPAD, _NO_PARENT)
        known[CONFIG_KEY_SCRATCHPAD] = replace(parent, get_null_resume=self._answer)
        if isinstance(known.get(CONFIG_KEY_CHECKPOINTER), Checkpointer):
            known[CONFIG_KEY_CHECKPOINTER] = None  # the team's, from which it would never resume

    def on_chain_end(self, *_: Any, run_id: UUID, **__: Any) -> None:
        graph = self._running.pop(run_id, None)
        loop = graph.f_locals.get("loop") if graph else None
        if loop and (loop.interrupt_before or loop.interrupt_after):
            thread = loop.config["configurable"].get("thread_id")
            self.at_breakpoint.discard(thread)
            if loop.status.startswith("interrupt"):
                self.at_breakpoint.add(thread)

    def _answer(self, consume: bool) -> Any:
        scope, asking = self._scope, _caller(interrupt.__code__)
        assert asking and asking.f_back
        if asking.f_back.f_globals["__name__"].startswith("kingpost."):
            return None  # a team's graph, whose requests are decided as that team's
        question = as_text(asking.f_locals["value"])
        subject = question_subject(scope, question)
        if scope.reentry:
            scope.reentry.meet(subject)
        if (ask := scope.recording.asks.get(subject)) and ask.status != "pending":
            return answer_to(scope, subject)
        self.unanswered[subject] = question
        scope.paused_on.append(subject)
        raise Pause


def _caller(*codes: CodeType) -> FrameType | None:
    near = islice(walk_stack(sys._getframe()), 12)
    return next((frame for frame, _ in near if frame.f_code in codes), None)


_LISTENING = ContextVar[_Interrupts | None]("inner_graphs", default=None)
register_configure_hook(_LISTENING, inheritable=False)


@asynccontextmanager
async def interrupts_as_questions(scope: Scope) -> AsyncIterator[None]:
    outer = _LISTENING.set(heard := _Interrupts(scope))
    try:
        yield
        if heard.at_breakpoint:
            raise Escalate(_AT_BREAKPOINT)
    except GraphInterrupt as stop:  # from a graph that has no thread of its own
        if stop.args[0]:
            raise
        raise Escalate(_AT_BREAKPOINT) from None
    except Pause:
        for subject, question in [*heard.unanswered.items()]:
            with suppress(Pause):
                await decision(scope, subject, "question", question)
        raise
    finally:
        _LISTENING.reset(outer)
