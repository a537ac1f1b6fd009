"""The ids that version 0.1.0 gave to runs begun through the graph.

It worked them out from the thread, and saved them only after intake. A thread that it left inside
that node has a stored run which no checkpoint names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from kingpost.core.jsonish import digest
from kingpost.graphs.external.internals import call_number, node_path


async def of_thread(saver: BaseCheckpointSaver[Any], head: CheckpointTuple) -> str:
    """For a thread of the team's own graph, whose next node is intake."""
    while head.metadata.get("source") == "fork" and head.parent_config:  # a named checkpoint's copy
        if (original := await saver.aget_tuple(head.parent_config)) is None:
            break
        head = original
    thread = str(head.config["configurable"]["thread_id"])
    return digest(digest(thread, "", head.checkpoint["id"]), 0)[:20]


def of_node(
    thread: str, ns: str, checkpoints: Mapping[str, str], turns: Sequence[tuple[int, str | None]]
) -> Iterator[str]:
    """The two that a parent's node may have used. `turns` has the supersteps that each enclosing
    graph has taken, outermost first, and for that one the id of its input's checkpoint."""
    task, number = call_number(ns)
    around = {key: id for key, id in checkpoints.items() if not key or ns.startswith(f"{key}|")}
    yield digest(digest(thread, task, around), number)[:20]
    yield digest(digest([thread, node_path(task).split("|"), *turns]), number)[:20]
