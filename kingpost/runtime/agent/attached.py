"""Puts images and files beside the messages that hold their labels, and into the evidence."""

from collections.abc import Collection, Sequence

from kingpost.core.attachments import ids_in
from kingpost.core.chat import ChatMessage
from kingpost.core.events import CallEnded
from kingpost.core.jsonish import dumps
from kingpost.store import attachments
from kingpost.tools.scope import Scope


async def with_files(
    scope: Scope,
    messages: list[ChatMessage],
    unshortened: Sequence[ChatMessage],
    withheld: Collection[str] = (),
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
    journal, wanted = scope.journal, [id for id in mentions if id not in withheld][-1000:]
    # A tool's file may still be on its way to the database.
    await journal.store.database.write(None)
    found = await journal.store.database.read(
        lambda conn: attachments.read(conn, wanted, journal.record.user)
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


def of_earlier_turns(scope: Scope, shown: Sequence[str]) -> set[str]:
    """Those of the files that are only in the session's history."""
    if not (shown and scope.journal.record.session):
        return set()
    calls = [call for track in scope.recording.tracks.values() for call in track.calls]
    own = dumps([scope.input, *(call.result for call in calls if isinstance(call, CallEnded))])
    return set(shown).difference(ids_in(own))


async def add_to_evidence(scope: Scope, shown: Sequence[str]) -> None:
    """Give the checks the text files that a model was shown, and tell them of any other file."""
    evidence, journal = scope.evidence, scope.journal
    if not (new := [id for id in shown if id not in evidence.files]):
        return
    texts = await journal.store.database.read(
        lambda conn: attachments.read(conn, new, journal.record.user, only_text=True)
    )
    for id in new:
        evidence.files[id] = id in texts
        if id in texts:
            evidence.add_from("file", texts[id].data.decode("utf-8-sig"))
