"""A team that is used inside another team's step, where it must not escape that step's rules."""

from contextvars import ContextVar
from dataclasses import replace

from kingpost.core.errors import Conflict
from kingpost.core.jsonish import digest
from kingpost.core.run import Simulation
from kingpost.core.task import Task, new_id
from kingpost.store.memory.turn_queue import session_of, takes_turns
from kingpost.store.runs import RunRecord
from kingpost.tools.scope import Scope

OUTER_STEP = ContextVar[Scope | None]("outer_step", default=None)


def nested(task: Task, team: str) -> Task:
    """Inside a simulated run, the task is simulated too. Inside a real one it has the same id
    whenever the step starts again, so that its writes are not made again."""
    outer = OUTER_STEP.get()
    if outer is None or outer.closed or task.simulation is not None:
        return task
    if outer.mode.simulation is not None:
        given = outer.mode.simulation
        mode = "fork" if given.mode == "replay" else given.mode
        inner = Simulation(mode, None, given.approvals, False, given.results, given.faults)
        return replace(task, id=f"{mode}-{new_id()[:14]}", simulation=inner)
    content = team, task.input, task.user, task.session, task.needs, *filter(None, [task.context])
    _, nth = outer.key("team", *content)
    own = digest(outer.journal.record.id, outer.step, *content, nth)[:20]
    return replace(task, id=task.id or own)


def check_reachable(record: RunRecord) -> None:
    """Refuse to move a real run from inside a simulated one."""
    outer = OUTER_STEP.get()
    if outer is not None and not outer.closed and not outer.mode.real and record.mode == "live":
        raise Conflict(f'Run "{record.id}" is real, so a simulated run cannot act on it.')


def check_not_own_session(record: RunRecord) -> None:
    """Refuse to wait, inside a turn, for a later turn of its session."""
    outer = OUTER_STEP.get()
    if outer is None or outer.closed or not takes_turns(record):
        return
    turn = outer.journal.record
    if takes_turns(turn) and session_of(turn) == session_of(record):
        raise Conflict(
            f'Run "{turn.id}" has the turn in session "{record.session}", so a run that it starts '
            "there would never begin. Leave out session=, or use submit to queue a message."
        )
