"""`ctx.sleep` and `ctx.wait_for`: they stop a step until a time or a signal has come."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from kingpost.core.errors import KingpostError, NoSignal
from kingpost.core.events import Slept, Woke
from kingpost.core.jsonish import digest, plain
from kingpost.core.signals import Pause, Stop
from kingpost.core.task import require_name
from kingpost.core.validation import is_number
from kingpost.core.waits import in_words
from kingpost.tools.scope import Scope

Duration = float | timedelta
Moment = datetime | str | float

MAX_WAITS = 10_000
"""For one step."""
_LONGEST = 100 * 365 * 86_400


def sleep(scope: Scope, seconds: Duration | None, until: Moment | None) -> Coroutine[Any, Any, Any]:
    if (seconds is None) == (until is None):
        raise KingpostError("Give ctx.sleep either a number of seconds or until=.")
    end = _after(seconds, "seconds") if until is None else _moment(until)
    # A sleep is known by its place in the step, so it holds though its length differs when the
    # step starts again. Those in tasks of their own come in any order, so there the length counts.
    length = None if _current_task() is scope.task else str(seconds or until)
    return _wait(scope, _subject(scope, "sleep", length), "", end)


def wait_for(scope: Scope, name: str, timeout: Duration | None) -> Coroutine[Any, Any, Any]:
    require_name("A signal's name", name)
    end = None if timeout is None else _after(timeout, "timeout")
    return _wait(scope, _subject(scope, "signal", name), name, end)


def _current_task() -> object:
    with suppress(RuntimeError):  # a plain function runs in a thread, and is told so at its end
        return asyncio.current_task()
    return None


def _subject(scope: Scope, *content: Any) -> str:
    """The same in every attempt, so that one that fails loses no signal and repeats no sleep."""
    _, nth = scope.key(*content)
    if nth >= MAX_WAITS:
        raise Stop("cap", f"The step reached its limit of {MAX_WAITS:,} waits.")
    return digest(scope.step, *content, nth)


async def _wait(scope: Scope, subject: str, name: str, until: float | None) -> Any:
    waits = scope.recording.waits
    if scope.closed:
        raise asyncio.CancelledError  # a task that the worker left behind
    if subject not in waits.begun:
        slept = scope.signed(Slept(subject=subject, name=name, until=until))
        standing = scope.mode.wake(scope, slept)
        slept = scope.journal.note(slept)
        if standing:
            scope.journal.note(standing)
        else:
            await scope.journal.end_waits([slept])
    if subject not in waits.ended:
        scope.paused_on.append(subject)
        raise Pause
    woke: Woke = waits.ended[subject]
    if scope.reentry:
        scope.reentry.reach(waits.begun[subject].seq)
    if name and not woke.id:
        raise NoSignal(f"It waited {in_words(waits.begun[subject])}, and none came.")
    scope.evidence.add_from("user", woke.value)
    return plain(woke.whole.value)


def _after(duration: Any, what: str) -> float:
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not (is_number(seconds) and abs(seconds) <= _LONGEST):
        raise KingpostError(
            f"{what}={duration!r:.80} should be a number of seconds or a timedelta, of at most "
            "100 years."
        )
    return time.time() + max(seconds, 0)


def _moment(given: Any) -> float:
    moment = given
    if isinstance(given, str):
        with suppress(ValueError):
            moment = datetime.fromisoformat(given)
    if isinstance(moment, datetime) and moment.utcoffset() is not None:
        moment = moment.timestamp()
    if not (is_number(moment) and abs(moment - time.time()) <= _LONGEST):
        raise KingpostError(
            f"until={given!r:.80} should be a datetime or ISO text with a time zone, or a Unix "
            "time in seconds, within 100 years."
        )
    return moment
