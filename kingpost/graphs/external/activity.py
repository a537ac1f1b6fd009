"""Puts what a run does into the `custom` and `messages` streams of whoever called the graph."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from langchain_core.messages import AIMessage, ToolMessage
from langgraph.config import get_stream_writer
from langgraph.graph.message import push_message

from kingpost.core.events import CallEnded, Event, ModelCalled
from kingpost.core.jsonish import as_text, plain
from kingpost.store.journal import Journal

Describe = Callable[[], Callable[[Event], Iterable[object]]]
"""Makes a function that gives the public forms of one run's events, in order."""


def reporting(journal: Journal, describe: Describe) -> AbstractContextManager[None]:
    """Each event is reported from the node whose work it is, since it is heard in that task."""

    public_forms = describe()

    def report(event: Event) -> None:
        for public in public_forms(event):
            get_stream_writer()({"event": type(public).__name__, "run": event.run, **plain(public)})
        if (message := _message(event)) is not None:
            push_message(message, state_key=None)

    return journal.store.watching(journal.record.id, report)


def _message(event: Event) -> AIMessage | ToolMessage | None:
    """A model that is really called streams its own messages, through LangChain's callbacks."""
    id = f"{event.run}-{event.seq}"
    if isinstance(event, ModelCalled) and event.recorded and event.reply.text:
        return AIMessage(event.reply.text, id=id, name=event.worker)
    if isinstance(event, CallEnded):
        ok = event.status == "ok"
        return ToolMessage(
            as_text(event.result) if ok else event.error or event.status,
            id=id,
            name=event.tool,
            tool_call_id=event.key,
            status="success" if ok else "error",
        )
    return None
