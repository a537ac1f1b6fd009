"""What a model worker knows of its session: earlier messages, evidence, writes and requests."""

from collections.abc import Iterator, Sequence
from typing import Any

from kingpost.checks import Action
from kingpost.checks.arguments import id_key, targets
from kingpost.checks.evidence import Origin
from kingpost.checks.states import shape
from kingpost.core.chat import ChatMessage, Reply
from kingpost.core.jsonish import Json, as_text, dumps
from kingpost.core.run import show_call
from kingpost.core.turns import Part
from kingpost.core.worker import Worker
from kingpost.memory import transcript
from kingpost.memory.window import SUMMARY, figures_in
from kingpost.runtime.agent import prompts
from kingpost.runtime.agent.session_tools import colleagues, withdraw_request
from kingpost.store.memory import sessions
from kingpost.store.memory.turn_queue import session_of
from kingpost.tools.gateway.earlier_turns import writes_in
from kingpost.tools.scope import Scope
from kingpost.tools.trimming import MAX_CHARACTERS, as_data

_ORIGINS: dict[str, Origin] = {"answer": "answer", "person": "operator", "note": "note"}
_WRITERS, _WRITES = 5, 20
"""A claim of action may rest on so many of the latest writes, of so many runs."""
_LOOKED_UP, _TURNS_EACH = 8, 3


async def standing(scope: Scope) -> Json:
    """The session's latest `writes` that stand, and the `requests` that its other runs wait for."""
    record = scope.journal.record
    session = session_of(record)
    events, requests = await scope.journal.store.database.read(
        lambda conn: (
            sessions.write_events(conn, session, (), record.origin, most=_WRITERS),
            sessions.requests(conn, session, record.origin),
        )
    )
    writes = [write for write in writes_in(scope, events) if write.stands][-_WRITES:]
    return {
        "writes": [{"tool": w.tool, "args": w.args, "result": w.result} for w in writes],
        "requests": [
            {"id": ask.id, "about": "An answer to the user" if ask.draft else ask.summary[:500]}
            for ask in requests
            if ask.kind != "doubt"
        ],
    }


