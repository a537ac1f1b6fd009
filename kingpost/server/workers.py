"""A team's workers as an operator sees them. A rollout has those of both its versions."""

from collections.abc import Mapping

from kingpost.core.worker import Worker
from kingpost.team import Team


def workers_of(team: Team) -> dict[str, Worker]:
    versions = team, *team.versions.values()
    return {worker.name: worker for version in versions for worker in version.spec.workers}


async def worker_states(team: Team) -> dict[str, str]:
    """For each worker: up, failing or offline."""
    rows = await team.store.roster.workers(team.name)
    out = {r.name: "offline" if r.offline else "failing" for r in rows if r.offline or r.failing}
    return {name: out.get(name, "up") for name in workers_of(team)}


def only_it_does(team: Team, name: str, states: Mapping[str, str]) -> list[str]:
    """The steps that would have no worker without this one. In a team with no plan, its tags."""
    found: dict[str, None] = {}
    for spec in (version.spec for version in team.versions.values()):
        if (worker := spec.by_name.get(name)) is None:
            continue
        others = [w for w in spec.workers if w is not worker and states[w.name] != "offline"]
        jobs = {tag: {tag} for tag in sorted(worker.tags)} or {name: set[str]()}
        if spec.plan:
            jobs = {step.id: set(step.needs) for step in spec.plan.steps if not step.open}
        for job, needs in jobs.items():
            if needs.issubset(worker.tags) and not any(needs.issubset(w.tags) for w in others):
                found[job] = None
    return [*found]
