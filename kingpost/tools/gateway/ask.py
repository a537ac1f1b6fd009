"""Puts a request to a person, and stops the step until they have decided."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kingpost.core.errors import Rejected
from kingpost.core.events import Asked
from kingpost.core.jsonish import digest, plain
from kingpost.core.run import Approval, RequestKind, show_call
from kingpost.core.signals import Pause, Stop
from kingpost.core.tool import Timeout
from kingpost.tools.gateway.arguments import Arguments
from kingpost.tools.scope import Scope


async def decision(
    scope: Scope,
    subject: str,
    kind: RequestKind,
    reason: str,
    arguments: Arguments | None = None,
    timeout: Timeout = ...,
    **about: Any,
) -> Approval:
    """The decision on `subject`. Until there is one, this asks once and raises `Pause`."""
    site, recording = scope.site, scope.recording
    scope.met.add(subject)
    if subject not in recording.asks:
        run, now = site.journal.record.id, time.time()
        timeout = site.approval_timeout if timeout is ... else timeout
        deadline = None if timeout is None else now + timeout
        id = digest(run, subject, recording.asked, now)[:12]
        request = Approval(id, run, str(scope.step), scope.worker.name, kind, reason, now, deadline)
        request = replace(request, **about)
        asked = Asked(step=scope.step, subject=subject, request=request)
        asked.instead = _forgets_earlier(scope, request)
        if arguments is not None:
            asked.identity, asked.exact = arguments.identity, arguments.unless_shown()
        standing = scope.mode.decision(scope, subject, request)
        site.journal.ask(asked, standing, *site.notices(request))
        if standing is None:
            scope.paused_on.append(subject)
            await site.journal.flush()
            site.journal.reach("after_ask")
            site.notify(recording.asks[subject])
            raise Pause
    if recording.asks[subject].status == "pending":
        scope.paused_on.append(subject)
        raise Pause
    if (made := recording.requests[subject]).decided:
        scope.passed = made.asked.seq, made.decided.time
    return recording.asks[subject]


async def as_asked(
    scope: Scope, subject: str, kind: RequestKind, likeness: Callable[[Approval], float]
) -> str:
    """The subject under which the step made this request before its code changed, or its own."""
    if (reentry := scope.reentry) is None:
        return subject
    if subject in scope.recording.asks:
        reentry.meet(subject)
        return subject
    entry = await reentry.lend(f"({kind})", lambda asked: likeness(asked.whole.request))
    return entry.key if entry and entry.key in scope.recording.asks else subject


def question_subject(scope: Scope, question: str) -> str:
    """The subject of the step's next question with these words."""
    _, nth = scope.key("question", question)
    scope.met.add(subject := digest("question", scope.step, question, nth))
    return subject


def answer_to(scope: Scope, subject: str) -> Any:
    """The answer to a question that is decided. It raises `Rejected` if it has none."""
    ask, decided = scope.recording.asks[subject], scope.recording.requests[subject].decided
    if ask.status != "approved":
        raise refusal(ask)
    scope.evidence.add_from("reply", ask.value)
    return plain(decided and decided.whole.value)


def _forgets_earlier(scope: Scope, new: Approval) -> bool:
    """Whether the step has started again and not come back to what was decided. The second time
    running, it is stopped: it would ask for ever."""
    if new.kind == "doubt":
        return False
    forgotten = [
        request.asked
        for request in scope.track.requests
        if request.decided
        and request.asked.seq > scope.track.routes[-1].seq
        and request.asked.subject not in scope.met
        and (request.asked.request.kind, request.asked.request.tool) == (new.kind, new.tool)
        and (new.kind != "call" or request.asked.subject in scope.recording.unheeded)
    ]
    if any(asked.instead for asked in forgotten):
        raise Stop(
            "cap",
            f"Each time that it goes on, the step asks for something new: {new.summary[:300]} "
            "Take ids, time and randomness from ctx.uuid(), ctx.now() and ctx.random().",
        )
    return bool(forgotten)


def refusal(ask: Approval) -> Rejected:
    """The error for a request that was not approved."""
    what = {
        "call": show_call(ask.tool or "", ask.args or {})[:500],
        "review": "The answer",
        "question": f'The question "{ask.reason}"',
    }[ask.kind]
    if ask.status == "expired":
        message = f"{what} was not decided before the deadline, so it is advice only."
    elif ask.status == "approved":
        message = f"{what} was changed by {ask.by}, and is not made as first proposed."
    else:
        message = f"{what} was rejected by {ask.by}{': ' + ask.note if ask.note else '.'}"
    return Rejected(message, ask.proposal, expired=ask.status == "expired")