class History:
    """`known` is what the step journalled, so that it starts again with the same prompt."""

    def __init__(self, scope: Scope, known: Json, workers: Sequence[Worker]) -> None:
        self.instructions = colleagues(scope.worker, workers) if known["keeps"] else ""
        self._scope, self._known, self._tools = scope, known, scope.worker.toolbox
        self.is_waiting = bool(known["requests"])
        self._parts: list[Part] = known["parts"]
        self._writes: list[Json] = list(known["writes"])
        self._looked_up: set[str] = set()
        self._text = ""
        scope.evidence.add_from("answer", known["summary"] or None)
        scope.evidence.add_from("error", known["requests"] or None)
        self._add_evidence(_not_undone(self._parts))

    @classmethod
    async def of_writes(cls, scope: Scope) -> "History":
        """The session's writes and requests alone, for an agent that keeps its own messages."""
        known = await scope.once("standing", lambda: standing(scope))
        return cls(scope, {"keeps": False, "parts": [], "summary": "", **known}, ())

    def messages(self) -> list[ChatMessage]:
        """A worker is shown what everyone said, and the calls of the tools that it has."""
        summary = self._known["summary"]
        found = [prompts.turn(SUMMARY + as_data(summary))] if summary else []
        for place, part in enumerate(self._parts):
            found += self._shown(part, f"call{place:05}")
        return found

    def topic(self, goal: str) -> str:
        """What to choose among many tools by, since "yes" alone says nothing."""
        recent = transcript.words(self._parts)[-4:]
        return " ".join([goal, *(message["content"][:500] for message in reversed(recent))])

    def tools_in_use(self, declared: Worker) -> list[str]:
        """Those that the session has added to the worker's own, and those that it called last."""
        called = (part.get("tool", "") for part in reversed(self._parts))
        recent = [name for name in dict.fromkeys(called) if name in self._tools][:5]
        return [*(name for name in self._tools if name not in declared.toolbox), *recent]

    async def look_back(self, reply: Reply) -> None:
        """Take as evidence the folded turns that hold the ids and numbers of a reply."""
        if not (folded := self._known["folded"]):
            return
        scope, said = self._scope, " ".join([reply.text, *(call.arguments for call in reply.calls)])
        words = [word for f in figures_in(said) if len(word := f.lstrip("#$¥€£")) > 1]
        if words and not self._text:
            self._text = dumps(self._parts)
        seen = self._text + dumps(
            [scope.input, *(getattr(e, "result", 0) for e in scope.track.calls)]
        )
        if all(word in seen or word in self._looked_up for word in words):
            return
        wanted = [word for word in words if word not in self._looked_up][:_LOOKED_UP]
        self._looked_up.update(wanted)
        session = session_of(scope.journal.record)

        async def read() -> list[Part]:
            turns = await scope.journal.store.database.read(
                lambda conn: sessions.mentioning(conn, session, wanted, folded, _TURNS_EACH)
            )
            parts = [part for turn in turns for part in turn.parts if part["kind"] != "exchange"]
            for part in parts:
                part.pop("memories", None)  # it may have been forgotten since
            return parts

        parts = await scope.once("folded_turns", read)
        self._add_evidence(parts := [p for p in _not_undone([*parts, *self._parts]) if p in parts])
        for part in parts:
            tool = self._tools.get(part.get("tool", ""))
            write = {name: part.get(name) for name in ("tool", "args", "result")}
            if tool and tool.writes and "result" in part and write not in self._writes:
                self._writes.append(write)

    def writes_behind(self, answer: Any) -> list[Action]:
        """The earlier writes that an answer may report. One is left out once the conversation has
        moved on to another target of its kind, or "it is refunded" would pass for every order."""
        withdrew = withdraw_request.name in self._scope.succeeded
        return [Action("cancel_request", withdraw_request.description)] * withdrew + [
            Action(w["tool"], self._about(w["tool"]), w["args"], w["result"])
            for w in self._writes
            if self._is_current(set(targets(w["args"]).values()), answer)
        ]

    def _is_current(self, ids: set[str], answer: Any) -> bool:
        kinds = set(map(shape, ids))
        said = (part["content"] for part in reversed(self._parts) if "content" in part)
        for text in (answer, self._scope.input, *said):
            named = {id for f in figures_in(as_text(text)) if shape(id := id_key(f)) in kinds}
            if named:
                return not named.isdisjoint(ids)
        return True

    def _about(self, tool: str) -> str:
        return self._tools[tool].description if tool in self._tools else ""

    def _shown(self, part: Part, id: str) -> Iterator[ChatMessage]:
        own = part.get("worker") == self._scope.worker.name
        if part["kind"] == "user":
            memories = list(part.get("memories", {}).values())
            yield prompts.user("", part["content"], {"Memories": memories})
        elif "content" in part:
            # A provider's own fields, such as signed reasoning, go back only to the same worker.
            extra = part.get("extra", {}) if own else {}
            yield {"role": "assistant", "content": as_text(part["content"]), **extra}
        elif own and part["kind"] == "exchange":
            yield from part["messages"]
        elif messages := transcript.exchange(part, id):
            calls = [c for c in messages[0]["tool_calls"] if c["function"]["name"] in self._tools]
            ids = {call["id"] for call in calls}
            if calls:
                yield {"role": "assistant", "content": None, "tool_calls": calls}
            for result in (m for m in messages[1:] if m.get("tool_call_id") in ids):
                text = result["content"]
                yield {
                    **result,
                    "content": as_data(text[:MAX_CHARACTERS]) if "tool" in part else text,
                }

    def _add_evidence(self, parts: Sequence[Part]) -> None:
        add = self._scope.evidence.add_from
        for part in parts:
            if part["kind"] == "user":
                add("reply" if part.get("by") else "user", part["content"])
                add("reply", list(part.get("memories", {}).values()) or None)
            elif "content" in part:
                add(_ORIGINS[part["kind"]], part["content"])
            elif (tool := self._tools.get(part.get("tool", ""))) and not tool.local:
                add("tool", part.get("result"), part["args"], tool.description)
                add("error", part.get("error"), part["args"])
                add("note", part["args"] if tool.writes and "result" in part else None)


def _not_undone(parts: Sequence[Part]) -> list[Part]:
    """A write that was later undone is no longer on record, and nor is what the team said
    between the two."""
    kept: list[Part] = []
    for part in parts:
        if undone := part.get("undone"):
            made = [p for p in kept if "tool" in p and show_call(p["tool"], p["args"]) in undone]
            at = kept.index(made[0]) if made else len(kept)
            kept[at:] = [p for p in kept[at:] if p not in made and p["kind"] != "answer"]
        kept.append(part)
    return kept
