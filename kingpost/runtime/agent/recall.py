"""What a step is told from memory: the user's memories, and what its session has said."""

from typing import Any

from kingpost.core.jsonish import Json
from kingpost.core.turns import RECALL
from kingpost.memory import transcript
from kingpost.memory.records import day_of, keyed_text
from kingpost.memory.window import fold, shorten
from kingpost.models.tokens import count_messages
from kingpost.runtime.agent.history import standing
from kingpost.runtime.services import Services
from kingpost.store.memory.turn_queue import session_of
from kingpost.tools.scope import Scope

_TURNS_TOKENS, _SUMMARY_TOKENS = 1500, 500


async def recall(services: Services, scope: Scope, query: str, in_prompt: bool = False) -> Json:
    """The journalled `memories` and their `dates`, and the session's `summary` and `turns` of text.

    With `in_prompt`, the memories that the session has not yet been given are `shown`, by id, and
    a step that is no item of a fan-out gets the session's whole `history`."""
    record, own = scope.journal.record, services.spec.remembers
    if not (record.user or record.session or own):
        return {}

    async def look_up() -> Json:
        memory, past = services.memory, dict[str, Any]()
        if record.session:
            session, tokens = session_of(record), memory.window_tokens
            past = await transcript.history(
                memory.database, session, record.id, tokens, record.tenant
            )
        who: Json = {"user": record.user, "session": record.session, "team_memories": own}
        who["tenant"] = record.tenant
        with scope.clock.waiting():  # the first look-up may load the embedder
            found = await memory.for_prompt(query, **who, in_prompt=past.pop("runs", ()))
        told: Json = {}
        if past and in_prompt and not scope.step.is_item:
            told["history"] = {**past, **await standing(scope), "keeps": _keeps(scope)}
        elif past:
            told |= _as_text(past["summary"], transcript.words(past["parts"]))
        if in_prompt:
            parts = past["parts"] if "history" in told else ()
            seen = {line for part in parts for line in part.get("memories", {}).values()}
            lines = {transcript.dated(memory): memory.id for memory in found}
            told["shown"] = {id: line for line, id in lines.items() if line not in seen}
        else:
            days = {shorten(keyed_text(m), transcript.MEMORY_TOKENS): day_of(m) for m in found}
            told |= {"memories": list(days), "dates": list(days.values())}
        return {name: value for name, value in told.items() if value}

    told: Json = await scope.once(RECALL, look_up)
    said = [told.get(name) for name in ("memories", "summary", "turns")]
    scope.evidence.add_from("reply", [*filter(None, said), *told.get("shown", {}).values()] or None)
    return told


def _as_text(summary: str, turns: list[Json]) -> Json:
    """The latest turns, short enough for a worker in code to pass on whole."""
    turns, room = [{**t, "content": shorten(t["content"], 700)} for t in turns], _TURNS_TOKENS
    cut = len(turns)
    while cut and (room := room - count_messages(turns[cut - 1 : cut])) >= 0:
        cut -= 1
    summary = fold(summary, turns[:cut], _SUMMARY_TOKENS) if cut else summary
    return {"summary": summary, "turns": turns[cut:]}


def _keeps(scope: Scope) -> bool:
    """Whether the worker will have the session's next turn too, with no planner to ask."""
    plan = scope.recording.plans[-1]
    return plan.source in ("model", "session") and len(plan.plan["steps"]) == 1
