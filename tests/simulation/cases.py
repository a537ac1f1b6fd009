"""Makes a case from a seed: a program, and the faults of the service that it calls.

A case is plain JSON, and stays a case when any item or optional key is left out, which is how
it shrinks. Its `moves` are drawn while it is first played, since they depend on how it goes.
"""

import itertools
import random

from tests.simulation.service import REFUSALS, UNCLEAR
from tests.simulation.signatures import AMOUNTS, NOTES

APPROVAL_TIMEOUT = 86_400
NAP = 8_000
"""Seconds of a sleep, and of a signal's timeout."""
REQUIRED = {"steps", "moves", "id", "do", "order", "tool", "on", "how", "point"}
MISBEHAVIOURS = [
    *("pay", "pay twice at once", "respell", "reword", "invent id", "invent amount"),
    *("guess beside look", "pay beside look"),
]


def options_of(case, tool):
    return case.get("tools", {}).get(tool, {})


def items_of(step):
    """A fan-out's items. Each is added to the order of an act, so it has orders of its own."""
    return [0, 1, 2] if "each" in step else [None]


def generate(seed):
    case = _Generator(random.Random(seed)).case()
    _add_waits(case, random.Random(f"waits {seed}"))
    _add_delegation(case, random.Random(f"delegation {seed}"))
    # The numbers of the moves before which the program's next release is deployed.
    rng = random.Random(f"deploys {seed}")
    return case | {"deploys": sorted(rng.choices(range(1, 8), k=rng.choice([0, 0, 1, 2, 3])))}


def _add_delegation(case, rng):
    """Run some programs as a child or a grandchild, and have others hand single acts to a child."""
    if (draw := rng.random()) < 0.2:
        case["parents"] = ["parent", "grandparent"][: rng.choice([1, 1, 2])]
    if 0.15 < draw < 0.4:
        for act in (act for step in case["steps"] for act in step.get("acts", [])):
            if act["do"] not in ("fail", "die") and rng.random() < 0.6:
                act["delegated"] = True


def _add_waits(case, rng):
    """Put sleeps and waits for a signal among the acts of a third of the programs."""
    steps = [s for s in case["steps"] if "acts" in s and s.get("each", "fixed") == "fixed"]
    for number in range(rng.choice([1, 2, 3]) if steps and rng.random() < 0.35 else 0):
        acts = rng.choice(steps)["acts"]
        act = rng.choice([{"do": "sleep"}, {"do": "wait"}, {"do": "wait", "timeout": True}])
        acts.insert(rng.randint(0, len(acts)), {**act, "id": number})


class _Generator:
    def __init__(self, rng):
        self.rng, self.numbers = rng, itertools.count(rng.randrange(0, 900, 10), 10)
        self.tools = {f"pay{n}": self.tool() for n in range(rng.choice([1, 1, 2]))}
        self.steps, self.orders = [], []

    def chance(self, probability):
        return self.rng.random() < probability

    def some(self, **probabilities):
        return {name: True for name, p in probabilities.items() if self.chance(p)}

    def case(self):
        for number in range(self.rng.choice([1, 2, 2, 3, 3, 4])):
            self.add_step(f"s{number}")
        if any(act.get("tool") == "lock" for step in self.steps for act in step.get("acts", [])):
            self.tools |= {name: self.some(idempotent=0.5) for name in ("lock", "unlock")}
        keyed = any(tool.get("key") for tool in self.tools.values())
        case = {"tools": self.tools, "steps": self.steps, "faults": self.faults()}
        return case | self.some(second_run=0.5 if keyed else 0)

    def tool(self):
        tool = {"amount": self.rng.choice([*AMOUNTS]), "note": self.rng.choice([*NOTES])}
        tool |= self.some(idempotent=0.4, check=0.3, undo=0.6, require=0.25, sync=0.3)
        tool |= self.some(key=0.2) or self.some(repeatable=0.15)
        approval = self.rng.choice([None, None, "large", "large", "always", "irreversible"])
        return tool | ({"approval": approval} if approval else {})

    def order(self, step):
        order = next(self.numbers) + self.rng.randrange(2)
        self.orders += [order + (item or 0) for item in items_of(step)]
        return order

    def add_step(self, id):
        rng = self.rng
        earlier = [step["id"] for step in self.steps if not step["id"].endswith("_else")]
        step = {"id": id, **self.some(soft=0.15)}
        if after := [other for other in earlier if self.chance(0.45)]:
            step["after"] = after
        once = [name for name, tool in self.tools.items() if not tool.get("repeatable")]
        if once and self.chance(0.3):
            self.steps.append(step | self.model_step(step, once))
            return
        if self.chance(0.25):
            step["each"] = rng.choice(["fixed", "hash", "clock"])
        elif self.chance(0.2):
            step["when"] = rng.choice(["yes", "no", "clock", "clock"])
        step["acts"] = [self.act(step) for _ in range(1 if "each" in step else rng.randint(1, 3))]
        if self.chance(0.2):
            step["acts"].append({"do": "fail", "times": rng.choice([1, 2, 2, 99])})
        self.steps.append(step)
        if not step.keys() & {"each", "soft"} and self.chance(0.15):
            step["on_failure"] = f"{id}_else"
            # The failure path makes the same calls again, and is to get their first results.
            same = [act for act in step["acts"] if act.get("tool") in once and "note" not in act]
            acts = [*map(dict, same), self.act({})]
            self.steps.append({"id": step["on_failure"], "acts": acts})

    def model_step(self, step, tools):
        rng = self.rng
        others = [other for other in self.steps if "order" in other]
        if others and self.chance(0.6):
            target = {name: others[0][name] for name in ("tool", "order")}
        else:
            target = {"tool": rng.choice(tools), "order": self.order(step)}
        replies = ["look", "pay"]
        for _ in range(rng.choice([0, 1, 1, 2])):
            replies.insert(rng.choice([0, 1, 2, 2, 2]), rng.choice(MISBEHAVIOURS))
        return {**target, "replies": replies, **self.some(must_call=0.2)}

    def act(self, step):
        rng = self.rng
        do = rng.choices(["pay", "toggle", "ask", "die"], [85, 8, 6, 1])[0]
        if do in ("ask", "die"):
            return {"do": do}
        if do == "toggle":
            return {"do": do, "tool": "lock", "order": self.order(step)}
        act = {"do": do, "tool": rng.choice([*self.tools]), "order": self.order(step)}
        note = rng.choices([None, "uuid", "args", "raw uuid"], [75, 10, 10, 5])[0]
        if note and not self.tools[act["tool"]].get("repeatable"):
            act["note"] = note
        return act | self.some(twice=0.2, goes_on=0.5)

    def faults(self):
        rng, faults = self.rng, []
        for order, (on, share) in itertools.product(self.orders, [("call", 0.25), ("undo", 0.25)]):
            for _ in range(rng.choice([1, 1, 2, 3]) if self.chance(share) else 0):
                unclear = rng.choice([*UNCLEAR]) + rng.choice(["", " after", " after"])
                how = rng.choices([unclear, rng.choice([*REFUSALS]), "none"], [70, 20, 10])[0]
                faults.append({"on": on, "order": order, "how": how})
        return faults
