"""The checks that an answer has to pass before it is published."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from kingpost.checks import Action, leaks, unbacked_claims, ungrounded
from kingpost.checks.claims import UNREADABLE
from kingpost.checks.grounding import in_wrong_unit
from kingpost.core.jsonish import as_text
from kingpost.core.validation import is_number
from kingpost.runtime.agent.history import History
from kingpost.tools.gateway.require import objection
from kingpost.tools.scope import Scope

Translate = Callable[[str], Awaitable[str]]


async def model_problems(
    scope: Scope,
    answer: Any,
    instructions: str,
    translate: Translate | None = None,
    history: History | None = None,
) -> dict[str, list[str]]:
    """What is wrong with a model's answer, given as plain JSON, by the check that found it."""
    figures = in_wrong_unit if scope.evidence.has_unread_files else ungrounded
    found = await scope.checking(
        lambda: {
            "leak": leaks(answer, instructions, scope.journal.secrets),
            "ungrounded": figures(answer, scope.evidence) if scope.worker.grounded else [],
        }
    )
    found["claim"] = await false_claims(scope, answer, translate, history)
    return {check: problems for check, problems in found.items() if problems}


async def false_claims(
    scope: Scope,
    answer: Any,
    translate: Translate | None,
    history: History | None,
    elsewhere: Sequence[Action] = (),
    handed_over: bool = False,
) -> list[str]:
    """The actions that an answer reports, and that neither the run nor writes made `elsewhere`
    bear out. In a language that the rules cannot read, it is checked in an English translation."""
    done = [*_done(scope), *elsewhere, *(history.writes_behind(answer) if history else ())]
    waiting = handed_over or needs_human(answer) or bool(history and history.is_waiting)
    general, tools = not scope.worker.grounded, _available(scope)

    def claims(text: Any, strict: bool = True) -> list[str]:
        return unbacked_claims(
            text, done, tools, scope.evidence, general=general, waiting=waiting, strict=strict
        )

    found = await scope.checking(lambda: claims(answer))
    if translate and found == [UNREADABLE]:
        english = await translate(as_text(answer))
        return await scope.checking(lambda: claims(english, strict=False))
    return found


def needs_human(answer: Any) -> bool:
    return isinstance(answer, dict) and answer.get("needs_human") is True


async def own_problems(scope: Scope, answer: Any) -> list[str]:
    """What the worker's own `checks` have against an answer of its output type."""
    problems = [
        await objection(check, judge(scope, check, answer)) for check in scope.worker.checks
    ]
    return [problem for problem in problems if problem]


async def judge(scope: Scope, rule: Any, answer: Any) -> Any:
    """Call a rule with the answer, and with the context if it names `ctx`."""
    extra = {"ctx": scope.context} if "ctx" in inspect.signature(rule).parameters else {}
    return await scope.run(rule, answer, **extra)


def confidence_of(scope: Scope, data: Any) -> float | None:
    own = data.get("confidence") if isinstance(data, dict) else None
    if scope.context.notes.confidence is not None:
        return scope.context.notes.confidence
    return float(own) if is_number(own) else None


def _done(scope: Scope) -> list[Action]:
    recording, tools = scope.recording, scope.worker.toolbox
    # An item of a fan-out cannot take credit for the writes of the others.
    own = recording.tracks[scope.step].writes.values()
    writes = [*own, *scope.inherited] if scope.step.is_item else recording.writes.values()
    made = [write.effect() for write in writes if write.stands]
    made += [
        e
        for e in recording.children.effects
        if not e.undone and (e.step == scope.step or not scope.step.is_item)
    ]
    return [
        Action(e.tool, tools[e.tool].description if e.tool in tools else "", e.args, e.result)
        for e in made
    ]


def _available(scope: Scope) -> list[Action]:
    return [Action(tool.name, tool.description) for tool in scope.worker.tools if tool.writes]
