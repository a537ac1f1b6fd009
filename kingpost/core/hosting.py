"""Living in another program's process: its forks, and threads that end when a team is closed."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakSet

from kingpost.core.errors import KingpostError

T = TypeVar("T")
_CLOSING_SECONDS = 1.0


class ForkAware:
    """Something with threads, locks or connections, none of which a forked child can use."""

    def watch_forks(self) -> None:
        _WATCHING.add(self)

    def before_fork(self) -> None:
        pass

    def after_fork_in_parent(self) -> None:
        pass

    def after_fork_in_child(self) -> None:
        pass


_WATCHING = WeakSet[ForkAware]()
_forking = threading.local()


def _before_fork() -> None:
    _forking.parts = list(_WATCHING)
    _tell("before_fork")


def _tell(news: str) -> None:
    for part in getattr(_forking, "parts", ()):
        getattr(part, news)()
    if news != "before_fork":
        _forking.parts = ()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork,
        after_in_parent=lambda: _tell("after_fork_in_parent"),
        after_in_child=lambda: _tell("after_fork_in_child"),
    )


def require_real_threads() -> None:
    """Greenlets share one thread, and so one event loop, which only one of them could run."""
    if (monkey := sys.modules.get("gevent.monkey")) and monkey.is_module_patched("threading"):
        raise KingpostError(
            "Kingpost cannot run under gevent, which has replaced this process's threads. Use "
            "gunicorn's gthread or sync workers, or Celery's prefork or threads pool; or run "
            "`kingpost serve` beside this process, and call its API."
        )


class ThreadPool(Executor, ForkAware):
    """A pool that starts again when it is used after `close`, or after a fork."""

    def __init__(self, size: int, name: str) -> None:
        self._size, self._name = size, name
        self.after_fork_in_child()
        self.watch_forks()

    def after_fork_in_child(self) -> None:
        self._lock = threading.Lock()
        self._pool: ThreadPoolExecutor | None = None
        self._threads: list[threading.Thread] = []

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        with self._lock:
            if self._pool is None:
                threads = self._threads = []
                self._pool = ThreadPoolExecutor(
                    self._size, self._name, lambda: threads.append(threading.current_thread())
                )
            return self._pool.submit(fn, *args, **kwargs)

    def close(self) -> None:
        """End the threads. It blocks, but not for one that is stuck in a call that timed out."""
        with self._lock:
            pool, threads, self._pool = self._pool, self._threads, None
        if pool is not None:
            pool.shutdown(wait=False)
            until = time.monotonic() + _CLOSING_SECONDS
            for thread in threads:
                thread.join(max(until - time.monotonic(), 0))
