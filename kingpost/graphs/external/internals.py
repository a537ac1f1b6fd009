"""All that Kingpost reads of LangGraph beyond its public API, which has no substitute for these.
pyproject.toml caps LangGraph's version for the sake of this module."""

import re
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph._internal._config import ensure_config
from langgraph._internal._constants import INTERRUPT, NULL_TASK_ID, RESUME
from langgraph.checkpoint.base import CheckpointTuple

CHECKPOINTER = "__pregel_checkpointer"

# A namespace reads "node:task|node:task". A task's second graph and later ones add "|count".
_COUNT = re.compile(r"\|(\d+)(?=\||$)")
_TASK = re.compile(r":[^|]*")


@dataclass(frozen=True, slots=True)
class Call:
    """How a graph is being called."""

    configurable: dict[str, Any]
    """Its own, and what it inherits from the node that calls it."""
    nested: bool
    named: str | None
    """The checkpoint that the outermost caller named."""
    saves_each_step: bool
    """Parent graphs save every checkpoint, and not only their last."""
    retried: bool
    """The calling node has raised, and is being run again."""
    resumed: bool
    """The calling node's graph goes on from a pause or a crash."""
    stream_modes: frozenset[str]
    """What a parent graph streams of its subgraphs."""


def call_of(*configs: RunnableConfig | None) -> Call:
    merged = ensure_config(*configs)
    known = merged["configurable"]
    nested, stream = "__pregel_task_id" in known, known.get("__pregel_stream")
    named = known.get("checkpoint_id") or (nested and merged["metadata"].get("checkpoint_id"))
    running = getattr(known.get("__pregel_runtime"), "execution_info", None)
    return Call(
        known,
        nested,
        str(named) if named else None,
        known.get("__pregel_durability") != "exit",
        running is not None and running.node_attempt > 1,
        bool(known.get("__pregel_resuming")),
        frozenset(stream.modes if stream else ()),
    )


def node_notes(call: Call) -> list[str]:
    """A list that lasts until the node that makes a nested call returns or pauses."""
    notes: list[str] = vars(call.configurable["__pregel_read"]).setdefault("kingpost", [])
    return notes


def is_interrupted(saved: CheckpointTuple) -> bool:
    return any(channel == INTERRUPT for _, channel, _ in saved.pending_writes or ())


def is_edited(saved: CheckpointTuple) -> bool:
    """Whether `update_state` made a checkpoint, or a `Command` has sent it an update or a jump."""
    return saved.metadata.get("source") == "update" or any(
        task == NULL_TASK_ID and channel != RESUME
        for task, channel, _ in saved.pending_writes or ()
    )


def graph_namespace(node: str) -> str:
    """The namespace of a graph, from that of one of its nodes."""
    return node.rpartition("|")[0]


def is_within(ns: str, outer: str) -> bool:
    """Whether `ns` is that of the graph in `outer`, or of one that it encloses."""
    inside = f"{ns}|".startswith(f"{outer}|") and not _COUNT.match(ns, len(outer))
    return inside or not outer


def node_path(ns: str) -> str:
    """The names of the nodes that lead to a namespace."""
    return _TASK.sub("", _COUNT.sub("", ns))


def call_number(ns: str) -> tuple[str, int]:
    """The task that called a graph, and how many graphs it had called before, in all its tries."""
    task, _, count = ns.rpartition("|")
    return (task, int(count)) if count.isdigit() else (ns, 0)


def earlier_calls(ns: str) -> list[str]:
    """The namespaces of the graphs that were called before, by each task on the way to `ns`."""
    return [
        ns[: found.start()] + (f"|{count}" if count else "")
        for found in _COUNT.finditer(ns)
        for count in range(int(found[1]))
    ]
