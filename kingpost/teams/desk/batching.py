"""Many callers, one blocking call: a model embeds fifty texts far faster than one fifty times."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")

MAX_BATCH = 128


class Batcher(Generic[Question, Answer]):
    """What is asked during one batch forms the next, so nobody waits on a timer."""

    def __init__(self, work: Callable[[list[Question]], Sequence[Answer]]) -> None:
        self._work = work
        self._waiting: list[tuple[Question, Future[Answer]]] = []
        self._busy = False
        self._lock = threading.Lock()

    async def ask(self, question: Question) -> Answer:
        answer: Future[Answer] = Future()
        with self._lock:
            self._waiting.append((question, answer))
            if not self._busy:
                threading.Thread(target=self._drain, name="kingpost-batcher").start()
                self._busy = True
        return await asyncio.wrap_future(answer)

    def _drain(self) -> None:
        while True:
            with self._lock:
                taken, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
                if not taken:
                    self._busy = False
                    return
            batch = [pair for pair in taken if pair[1].set_running_or_notify_cancel()]
            try:
                results = self._work([question for question, _ in batch])
            except Exception as error:
                for _, answer in batch:
                    answer.set_exception(error)
            else:
                for (_, answer), result in zip(batch, results, strict=True):
                    answer.set_result(result)
