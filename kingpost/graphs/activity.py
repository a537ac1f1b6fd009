"""Puts what a run does into the `custom` and `messages` streams of whoever called the graph."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from langchain_core.messages import AIMessage, ToolMessage
from langgraph.config import get_stream_writer
from langgraph.graph.message import push_message

from kingpost.core.jsonish import as_text, plain
from kingpost.core.recording import Event
from kingpost.store.journal import Journal

Describe = Callable[[Event], object]
"""Gives the public form of a journal event, or None."""


def reporting(journal: Journal, describe: Describe) -> AbstractContextManager[None]:
    """Each event is reported from the node whose work it is, since it is heard in that task."""

    def report(event: Event) -> None:
        if (public := describe(event)) is not None:
            get_stream_writer()({"event": type(public).__name__, "run": event.run, **plain(public)})
        if (message := _message(event)) is not None:
            push_message(message, state_key=None)

    return journal.store.watching(journal.record.id, report)


def _message(event: Event) -> AIMessage | ToolMessage | None:
    """A model that is really called streams its own messages, through LangChain's callbacks."""
    data, id = event.data, f"{event.run}-{event.seq}"
    if event.kind == "model" and data.get("recorded") and data["reply"]["text"]:
        return AIMessage(data["reply"]["text"], id=id, name=data["worker"])
    if event.kind in ("call", "outcome"):
        ok = data["status"] == "ok"
        return ToolMessage(
            as_text(data.get("result")) if ok else data.get("error", data["status"]),
            id=id,
            name=data["tool"],
            tool_call_id=data["key"],
            status="success" if ok else "error",
        )
    return None
