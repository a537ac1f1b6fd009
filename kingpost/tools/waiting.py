"""`ctx.sleep` and `ctx.wait_for`: they stop a step until a time or a signal has come."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from kingpost.core.errors import KingpostError, NoSignal
from kingpost.core.events import Slept, Woke
from kingpost.core.jsonish import digest, plain
from kingpost.core.signals import Pause, Stop
from kingpost.core.task import require_name
from kingpost.core.validation import is_number
from kingpost.core.waits import in_words
from kingpost.tools.branches import Branch, current_task
from kingpost.tools.scope import Scope

Duration = float | timedelta
Moment = datetime | str | float

MAX_WAITS = 10_000
"""For one step."""
_LONGEST = 100 * 365 * 86_400
_EARLIEST = 1e9
"""A smaller number is a length of time, given by mistake as a Unix time before 2001."""


def sleep(scope: Scope, seconds: Duration | None, until: Moment | None) -> Coroutine[Any, Any, Any]:
    if (seconds is None) == (until is None):
        raise KingpostError("Give ctx.sleep either a number of seconds or until=.")
    wait = Slept(subject="", seconds=_length(seconds, "seconds") if until is None else None)
    wait.until = _moment(until) if wait.seconds is None else time.time() + wait.seconds
    # In the worker's own task a sleep is known by its place, so it holds though its length differs
    # when the step starts again. Other tasks may have only their lengths to tell them apart.
    wait.length = None if current_task() is scope.task else str(seconds or until)
    return _begin(scope, wait)


def wait_for(scope: Scope, name: str, timeout: Duration | None) -> Coroutine[Any, Any, Any]:
    require_name("A signal's name", name)
    until = None if timeout is None else time.time() + _length(timeout, "timeout")
    return _begin(scope, Slept(subject="", name=name, until=until))


def _begin(scope: Scope, wait: Slept) -> Coroutine[Any, Any, Any]:
    """A wait's subject is the same in every attempt, so that one that fails loses no signal and
    repeats no sleep."""
    content: tuple[Any, ...] = ("signal", wait.name) if wait.name else ("sleep", wait.length)
    if branch := scope.branch(*content):
        content += (branch.name,)
    _, nth = scope.key(*content)
    if nth >= MAX_WAITS:
        raise Stop("cap", f"The step reached its limit of {MAX_WAITS:,} waits.")
    wait.subject, wait.branch = digest(scope.step, *content, nth), branch.name if branch else ""
    scope.met.add(wait.subject)
    return _wait(scope, wait, branch)


async def _wait(scope: Scope, wait: Slept, branch: Branch | None) -> Any:
    waits, subject = scope.recording.waits, wait.subject
    if subject not in waits.begun and scope.track.waits:
        subject = await _left_over(scope, wait) or subject
    if scope.closed:
        raise asyncio.CancelledError  # a task that the worker left behind
    if subject not in waits.begun:
        await _journal(scope, wait)
    if scope.reentry:
        scope.reentry.reach(waits.begun[subject].seq)
    woke = _ended(scope, subject)
    if rest := _rest_of(scope, wait, waits.begun[subject]):
        if rest.subject not in waits.begun:
            await _journal(scope, rest)
        woke = _ended(scope, rest.subject)
    scope.passed = waits.begun[woke.subject].seq, woke.time
    if branch:
        branch.last_wait = subject
    if wait.name and not woke.id:
        raise NoSignal(f"It waited {in_words(waits.begun[subject])}, and none came.")
    scope.evidence.add_from("user", woke.value)
    return plain(woke.whole.value)


async def _journal(scope: Scope, wait: Slept) -> None:
    standing = scope.mode.wake(scope, slept := scope.signed(wait))
    slept = scope.journal.note(slept)
    if standing:
        scope.journal.note(standing)
    else:
        await scope.journal.end_waits([slept])


def _ended(scope: Scope, subject: str) -> Woke:
    if (woke := scope.recording.waits.ended.get(subject)) is None:
        scope.paused_on.append(subject)
        raise Pause
    return woke


def _rest_of(scope: Scope, wait: Slept, then: Slept) -> Slept | None:
    """What is still to sleep, if the journal has another sleep in the place of today's. There is
    one such rest for each deploy, or a length that is read from the clock might never end."""
    if wait.name or wait.branch or not scope.mode.real:
        return None
    deploys = [deploy.seq for deploy in scope.recording.deploys if deploy.seq > then.seq]
    writes = [(write.intent.seq, write.intent.time) for write in scope.written[-1:]]
    place, since = max((then.seq, then.time), scope.passed, *writes)
    # What the old code did after the sleep, today's has done before it.
    has_moved = deploys and then.seq < place < deploys[0]
    if wait.seconds == then.seconds and not (deploys if wait.seconds is None else has_moved):
        return None
    rest = replace(wait, subject=digest(then.subject, "rest", len(deploys)))
    if wait.seconds is not None:
        rest.until = since + wait.seconds
    is_due = rest.subject in scope.recording.waits.begun or (rest.until or 0) > time.time()
    return rest if is_due else None


async def _left_over(scope: Scope, wait: Slept) -> str | None:
    """The subject of the same wait, if it was begun by a task that today's code does not have."""
    begun = scope.recording.waits.begun
    alike = [
        other
        for subject in scope.track.waits
        if subject not in scope.met and (other := begun.get(subject))
        if (other.name, other.length) == (wait.name, wait.length) and other.branch != wait.branch
    ]
    if alike:
        await asyncio.sleep(0)  # for the tasks that were made with this one to start
    for other in alike:
        if not (other.subject in scope.met or scope.branches.is_running(other.branch)):
            scope.met.add(other.subject)
            return other.subject
    return None


def _length(duration: Any, what: str) -> float:
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not (is_number(seconds) and abs(seconds) <= _LONGEST):
        raise KingpostError(
            f"{what}={duration!r:.80} should be a number of seconds or a timedelta, of at most "
            "100 years."
        )
    return float(max(seconds, 0))


def _moment(given: Any) -> float:
    moment = given
    if isinstance(given, str):
        with suppress(ValueError):
            moment = datetime.fromisoformat(given)
    if isinstance(moment, datetime) and moment.utcoffset() is not None:
        moment = moment.timestamp()
    is_length = is_number(given) and given < _EARLIEST
    if is_length or not (is_number(moment) and abs(moment - time.time()) <= _LONGEST):
        raise KingpostError(
            f"until={given!r:.80} should be a datetime or ISO text with a time zone, or a Unix "
            "time in seconds, within 100 years. For a length of time, use ctx.sleep(seconds)."
        )
    return moment
