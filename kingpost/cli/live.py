"""A run at a terminal: its events as they come, and its requests put to the person there."""

import asyncio
import sys
import threading
from collections.abc import AsyncGenerator
from concurrent.futures import Future
from contextlib import aclosing
from typing import TYPE_CHECKING

from kingpost import events
from kingpost.checks import mask
from kingpost.cli.options import text_or_json, whoever
from kingpost.cli.outcomes import tell_request
from kingpost.cli.terminal import coloured, one_line, say
from kingpost.core.errors import Conflict, NotAllowed
from kingpost.core.run import Approval, Run, show_call
from kingpost.core.task import Task

if TYPE_CHECKING:
    from kingpost.team import Team

_WIDTH = 160
_YES, _NO = ("y", "yes", "是"), ("n", "no", "否")


async def attend(team: "Team", task: Task, by: str | None, quiet: bool) -> Run:
    """Run a task until it ends, or waits for something that nobody here decides."""
    display, left = Display(quiet), set[str]()
    while True:
        stream = team.stream(
            task.input, id=task.id, user=task.user, session=task.session, context=task.context
        )
        run = await display.follow(stream)
        request = next((ask for ask in run.approvals if ask.id not in left), None)
        if request is None or not await put_request(team, request, by):
            return run
        left.add(request.id)


async def put_request(team: "Team", request: Approval, by: str | None) -> bool:
    """Ask the person at the terminal, and say whether there is one. A question or a doubt that
    gets no answer is left waiting."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    by = whoever(by)
    tell_request(request)
    try:
        if request.kind == "question":
            if answer := await read_line("Your answer (Enter leaves it waiting): "):
                await team.answer(request.id, text_or_json(answer), by, wait=False)
        elif request.kind == "doubt":
            answer = await read_line("Did it happen? [y/n, Enter leaves it waiting] ")
            if answer and answer.lower() in (*_YES, *_NO):
                await team.answer(request.id, answer.lower() in _YES, by, wait=False)
        elif (answer := await read_line("Approve? [y/N] ")) is not None:
            if answer.lower() in _YES:
                await team.approve(request.id, by, revision=request.revision, wait=False)
            else:
                await team.reject(request.id, by, "Refused at the terminal.", wait=False)
    except (Conflict, NotAllowed) as error:
        say(one_line(str(error)), stderr=True)
    return True


async def read_line(prompt: str) -> str | None:
    """A line from the terminal, or None at its end."""
    sys.stderr.write(prompt)
    sys.stderr.flush()
    typed = Future[str]()
    typed.set_running_or_notify_cancel()
    # A daemon thread on a file of its own, so that Ctrl-C does not wait for the line.
    keys = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
    read = lambda: typed.set_result(keys.readline().decode(sys.stdin.encoding, "replace"))  # noqa: E731
    threading.Thread(target=read, daemon=True).start()
    line = await asyncio.wrap_future(typed)
    return line.strip() if line else None


class Display:
    """Shows each event once, masked, on stderr."""

    def __init__(self, quiet: bool) -> None:
        self._quiet, self._seen = quiet, 0
        self._unsaid: dict[str, str] = {}

    async def follow(self, stream: AsyncGenerator[events.RunEvent, None]) -> Run:
        before = self._seen
        async with aclosing(stream):
            async for event in stream:
                if isinstance(event, events.Finished):
                    self._seen = event.seq
                    for step in list(self._unsaid):
                        self._speak(step, self._unsaid.pop(step))
                    return event.run
                if not self._quiet and not 0 < event.seq <= before:
                    self._show(event)
        raise AssertionError("A stream ends with Finished.")

    def _show(self, event: events.RunEvent) -> None:
        if isinstance(event, events.Finished):
            return
        step = event.approval.step if isinstance(event, events.ApprovalNeeded) else event.step
        said = self._unsaid.pop(step, "")
        if isinstance(event, events.Tokens):
            # By whole lines, since half an address or a card number cannot be masked.
            said, _, self._unsaid[step] = (said + event.text).rpartition("\n")
        self._speak(step, said)
        match event:
            case events.StepStarted():
                self._line(step, "→ ", (event.worker, "bold"), (f"  {_short(event.reason)}", "dim"))
            case events.ToolCalled():
                call = one_line(show_call(event.tool, mask(event.args)), _WIDTH)
                outcome = f" {_short(event.error or event.result)}"
                self._line(step, f"{call} ", coloured(event.status), (outcome, "dim"))
            case events.ApprovalNeeded():
                self._line(step, ("needs a person", "yellow"), _aside(event.approval.reason))
            case events.Withdrawn():
                self._line(step, ("That draft is withdrawn.", "yellow"))
            case events.StepFinished():
                self._line(step, coloured(event.status), _aside(event.reason))

    def _speak(self, step: str, text: str) -> None:
        for line in filter(str.strip, mask(text).split("\n")):
            self._line(step, (one_line(line), "italic"))

    def _line(self, step: str, *parts: str | tuple[str, str]) -> None:
        say((f"{one_line(step or 'planner')}: ", "cyan"), *parts, stderr=True)


def _aside(reason: str) -> str:
    return f" ({_short(reason)})" if reason else ""


def _short(value: object) -> str:
    return one_line(mask(value), _WIDTH)
