"""Fits earlier results into what the combining worker may read, and says what was left out."""

from collections.abc import Awaitable, Callable
from typing import Any

from kingpost.core.errors import Escalate, ModelError
from kingpost.core.jsonish import Json, as_text, dumps
from kingpost.models.tokens import count_tokens

LEFT_OUT = "left out"
_NOTES = 120
"""Tokens kept back for saying what was left out."""
_LEAST_SHARE = 40
_MOST_SUMMARIES = 12

Summarise = Callable[[str, str, int], Awaitable[str]]
"""From a topic, its text and a number of tokens to a summary."""


async def condense(results: Json, budget: int, summarise: Summarise) -> Json:
    """First drop what is empty or repeated. Then topics that fit their share stay whole, and
    only the others are summarised or, failing that, cut."""
    if _size(results) <= budget:
        return results
    topics = {topic: _filtered(value) for topic, value in results.items()}
    notes = ["empty fields and repeated rows"] if topics != results else []
    room = budget - _NOTES
    if len(topics) * _LEAST_SHARE > room:
        topics = {"all": [{"step": topic, "result": value} for topic, value in topics.items()]}
    fitted, summaries = {}, _MOST_SUMMARIES
    for done, (topic, value) in enumerate(sorted(topics.items(), key=lambda t: _size(t[1]))):
        share = room // (len(topics) - done) - count_tokens(topic) - 2
        if _size(value) > share:
            chunks = _chunks(value, budget, summaries // (len(topics) - done))
            summaries -= len(chunks)
            value = await _shrunk(topic, value, chunks, share, summarise)
            notes.append(f"the details of {topic[:40]}")
        fitted[topic] = value
        room -= _size({topic: value})
    said = _cut(", ".join(notes), _NOTES - 20)
    return {**{topic: fitted[topic] for topic in topics}, LEFT_OUT: said}


def _size(value: Any) -> int:
    return count_tokens(dumps(value))


def _filtered(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _filtered(part) for k, part in value.items() if part not in (None, "", [], {})}
    if not isinstance(value, list):
        return value
    rows: dict[Any, Any] = {}
    for number, row in enumerate(_filtered(row) for row in value if row is not None):
        if isinstance(row, dict):
            # Rows that look alike may be two real sales, so their count is kept.
            same = rows.setdefault(dumps(row), [row, 0])
            same[1] += 1
        else:
            rows[number] = [row, 1]
    return [row if count == 1 else {**row, "times": count} for row, count in rows.values()]


def _chunks(value: Any, tokens: int, most: int) -> list[str]:
    text, chunks = as_text(value), list[str]()
    while text and len(chunks) < most:
        chunks.append(_cut(text, tokens))
        text = text[len(chunks[-1]) :]
    return chunks


async def _shrunk(
    topic: str, value: Any, chunks: list[str], share: int, summarise: Summarise
) -> Json:
    whole = as_text(value)
    size = f"{len(value):,} rows" if isinstance(value, list) else f"{len(whole):,} characters"
    share -= 30
    try:
        parts = [await summarise(topic, chunk, share // len(chunks)) for chunk in chunks]
    except (Escalate, ModelError):
        parts = []
    if parts:
        read = 100 * sum(map(len, chunks)) // len(whole)
        summary = " ".join(_cut(part, share // len(parts) - 1) for part in parts)
        return {"summary": summary, LEFT_OUT: f"it sums up the first {read}% of {size}"}
    start = _cut(whole, share)
    return {
        "start": start,
        LEFT_OUT: f"all but the first {100 * len(start) // len(whole)}% of {size}",
    }


def _cut(text: str, tokens: int) -> str:
    text = text[: max(tokens, 1) * 4]
    while len(text) > 1 and (size := _size(text)) > tokens:
        text = text[: max(min(len(text) * tokens // size, len(text) - 1), 1)]
    return text
