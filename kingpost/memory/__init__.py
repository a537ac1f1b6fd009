"""What a team remembers: a session's recent turns, long-term memories and a knowledge base."""

from kingpost.memory.knowledge import knowledge_tool
from kingpost.memory.memory import Memory
from kingpost.memory.records import Record

__all__ = ["Memory", "Record", "knowledge_tool"]
