"""Distilling a session: what a model is asked, and which of its facts the transcript bears out."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from kingpost.checks.walking import fold
from kingpost.core.jsonish import Json, as_text, digest
from kingpost.memory.records import storable
from kingpost.memory.transcript import words
from kingpost.memory.window import figures_in, shorten
from kingpost.store.memory.memories import Entry, Scope
from kingpost.store.memory.sessions import Turn

SUBJECT = "distilled"
INSTRUCTIONS = """\
From this conversation, list the lasting facts, preferences and decisions that the user stated. \
Leave out requests, questions and all that only the assistant said. For each, give a short \
"topic", the "fact" as one sentence in the user's language, and a "quote" of the user's exact \
words. If it contradicts a known fact, give it that fact's topic; otherwise give it a new one. The \
list may be empty."""

_PREFIX = "said about "
"""Starts the key of each, so that none replaces a memory that a program keeps."""
_MOST_KNOWN, _MOST_NEW = 100, 20


class Fact(BaseModel):
    topic: str
    fact: str
    quote: str


class Facts(BaseModel):
    facts: list[Fact]


def material(turns: Sequence[Turn], known: Sequence[Entry]) -> Json:
    """The sections of the prompt."""
    topics = {(e.key or "").removeprefix(_PREFIX): e.text for e in known[:_MOST_KNOWN]}
    said = [
        f"{m['role']}: {shorten(m['content'], 500 if m['role'] == 'user' else 60)}"
        for turn in turns
        for m in words(turn.parts)
    ]
    return {"Known facts": topics, "Conversation": "\n".join(said)}


def borne_out(facts: Sequence[Fact], turns: Sequence[Turn], session: str) -> Iterator[Entry]:
    """The facts whose quote, ids and numbers the user really wrote, dated by that message."""
    said = [
        (turn, fold(as_text(part["content"])))
        for turn in reversed(turns)
        for part in turn.parts
        if part["kind"] == "user"
    ]
    for fact in facts[:_MOST_NEW]:
        quote, topic = fold(fact.quote).strip('.。"“”'), storable(fold(fact.topic))[:100]
        turn, text = next(((t, text) for t, text in said if quote in text), (None, ""))
        figures = set(figures_in(fold(fact.fact)))
        if turn and topic and len(quote) > 3 and figures <= set(figures_in(text)):
            kept = storable(f'{fact.fact[:500]} ("{fact.quote[:500]}")')
            id, key = f"fact:{digest(topic)[:16]}", _PREFIX + topic
            yield Entry(id, kept, "memory", key, session, turn.run, SUBJECT, turn.created)


def keep(scope: Scope, facts: Sequence[Entry]) -> None:
    """Store each fact, unless a newer one is kept on its topic."""
    for fact in sorted(facts, key=lambda fact: fact.created):
        if (known := scope.get(fact.id)) is None or known.created <= fact.created:
            scope.put([fact])
