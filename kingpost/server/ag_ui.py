"""AG-UI, for chat front ends. A thread is a session, and its transcript is the server's."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from itertools import groupby
from typing import Any

from ag_ui import core as ui
from ag_ui.encoder import EventEncoder
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from kingpost.control.sessions import transcript
from kingpost.core.chat import ChatMessage
from kingpost.core.errors import KingpostError
from kingpost.core.events import Planned
from kingpost.core.jsonish import Json, digest
from kingpost.core.run import Run
from kingpost.core.step_id import StepId
from kingpost.core.task import Task
from kingpost.events import Finished, Tokens, Withdrawn
from kingpost.server.service import Service
from kingpost.store import tenants
from kingpost.store.memory import turn_queue

_OURS = "kingpost-"
"""Begins the id of a message of the transcript, which tells it from a new one."""


class Turn:
    """One request of a front end. Only its last message is read, and only if it is a new one of
    the user's: the rest could be forged."""

    def __init__(self, service: Service, body: bytes, user: str | None, tenant: str | None) -> None:
        try:
            self._given = ui.RunAgentInput.model_validate_json(body)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        self._service, self._store, self._user = service, service.team.store, user
        self._context = {"tenant": tenant} if tenant else None
        self._run: Run | None = None
        self._after = 0
        self._open: str | None = None
        self._streamed: dict[str, str] = {}

    async def accept(self, by: str) -> None:
        """Store the new message, if there is one. Its run goes on though the front end leaves."""
        given, team = self._given, self._service.team
        if given.resume:
            raise KingpostError("There is no interrupt to resume. Send an answer as a message.")
        about: Json = {"user": self._user, "session": given.thread_id, "context": self._context}
        record = await team.driver.engine.record_for(Task("", **about))
        self._session = turn_queue.session_of(record)
        if record.tenant is None:
            await tenants.reserve(self._store.database, self._user, given.thread_id)
        last = given.messages[-1] if given.messages else None
        if isinstance(last, ui.UserMessage) and not last.id.startswith(_OURS):
            input = last.content if isinstance(last.content, str) else [*map(_block, last.content)]
            # From the message and not the request, so that one which is sent again counts once.
            id = f"ag-ui-{digest(*self._session, last.id, input)[:20]}"
            self._run = run = await self._service.submit(input, id=id, by=by, **about)
            if run.id != id:  # it answers a question of that run
                self._after = await self._store.database.read(
                    lambda c: turn_queue.seq_before(c, id)
                )

    async def frames(self) -> AsyncGenerator[str, None]:
        encode = EventEncoder().encode
        try:
            async with aclosing(self._events()) as events:
                async for event in events:
                    yield encode(event)
        except KingpostError as error:
            yield encode(ui.RunErrorEvent(message=self._service.told(error)))

    async def _events(self) -> AsyncGenerator[ui.BaseEvent, None]:
        ids: dict[str, Any] = {"thread_id": self._given.thread_id, "run_id": self._given.run_id}
        yield ui.RunStartedEvent(**ids)
        if self._run:
            async with aclosing(self._service.team.events(self._run.id, self._after)) as events:
                async for event in events:
                    if isinstance(event, Finished):
                        self._run = event.run
                    elif isinstance(event, Withdrawn):
                        self._streamed.pop(event.message, None)  # the snapshot takes it away
                    elif isinstance(event, Tokens) and await self._is_answer(self._run.id, event):
                        for said in self._say(event.message, event.text):
                            yield said
        run, messages = self._run, _for_the_user(await transcript(self._store, self._session))
        turn = max((m["turn"] for m in messages if run and m["run"] == run.id), default=None)
        for m in (m for m in messages if m["turn"] == turn and m["role"] != "user"):
            if m["content"] not in self._streamed.values():
                # Under the snapshot's id, a client would keep it ahead of the user's message.
                for said in self._say(f"{m['id']}-said", m["content"]):
                    yield said
        if self._open:
            yield ui.TextMessageEndEvent(message_id=self._open)
        shown: Any = [{name: m[name] for name in ("id", "role", "content")} for m in messages]
        yield ui.MessagesSnapshotEvent(messages=shown)
        if run and run.status == "failed":
            yield ui.RunErrorEvent(message=f'Run "{run.id}" failed.', code="failed")
        else:
            yield ui.RunFinishedEvent(**ids, result=run and {"run": run.id, "status": run.status})

    async def _is_answer(self, run: str, event: Tokens) -> bool:
        """What a step says to later steps is not for the user."""
        if event.message in self._streamed:
            return True
        events, step = await self._store.runs.events(run), StepId(event.step)
        steps = [e for e in events if isinstance(e, Planned)][-1].plan["steps"]
        return not step.is_item and not any(step in other.get("after", ()) for other in steps)

    def _say(self, id: str, text: str) -> Iterator[ui.BaseEvent]:
        if id != self._open:
            if self._open:
                yield ui.TextMessageEndEvent(message_id=self._open)
            yield ui.TextMessageStartEvent(message_id=id, role="assistant")
        self._open, self._streamed[id] = id, self._streamed.get(id, "") + text
        yield ui.TextMessageContentEvent(message_id=id, delta=text)


def _for_the_user(messages: list[ChatMessage]) -> list[ChatMessage]:
    """What was said, without the tool calls. A note, as that a person is asked, is the team's."""
    said = (
        m for m in messages if m.get("content") and m["role"] != "tool" and "tool_calls" not in m
    )
    return [
        {
            **m,
            "id": f"{_OURS}{m['turn']}-{n}",
            "role": "user" if m["role"] == "user" else "assistant",
        }
        for _, turn in groupby(said, key=lambda m: m["turn"])
        for n, m in enumerate(turn)
    ]


def _block(part: Any) -> dict[str, Any]:
    """A part of a message as a content block."""
    if part.type == "text":
        return {"type": "text", "text": part.text}
    source, kind = part.source, "file" if part.type == "document" else part.type
    if source.type == "data":
        return {"type": kind, "base64": source.value, "mime_type": source.mime_type}
    return {"type": kind, "url": source.value}
