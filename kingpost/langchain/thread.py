"""Reads from a thread's messages which turn a call belongs to, and what its model had seen."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from kingpost.core.events import Proposed
from kingpost.core.jsonish import digest, plain
from kingpost.core.task import MAX_NAME, Task
from kingpost.graphs.external.internals import CHECKPOINTER, graph_namespace
from kingpost.models.providers.messages import finish_reason
from kingpost.models.providers.replies import is_whole
from kingpost.runtime.agent.langchain.sources import origin_of, sources_in
from kingpost.runtime.agent.langchain.tools import AgentCall, calls_in
from kingpost.runtime.agent.sent_back import being_read

_SAID = 20_000
"""Characters of the user's message that are kept as the run's input."""


class Mark(NamedTuple):
    """What tells a turn from another in the same words at the same place in its thread."""

    message: str
    remembered: bool
    """The thread has a checkpointer, so it lacks an earlier turn only if it has lost it."""
    replies: list[str | None]
    """The ids of the turn's replies so far."""


class Turn:
    """A thread as it stands at a call. A turn is all that follows the user's latest message."""

    def __init__(self, call: AgentCall) -> None:
        assert call.runtime is not None
        self._call, self._runtime, messages = call, call.runtime, call.messages
        replies = [n for n, message in enumerate(messages) if isinstance(message, AIMessage)]
        end = replies[-1] + 1 if replies else len(messages)
        self.messages = messages[:end]
        said = (n for n in reversed(range(end)) if isinstance(messages[n], HumanMessage))
        start = next(said, 0)
        self._own = self.messages[start:]
        self._after = next((messages[n].id for n in reversed(replies) if n < start), None)

    @property
    def mark(self) -> Mark:
        known, info = self._runtime.config.get("configurable", {}), self._runtime.execution_info
        outermost = info is not None and not graph_namespace(info.checkpoint_ns)
        replies = [message.id for message in self._own if isinstance(message, AIMessage)]
        return Mark(_identity(self._own[0]), outermost and bool(known.get(CHECKPOINTER)), replies)

    @property
    def is_cut_off(self) -> bool:
        """LangChain completes a streamed call that ended early, so that 1200 becomes 12."""
        return not is_whole(finish_reason(self.messages[-1].response_metadata))

    def has_called(self, tools: Collection[str]) -> bool:
        return any(name in tools for reply in calls_in(self._own) for name, _ in reply)

    def task(self, team: str, kept: Mapping[str, Any] | None) -> Task:
        """The turn as a run. Its session is the thread or, with none, the first message. Its id
        does not rest on that of the user's message, which a crash can keep from being saved."""
        known, context = self._runtime.config.get("configurable", {}), self._runtime.context
        given = context if isinstance(context, Mapping) else {}
        user = _name(getattr(context, "user_id", given.get("user_id", known.get("user_id"))))
        text = str(self._own[0].text)
        said = text if origin_of(self._own[0]) == "user" else ""
        task = partial(Task, said[:_SAID], user=user, context=kept)
        if (session := _name(known.get("thread_id"))) is None:
            session = digest(_identity(self.messages[0]), user, task().checked_context())[:20]
        return task(id=digest(team, session, self._after, text)[:20], session=session)

    def proposal(self, instructions: str, writes: Collection[str]) -> Proposed:
        """The call, with its sources. It is known by its place among the like calls of the turn,
        and not by its id, which a model that is asked again after a crash gives anew."""
        call, replies = self._call, calls_in(self._own)
        name, last = call.tool.name, self._own[-1]
        ids = [made["id"] for made in last.tool_calls] if isinstance(last, AIMessage) else []
        place = ids.index(self._runtime.tool_call_id) if self._runtime.tool_call_id in ids else 0
        before = [made for reply in replies[:-1] for made in reply] + replies[-1][:place]
        nth = before.count(replies[-1][place])
        reads = {tool.name for tool in self._runtime.tools} - {*writes}
        given = [{"origin": "operator", "text": instructions}] if instructions else []
        return Proposed(
            call=f"{digest(name, call.args)[:24]}.{nth}",
            tool=call.tool.name,
            args=plain(call.args),
            sources=[*given, *sources_in(self.messages)],
            being_read=sorted(being_read(replies, reads)),
            reads=bool(reads),
        )


def _identity(message: BaseMessage) -> str:
    return digest(message.id, str(message.text))[:20]


def _name(given: object) -> str | None:
    """A thread's or user's id as a run may have it."""
    if given is None:
        return None
    fits = 0 < len(text := str(given)) <= MAX_NAME and text.isprintable()
    return text if fits else digest(text)
