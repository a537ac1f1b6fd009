"""LangChain's messages as the evidence that a model's writes are held to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage

from kingpost.checks import Action
from kingpost.checks.evidence import Origin
from kingpost.checks.verbs import FAMILY, verb
from kingpost.checks.walking import name_words
from kingpost.core.jsonish import Json, digest
from kingpost.tools.scope import Scope
from kingpost.tools.trimming import NOT_RUN, data_in

_WORDS = ("text", "reasoning", "thinking")


def sources_in(messages: Sequence[BaseMessage]) -> Iterator[Json]:
    """The `origin` and `text` of each message, with the `tool` and `args` behind a result."""
    calls: dict[str | None, Any] = {}
    for message in messages:
        source: Json = {"origin": origin_of(message), "text": str(message.text)}
        if isinstance(message, AIMessage):
            calls |= {call["id"]: call for call in message.tool_calls}
        elif any(
            isinstance(part, dict) and part.get("type") not in _WORDS for part in message.content
        ):
            yield {"origin": "file", "text": ""}
        if isinstance(message, ToolMessage) and (call := calls.get(message.tool_call_id)):
            source |= {"tool": call["name"], "args": call["args"]}
        if source["text"] and not source["text"].startswith(NOT_RUN):
            yield source


def origin_of(message: BaseMessage) -> Origin:
    if isinstance(message, ToolMessage):
        return "error" if message.status == "error" else "tool"
    if isinstance(message, AIMessage) or message.additional_kwargs.get("lc_source"):
        return "note"  # LangChain's summary of earlier messages is a model's too
    return "operator" if isinstance(message, SystemMessage) else "user"


def _names_an_action(tool: str) -> bool:
    """As `send_mail` does and `get_refund` does not. A foreign tool declares no risk."""
    return any(verb(word) in FAMILY.values() for word in name_words(tool)[:1])


class ThreadEvidence:
    """Adds each source to a step's evidence once, however often its thread is read."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._seen = {digest({"origin": "user", "text": scope.input})}  # which the step has
        self._given: set[tuple[str, str]] = set()
        self.writes: list[Action] = []
        """Those that only the messages show: of an earlier turn, or of a foreign tool."""

    def given(self, tool: str, text: str) -> None:
        """Pass over a result that the gateway has added itself."""
        self._given.add((tool, text))

    def add(self, sources: Iterable[Json]) -> None:
        scope = self._scope
        for source in sources:
            origin, name, text = source["origin"], source.get("tool", ""), source["text"]
            if (name, text) in self._given or (key := digest(source)) in self._seen:
                continue
            self._seen.add(key)
            if origin == "file":
                scope.evidence.files["message"] = False
            elif (tool := scope.worker.toolbox.get(name)) is None:
                scope.evidence.add_from(origin, text, source.get("args"))
                if origin == "tool" and _names_an_action(name):
                    self.writes.append(Action(name, "", source["args"], text))
            else:
                scope.evidence.add_from(origin, data_in(text), source["args"], tool.description)
                if origin == "tool" and tool.writes:
                    scope.shown_writes.append((tool.name, source["args"]))
                    self.writes.append(
                        Action(name, tool.description, source["args"], data_in(text))
                    )
            if origin == "tool":
                scope.succeeded.add(name)
