"""Puts images and files beside the messages that hold their labels, just before a model call."""

from collections.abc import Sequence

from kingpost.core.attachments import ids_in
from kingpost.core.chat import ChatMessage
from kingpost.store import attachments
from kingpost.tools.scope import Scope


async def with_files(
    scope: Scope, messages: list[ChatMessage], unshortened: Sequence[ChatMessage]
) -> tuple[list[ChatMessage], list[str]]:
    """The messages with each file at its first mention, and the ids of the files that were found.
    A file of the opening message stays, also if shortening has cut its label out."""
    mentions: dict[str, int] = {}
    for at, message in enumerate(messages):
        if message["role"] in ("user", "tool") and isinstance(message["content"], str):
            opening = message["role"] == "user" and at < 2
            for id in ids_in(str((unshortened if opening else messages)[at]["content"])):
                mentions.setdefault(id, at)
    if not mentions:
        return messages, []
    journal = scope.journal
    await journal.store.database.write(
        None
    )  # A tool's file may still be on its way to the database.
    found = await journal.store.database.read(
        lambda conn: attachments.read(conn, list(mentions)[-1000:], journal.record.user)
    )
    shown = list(messages)
    for id, at in mentions.items():
        content = shown[at]["content"]
        parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
        missing = {"type": "text", "text": f"(attachment:{id} is not available.)"}
        shown[at] = {
            **shown[at],
            "content": [*parts, found[id].block() if id in found else missing],
        }
    return shown, [id for id in mentions if id in found]
