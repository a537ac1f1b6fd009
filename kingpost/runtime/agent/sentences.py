"""Releases an answer to listeners while it is written, each sentence once it passes the checks."""

import asyncio
from collections import deque

from kingpost.core.events import Said
from kingpost.core.sentences import sentences
from kingpost.core.task import new_id
from kingpost.runtime.agent.answers import model_problems
from kingpost.runtime.agent.history import History
from kingpost.runtime.agent.must_call import missing_calls
from kingpost.tools.scope import Scope

_CONTEXT = 12
"""A sentence is checked together with so many before it."""


def may_release(scope: Scope) -> bool:
    """Whether anyone listens, and nothing but the checks stands between a reply and the user."""
    worker, step = scope.worker, scope.context.step
    return scope.journal.record.id in scope.journal.store.watchers and not (
        worker.output not in (None, str)
        or worker.checks
        or worker.review
        or step.min_confidence
        or missing_calls(scope)
    )


class Draft:
    """One reply. Its last sentence, and all from the first that fails, go out only as the step's
    result. What was released is journalled, so a late listener hears the same."""

    def __init__(self, scope: Scope, instructions: str, history: History | None) -> None:
        self._history = history
        self._scope, self._instructions, self._id = scope, instructions, new_id()
        self._said: list[str] = []
        self._rest, self._stopped = "", False
        self._checking: asyncio.Task[None] | None = None

    def hear(self, text: str) -> None:
        self._rest += text
        idle = self._checking is None or self._checking.done()
        if idle and not self._stopped and len(sentences(self._rest)) > 1:
            self._checking = asyncio.create_task(self._release())

    async def close(self, is_answer: bool) -> None:
        self._stopped |= not is_answer
        if self._checking is not None:
            await self._checking

    async def _release(self) -> None:
        scope = self._scope
        whole: deque[str] = deque()
        while not self._stopped and (whole := whole or deque(sentences(self._rest)[:-1])):
            text = whole.popleft()
            self._rest = self._rest[len(text) :]
            text = text if self._said else text.lstrip()
            so_far = "".join([*self._said[-_CONTEXT:], text])
            # Small models write tool calls and their reasoning as text.
            is_markup = "<" in text or "{" in text
            if is_markup or await model_problems(
                scope, so_far, self._instructions, None, self._history
            ):
                self._stopped = True
            elif text and not self._stopped:
                self._said.append(text)
                scope.note(Said(message=self._id, text=text))
