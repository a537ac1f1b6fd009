"""What people and operators do to a run. A new kind of move is one function here."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.simulation.cases import APPROVAL_TIMEOUT, NAP, options_of
from tests.simulation.ledger import order_id, order_number, total

ENDED = ("done", "partial", "escalated", "failed", "cancelled")
UNFINISHED = ENDED[1:]


@dataclass(frozen=True)
class Action:
    act: Callable
    weights: dict[str, float]
    """How often it is drawn: by the run's status, or by the kind of an open request or wait."""
    takes: float
    """Seconds that pass before it."""


ACTIONS: dict[str, Action] = {}


def action(takes=0, **weights):
    def register(act):
        ACTIONS[act.__name__] = Action(act, weights, takes)
        return act

    return register


class Turn:
    """One move, with all that its action needs."""

    def __init__(self, program, move):
        self.program, self.team, self.ledger = program, program.team, program.ledger
        self.move, self.run = move, move.get("run", "A")
        self.id, self.wait = f"{program.name}/{self.run}", move.get("wait", True)

    async def request(self):
        """The open request that the move picks, in an order that does not depend on timing."""
        run = await self.team.store.runs.get(self.id)
        asks = [ask for ask in run.approvals if ask.kind in ACTIONS[self.move["do"]].weights]
        if not asks:
            raise NothingToDo
        asks.sort(key=lambda ask: (ask.step, (ask.args or {}).get("order_id", "")))
        ask = asks[self.move.get("pick", 0) % len(asks)]
        if self.move.get("host"):  # the second machine decides with the team that asked
            name = (await self.team.store.runs.record(ask.run)).team
            self.team = next(team for team in self.program.teams if team.name == name)
        return ask

    def decide(self, ask, verdict, **edits):
        """Note a decision before it is made, since the process may die of making it."""
        facts = {}
        if ask.tool:
            shown = self.program.signature(ask.tool).shown(ask.args)
            values = shown | self.program.signature(ask.tool).meant(**edits)
            if "cents" in edits:
                values.pop("ref", None)  # a new amount draws its own
            order = order_number(ask.args["order_id"])
            facts = {"tool": ask.tool, "order": order, "shown": shown, "values": values}
        who = {"run": self.run, "move": self.move["number"], "request": ask.id}
        self.ledger.add("decision", **who, verdict=verdict, edited=bool(edits), **facts)


class NothingToDo(Exception):
    """The move does not apply."""


@action(unborn=1, running=2, done=0.3, partial=0.3)
async def start(turn):
    orders = [order_id(step["order"]) for step in turn.program.case["steps"] if "order" in step]
    input = {"ticket": f"ticket-{turn.run}", "orders": orders}
    await turn.team.run(input, id=turn.id, context={"run": turn.run})


@action(running=5, waiting=0.3, sleeping=0.5)
async def recover(turn):
    if turn.move.get("pick") == 2:  # a child's team may be the first to come across it
        await turn.program.teams[0].recover()
    await turn.team.recover()


@action(running=3)
async def wait(turn):
    await turn.team.wait(turn.id)


@action(call=6)
async def approve(turn):
    ask = await turn.request()
    turn.decide(ask, "yes")
    await turn.team.approve(ask.id, by="ops", wait=turn.wait)


@action(call=1.5)
async def edit_note(turn):
    ask, note = await turn.request(), f"edit {turn.move['number']}"
    turn.decide(ask, "yes", note=note)
    await turn.team.approve(ask.id, by="ops", args={"note": note}, wait=turn.wait)


@action(call=1)
async def lower_amount(turn):
    await _edit_amount(turn, -1 - turn.move["number"])


@action(call=0.7)
async def raise_amount(turn):
    """To more than the order cost, which a tool's `require` refuses."""
    await _edit_amount(turn, 1 + turn.move["number"])


async def _edit_amount(turn, change):
    ask = await turn.request()
    cents = total(order_number(ask.args["order_id"])) + change
    turn.decide(ask, "yes", cents=cents)
    args = {"amount": turn.program.signature(ask.tool).amount.written(cents)}
    await turn.team.approve(ask.id, by="ops", args=args, wait=turn.wait)


