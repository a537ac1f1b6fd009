"""Plays a case: its moves, with their crashes and freezes, and then whatever brings it to rest."""

import itertools
import random
from contextlib import nullcontext

from kingpost.core.fault_points import FAULT_POINTS
from tests.simulation.actions import ACTIONS, ENDED
from tests.simulation.ledger import Ledger

EPOCH = 2_000_000_040
"""Every schedule starts at this time, so that a program that reads the clock can be run again."""
SKEW = 5
"""Seconds by which the second machine's clock is ahead."""
MOVES_TO_REST = 80
WRITE_POINTS = ["before_intent", "after_intent", "before_call", "after_call", "after_outcome"]
SAYS_YES = {"doubt": "settle", "question": "answer", "call": "approve"}


def play(world, case, seed=None):
    """The ledger of a schedule. With a seed, the case's moves are drawn and added to it."""
    with world.schedule() as places:
        schedule = Schedule(world, case, places)
        if seed is None:
            for move in case["moves"]:
                schedule.make(move)
        else:
            case["moves"] = []
            for move in schedule.draw(random.Random(f"moves {seed}")):
                case["moves"].append(move)
                schedule.make(move)
        schedule.come_to_rest()
        return schedule.ledger.read()


class Schedule:
    def __init__(self, world, case, places):
        self.world, self.case, self.places = world, case, places
        self.ledger, self.now, self.numbers = Ledger(places["ledger"]), EPOCH, itertools.count()
        self.names = "AB" if case.get("second_run") else "A"

    def make(self, move):
        move = {**move, "number": next(self.numbers)}
        host = move.get("host", 0)
        machine, other = self.world.machines[host], 1 - host
        if "do" in move:
            self.now += 60 + ACTIONS[move["do"]].takes
            self.ledger.add("move", **{"run": "A", **move})
        order = {"case": self.case, **self.places, "now": self.now + host * SKEW, "move": move}
        reply = machine.send(order)
        if reply[0] == "stalled":
            self.meanwhile(move["fault"], machine, other, committed=reply[1])
            reply = machine.send("go on")
        if reply[0] != "finished":
            self.ledger.add(reply[0], move=move["number"])
            if "do" in move:
                self.make({"host": host})  # only looks at the runs

    def meanwhile(self, fault, machine, other, committed):
        """What the other machine does while this one stands at a fault point."""
        frozen = fault["how"] == "freeze"
        with self.world.frozen(machine, self.places["db"]) if frozen else nullcontext():
            if frozen:
                self.make({"do": "recover", "host": other})
            # The manual tells people not to answer for a frozen process that may yet call.
            for do in [] if frozen and committed else fault.get("meanwhile", []):
                self.make({"do": do, "host": other, **({} if frozen else {"wait": False})})

    def draw(self, rng):
        for _ in range(rng.randint(2, 9)):
            runs = self.ledger.read().runs()
            name = rng.choice(self.names) if runs else "A"
            seen = runs.get(name, {"status": "unborn", "requests": {}})
            if seen["status"] in ENDED and rng.random() < (
                0.6 if seen["status"] == "done" else 0.2
            ):
                return
            states = {seen["status"], *seen["requests"].values(), *seen.get("waits", ())}
            weights = [max(a.weights.get(s, 0) for s in states) for a in ACTIONS.values()]
            do = rng.choices([*ACTIONS], weights)[0]
            move = {"do": do, "run": name, "host": rng.randrange(2), "pick": rng.randrange(3)}
            yield move | ({"fault": _fault(rng, do)} if rng.random() < 0.6 else {})

    def come_to_rest(self):
        """Recover what is running, say yes to what waits, and try again each undo that failed."""
        for turn in range(MOVES_TO_REST):
            past = self.ledger.read()
            moves = [(name, _next_for(seen, past)) for name, seen in past.runs().items()]
            moves = [{"do": do, "run": name, "host": turn % 2} for name, do in moves if do]
            if not moves or past.of("hung", "raised"):
                return
            self.make(moves[0])
        self.ledger.add("restless")


def _fault(rng, do):
    decides = ACTIONS[do].weights.keys() & SAYS_YES.keys()
    likely = ["before_undo", "after_undo"] * 9 if do == "undo" else WRITE_POINTS
    point = rng.choice([*FAULT_POINTS, *likely, *["after_decision"] * bool(decides)])
    nth = rng.choice([1, 1, 1, 2, 2, 3]) if point in WRITE_POINTS else 1
    if rng.random() < 0.4:
        point, nth = "any", rng.randint(1, 16 if do == "start" else 7)
    how = rng.choices(["crash", "freeze", "stall", "interrupt"], [55, 20, 10, 15])[0]
    others = {"freeze": ["settle"] * 4 + ["approve", "reject", "cancel"], "stall": ["reject"]}
    meanwhile = {"meanwhile": [rng.choice(others[how])]} if how in others else {}
    return {"how": how, "point": point, "nth": nth, **meanwhile}


def _next_for(seen, past):
    if seen["status"] == "sleeping":
        return "signal" if "signal" in seen["waits"] else "let_time_pass"
    if seen["status"] not in ENDED:
        kinds = seen["requests"].values() if seen["status"] == "waiting" else ()
        return next((do for kind, do in SAYS_YES.items() if kind in kinds), "recover")
    set_aside = "set aside" in seen["reason"] and len(past.of("fault", "died")) >= 3
    if set_aside and len(past.of("move", do="retry")) < 3:  # one that always dies is left so
        return "retry"
    undos = past.of("undo", run=seen["run"])
    if any(past.standing(receipt=undo["receipt"]) for undo in undos):
        return "undo"
    return None
