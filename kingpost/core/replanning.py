"""How steps that a model wrote are merged into a plan that is under way."""

from dataclasses import replace

from kingpost.core.errors import KingpostError
from kingpost.core.plan import Plan, Step
from kingpost.core.recording import Recording


def kept_steps(plan: Plan, recording: Recording) -> list[Step]:
    """The steps that a revision cannot touch: those done or begun, and what they refer to."""
    begun = {track.id.name for track in recording.tracks.values() if track.routes}

    def replaceable(step: Step) -> bool:
        status = recording.tracks[step.id].status
        if status in ("failed", "escalated"):
            return not (step.soft or step.on_failure or step.each)
        return status == "blocked" or (status == "pending" and step.id not in begun)

    todo = [step.id for step in plan.steps if not replaceable(step)]
    kept = set(todo)
    while todo:
        step = plan.by_id[todo.pop()]
        needed = {*step.after, *filter(None, [step.on_failure])} - kept
        kept |= needed
        todo += needed
    return [step for step in plan.steps if step.id in kept]


def revised(plan: Plan, recording: Recording, written: list[Step]) -> Plan:
    """The kept steps and the written ones. One that reuses an id keeps that step's rules."""
    kept = {step.id: step for step in kept_steps(plan, recording)}
    new = [
        replace(old, task=step.task, needs=step.needs, after=step.after, open=False)
        if (old := plan.by_id.get(step.id))
        else step
        for step in written
        if step.id not in kept
    ]
    result = Plan([*kept.values(), *new], plan.revisions)
    for step in plan.steps:
        if step.must_call and step.id not in result.by_id:
            raise KingpostError(f'Step "{step.id}" is required, so keep it under that id.')
    if not new:
        raise KingpostError("It has no new step. Give new steps ids of their own.")
    return result


def expanded(plan: Plan, step: Step, written: list[Step]) -> Plan:
    """The plan with `step` broken into the written ones, the last of which takes its place."""
    earlier = set(step.after)
    part = Plan([replace(s, after=[id for id in s.after if id not in earlier]) for s in written])
    last = part.by_id[part.finals[-1]]

    def inside(ids: list[str]) -> list[str]:
        return [*step.after, *(f"{step.id}.{id}" for id in ids)]

    others = [
        replace(s, id=f"{step.id}.{s.id}", after=inside(list(s.after)), soft=step.soft)
        for s in part.steps
        if s is not last
    ]
    after = inside([*last.after, *part.finals[:-1]])
    final = replace(step, task=last.task, needs=last.needs, after=after, open=False)
    steps = [new for old in plan.steps for new in ([*others, final] if old is step else [old])]
    return Plan(steps, plan.revisions)