@action(call=2, question=1)
async def reject(turn):
    ask = await turn.request()
    turn.decide(ask, "no")
    await turn.team.reject(ask.id, by="ops", wait=turn.wait)


@action(call=1)
async def block_and_approve(turn):
    """The order is blocked while its request waits, so `require` no longer holds."""
    ask = await turn.request()
    order = order_number(ask.args["order_id"])
    untouched = not turn.program.case.get("second_run") and not turn.ledger.read().of(
        "call", order=order
    )
    if untouched and options_of(turn.program.case, ask.tool).get("require"):
        turn.ledger.add("block", order=order)
    await approve(turn)


@action(takes=2 * APPROVAL_TIMEOUT, call=0.8, question=0.8, doubt=0.3)
async def let_expire(turn):
    await turn.team.get(turn.id)


@action(takes=2 * APPROVAL_TIMEOUT, call=0.3)
async def approve_late(turn):
    ask = await turn.request()
    await turn.team.approve(ask.id, by="ops")
    turn.ledger.add("taken late", request=ask.summary)


@action(question=6)
async def answer(turn):
    ask = await turn.request()
    turn.decide(ask, "answer")
    await turn.team.answer(ask.id, "The usual one.", by="ops", wait=turn.wait)


@action(doubt=8)
async def settle(turn):
    """Say truthfully, from the service's books, whether a write happened."""
    ask, run = await turn.request(), await turn.team.store.runs.get(turn.id)
    keys = [d.key for d in run.doubts if (d.tool, d.args) == (ask.tool, ask.args)]
    assert keys, f"A person is asked about a write that run.doubts does not list: {ask.summary}"
    made = turn.ledger.read().effects(key=keys[0])
    plain = turn.move.get("pick") and not options_of(turn.program.case, ask.tool).get("repeatable")
    value = {"receipt": made[0]["receipt"]} if made and not plain else bool(made)
    turn.decide(ask, "answer")
    await turn.team.answer(ask.id, value, by="ops", wait=turn.wait)


@action(signal=4, timer=1)
async def signal(turn):
    await _signal(turn, f"parcel {turn.move['number']}")


@action(signal=2, timer=0.5)
async def signal_again(turn):
    """The sender has had no answer to its last delivery."""
    if not (sent := turn.ledger.read().of("signal", run=turn.run)):
        raise NothingToDo
    await _signal(turn, sent[-1]["value"])


async def _signal(turn, value):
    turn.ledger.add("signal", run=turn.run, value=value)
    await turn.team.signal(turn.id, "parcel", value, wait=turn.wait)
    turn.ledger.add("delivered", run=turn.run, value=value)
    if turn.wait:
        await turn.team.wait(turn.id)


@action(takes=NAP, timer=5, signal=2)
async def let_time_pass(turn):
    await (turn.team.get(turn.id) if turn.move.get("pick") else turn.team.recover())


@action(running=1, waiting=0.6, sleeping=0.6)
async def cancel(turn):
    await turn.team.cancel(turn.id)


@action(waiting=0.2, sleeping=0.2, done=0.2, **dict.fromkeys(UNFINISHED, 4))
async def retry(turn):
    await turn.team.retry(turn.id)


@action(waiting=0.2, sleeping=0.2, **dict.fromkeys(ENDED, 2))
async def undo(turn):
    """If the reason says that an undo lacks its secret, the person reverses the writes."""
    run = await turn.team.store.runs.get(turn.id)
    by_hand = run.status in ENDED and not run.doubts and "secret argument" in run.reason
    for made in turn.ledger.read().standing(run=turn.run) if by_hand else ():
        if options_of(turn.program.case, made["tool"]).get("undo"):
            same = {name: made[name] for name in ("run", "tool", "order", "values", "receipt")}
            turn.ledger.add("undo", **same, changed=True, fault="by hand")
    await turn.team.undo(turn.id, by="ops", by_hand=by_hand)


@action(waiting=0.2, sleeping=0.2, **dict.fromkeys(ENDED, 0.7))
async def prune(turn):
    await turn.team.prune(days=0)


@action(waiting=0.2, sleeping=0.2, **dict.fromkeys(ENDED, 0.7))
async def replay(turn):
    await turn.team.replay(turn.id, live=bool(turn.move.get("pick")))
