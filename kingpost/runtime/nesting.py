"""A team that is used inside another team's step, where it must not escape that step's rules.
`delegation.py` makes such a run the step's child, where it can."""

from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from kingpost.core.children import MAX_DEPTH
from kingpost.core.errors import Conflict
from kingpost.core.jsonish import digest
from kingpost.core.run import Simulation
from kingpost.core.task import Task, new_id
from kingpost.store.memory.turn_queue import session_of, takes_turns
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.tools.rehearsal import Rehearsal, Unrehearsed
from kingpost.tools.scope import Scope

OUTER_STEP = ContextVar[Scope | None]("outer_step", default=None)


def outer_step() -> Scope | None:
    outer = OUTER_STEP.get()
    return None if outer is None or outer.closed else outer


def content_of(task: Task, team: str) -> tuple[Any, ...]:
    """What tells one of a step's inner runs from another."""
    return team, task.input, task.user, task.session, task.needs, *filter(None, [task.context])


def nested(task: Task, team: str) -> Task:
    """Inside a simulated run, the task is simulated too. Inside a real one it has the same id
    whenever the step starts again, so that its writes are not made again."""
    if (outer := outer_step()) is None or task.simulation is not None:
        return task
    if isinstance(outer.mode, Rehearsal):
        raise Unrehearsed
    if outer.mode.simulation is not None:
        given = outer.mode.simulation
        mode = "fork" if given.mode == "replay" else given.mode
        inner = Simulation(mode, None, given.approvals, False, given.results, given.faults)
        return replace(task, id=f"{mode}-{new_id()[:14]}", simulation=inner)
    content = content_of(task, team)
    _, nth = outer.key("team", *content)
    own = digest(outer.journal.record.id, outer.step, *content, nth)[:20]
    return replace(task, id=task.id or own)


def check_reachable(record: RunRecord) -> None:
    """Refuse to move a real run from inside a simulated one."""
    if (outer := outer_step()) and not outer.mode.real and record.mode == "live":
        raise Conflict(f'Run "{record.id}" is real, so a simulated run cannot act on it.')


def enter(record: RunRecord, store: Store) -> None:
    """Note a new run that the caller is about to wait for, if the caller is inside a step."""
    if outer := outer_step():
        place_within(record, outer)
        outer.inner_runs[record.id] = store


def place_within(record: RunRecord, outer: Scope) -> None:
    """Give a new run the steps that wait for it, unless it could then never end."""
    run = outer.journal.record
    step = {"run": run.id, "team": run.team, "version": run.version, "worker": outer.worker.name}
    if outer.worker.concurrency:
        step["slot"] = digest(run.id, outer.step)
    turn = {"user": run.as_given("user"), "turn": takes_turns(run) and list(session_of(run))}
    sender = {name: run.options[name] for name in ("by", "proposed") if name in run.options}
    within = [*run.within, step | turn | sender]
    if len(within) > MAX_DEPTH:
        chain = " > ".join([*(caller["team"] for caller in within), record.team])
        raise Conflict(f"Teams may be nested {MAX_DEPTH} deep, and this is deeper: {chain}.")
    for caller in within if takes_turns(record) else ():
        if caller["turn"] == list(session_of(record)):
            raise Conflict(
                f'Run "{caller["run"]}" has the turn in session "{record.session}", so a run that '
                "it waits for there would never begin. Leave out session=, or use submit to queue "
                "a message."
            )
    record.options["within"] = within
