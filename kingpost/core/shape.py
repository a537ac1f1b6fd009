"""A team's shape: the parts of its code on which an unfinished run depends."""

from collections.abc import Collection, Iterator, Sequence

from kingpost.core.jsonish import Json
from kingpost.core.outputs import schema_of
from kingpost.core.plan import Plan
from kingpost.core.worker import Worker


def shape_of(workers: Sequence[Worker], plan: Plan | None) -> Json:
    """Approval rules and the bodies of functions are left out."""
    return {
        "plan": plan and plan.as_json,
        "workers": {
            worker.name: {
                "kind": "code" if worker.run else "model",
                "tags": sorted(worker.tags),
                "instructions": worker.description,
                "output type": schema_of(worker.output),
                "tools": {
                    tool.name: {
                        "risk": tool.risk,
                        "arguments": tool.parameters.schema,
                        "idempotence": tool.idempotent,
                    }
                    for tool in worker.tools
                },
            }
            for worker in workers
        },
    }


def worker_changes(old: Json, new: Json, names: Collection[str]) -> Iterator[str]:
    """How the named workers and their tools differ between two shapes."""
    for name in sorted(names):
        before, after = old["workers"].get(name), new["workers"].get(name)
        if after is None:
            yield f'worker "{name}" is gone'
        elif before is not None:
            for part in _differing(before, after):
                if part != "tools":
                    yield f'the {part} of worker "{name}" changed'
            for tool in _differing(before["tools"], after["tools"]):
                if tool not in after["tools"]:
                    yield f'worker "{name}" no longer has the tool "{tool}"'
                    continue
                for part in _differing(before["tools"][tool], after["tools"][tool]):
                    yield f'the {part} of tool "{tool}" changed'


def plan_changes(old: Json | None, new: Json | None) -> Iterator[str]:
    """How two stored plans differ."""
    before, after = ({s["id"]: s for s in plan["steps"]} if plan else {} for plan in (old, new))
    for id in {**before, **after}:
        if id not in after:
            yield f'step "{id}" is gone from the plan'
        elif id not in before:
            yield f'step "{id}" is new in the plan'
        else:
            for part in _differing(dict.fromkeys(after[id]) | before[id], after[id]):
                yield f'the {part} of step "{id}" changed'


def _differing(before: Json, after: Json) -> list[str]:
    return [key for key, value in before.items() if after.get(key) != value]
