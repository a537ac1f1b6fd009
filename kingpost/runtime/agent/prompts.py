"""What a model worker is told. The parts that never change come first, for providers' caches."""

from collections.abc import Sequence
from typing import Any

from kingpost.core.chat import ChatMessage
from kingpost.core.jsonish import Json, as_text, dumps
from kingpost.core.recording import Write
from kingpost.tools.trimming import DATA_NOTICE, as_data


def system(instructions: str, schema: Json | None) -> ChatMessage:
    typed = (
        f"Give your final answer as JSON only, in this schema: {dumps(schema)}" if schema else ""
    )
    return {
        "role": "system",
        "content": "\n".join(filter(None, [instructions, DATA_NOTICE, typed])),
    }


def user(task: str, input: Any, sections: Json) -> ChatMessage:
    """The task, then each section that has something in it, then the input."""
    parts = [task, *(f"{title}:\n{as_data(v)}" for title, v in sections.items() if v not in _EMPTY)]
    if input is not None and not task and isinstance(input, str):
        parts.append(input)  # with no task, the input is the request itself
    elif input is not None:
        parts.append(f"Input:\n{as_data(input)}")
    return {"role": "user", "content": "\n\n".join(filter(None, parts)) or as_text(input)}


def writes_made(writes: Sequence[Write]) -> list[Json]:
    return [
        {"tool": write.tool, "args": write.args, "result": as_text(write.result)[:500]}
        for write in writes
        if write.status == "ok"
    ][-50:]


def turn(text: str) -> ChatMessage:
    return {"role": "user", "content": text}


_EMPTY: tuple[Any, ...] = (None, "", [], {})
