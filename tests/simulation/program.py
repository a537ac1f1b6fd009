"""Builds the team that a case describes, as a user would write it."""

import asyncio
import os
import re
import time
import uuid
from functools import partial

from kingpost import Budget, Plan, Step, Team, Worker, tool
from kingpost.core.errors import Rejected
from kingpost.testing import ScriptedModel, call
from tests.simulation import clock
from tests.simulation.cases import APPROVAL_TIMEOUT, NAP, items_of, options_of
from tests.simulation.ledger import LARGE, order_id, order_number, total
from tests.simulation.service import Hang, Service
from tests.simulation.signatures import NOTES, Signature

TOOL_TIMEOUT = 30
INVENTED_ORDER, INVENTED_CENTS = 58_173, 987_653


@tool(risk="read")
async def get_order(order_id: str) -> dict:
    """Look an order up."""
    number = order_number(order_id)
    cents = total(number)
    return {"order_id": order_id, "cents": cents, "dollars": cents / 100}


class Program:
    """Each `release` rewords the prompts and questions. The first also gives each tool an optional
    argument, the second renames the workers and adds a step, and the third changes a default."""

    def __init__(self, case, ledger, name, db, release=0):
        self.case, self.ledger, self.name, self.release = case, ledger, name, release
        self.service, self.tools = Service(case, ledger), {}
        steps = case["steps"] + [{"id": "added"}] * (release > 1)
        self.teams, self.db = [], db
        """The innermost first."""
        acts = [act for step in steps for act in step.get("acts", []) if act.get("delegated")]
        if acts:
            self.helper = self.add_team(
                [Worker("helper", tools=self.tools_for(acts), run=self.do_for_parent)]
            )
        workers = [self.worker(step) for step in steps]
        team = self.add_team(workers, Plan([self.step(step) for step in steps]))
        for parent in case.get("parents", []):
            team = self.add_team([Worker(parent, run=partial(_hand_on, team))])
        self.team = team

    def add_team(self, workers, plan=None):
        limits = {"budget": Budget(seconds=10**6), "approval_timeout": APPROVAL_TIMEOUT}
        name = f"{self.name}-{len(self.teams)}"
        self.teams.append(Team(workers, plan=plan, db=self.db, name=name, **limits))
        return self.teams[-1]

    async def results_of(self, run):
        """Those of the case's own steps, which may be a child's."""
        runs = self.team.store.runs
        for _ in self.case.get("parents", []):
            if not (children := await runs.children(run.id)):
                return {}
            run = await runs.get(children[0].id)
        return dict(run.results)

    def tools_for(self, acts):
        names = {act["tool"] for act in acts if "tool" in act}
        names |= {"unlock"} if "lock" in names else set()
        return [get_order, *map(self.tool, sorted(names))]

    async def do_for_parent(self, ctx):
        act, ctx.item, ctx.args = ctx.input["act"], ctx.input["item"], ctx.input["args"]
        await getattr(self, f"act_{act['do']}")(ctx, act)
        return "done"

    def signature(self, name):
        return Signature(options_of(self.case, name))

    def step(self, step):
        id, ids = step["id"], [other["id"] for other in self.case["steps"]]

        def noted(kind, input, value):
            self.ledger.add(kind, run=input["ticket"].removeprefix("ticket-"), step=id, value=value)
            return value

        def each(input):
            items = items_of(step)
            if step["each"] == "hash":
                items = [int(text) for text in {str(item) for item in items}]
            elif step["each"] == "clock":
                del items[clock.minute() % len(items)]
            return noted("each", input, items)

        def when(input):
            holds = {"yes": True, "no": False, "clock": clock.minute() % 2 == 0}
            return noted("when", input, holds[step["when"]])

        stamped = any(act.get("note") == "args" for act in step.get("acts", []))
        return Step(
            id,
            task=f"Refund order {order_id(step['order'])}." if "order" in step else "",
            needs={id},
            after=[other for other in step.get("after", []) if other in ids],
            each=each if "each" in step else None,
            when=when if "when" in step else None,
            args={"stamp": lambda input: f"minute {clock.minute()}"} if stamped else {},
            soft=step.get("soft", False),
            on_failure=step.get("on_failure") if step.get("on_failure") in ids else None,
            must_call=[step["tool"]] if step.get("must_call") else [],
        )

    def worker(self, step):
        id = step["id"]
        title = f"new {id}" if self.release > 1 else id
        if "order" in step:
            tools, model = [get_order, self.tool(step["tool"])], ScriptedModel(self.script(step))
            return Worker(
                title,
                "Refund what the order cost." + " Thanks." * self.release,
                tags={id},
                tools=tools,
                model=model,
            )

        async def work(ctx):
            for act in step.get("acts", []):
                try:
                    if act.get("delegated"):
                        await ctx.delegate(
                            self.helper, {"act": act, "item": ctx.item, "args": ctx.args}
                        )
                    else:
                        await getattr(self, f"act_{act['do']}")(ctx, act)
                except Rejected:
                    if not act.get("goes_on"):
                        raise
            self.ledger.add("finished", run=_run_of(ctx), step=id, item=ctx.item)
            return {"item": ctx.item}

        return Worker(title, tags={id}, tools=self.tools_for(step.get("acts", [])), run=work)

    # What a worker in code does. A new kind of act is a method here and a line in `cases`.

    async def act_pay(self, ctx, act):
        order = act["order"] + (ctx.item or 0)
        cents = (await ctx.call(get_order, order_id=order_id(order)))["cents"]
        note = {
            "plain": lambda: "damaged",
            "uuid": lambda: str(ctx.uuid()),
            "raw uuid": lambda: uuid.uuid4().hex,
            "args": lambda: ctx.args["stamp"],
        }[act.get("note", "plain")]()
        for _ in range(2 if act.get("twice") else 1):
            args = self.propose(_run_of(ctx), act["tool"], order_id(order), cents, note)
            await ctx.call(self.tools[act["tool"]], **args)

    async def act_toggle(self, ctx, act):
        order = act["order"] + (ctx.item or 0)
        for name in ("lock", "unlock", "lock"):
            args = self.propose(_run_of(ctx), name, order_id(order), total(order), "audit")
            await ctx.call(self.tools[name], **args)

    async def act_ask(self, ctx, act):
        await ctx.ask("Which account" + ", please" * self.release + "?")

    async def act_sleep(self, ctx, act):
        self.note_wait("asleep", ctx, act)
        await ctx.sleep(NAP)
        self.note_wait("awake", ctx, act)

    async def act_wait(self, ctx, act):
        self.note_wait("asleep", ctx, act)
        try:
            value = await ctx.wait_for("parcel", timeout=NAP if act.get("timeout") else None)
        except TimeoutError:
            self.note_wait("awake", ctx, act)
        else:
            self.note_wait("received", ctx, act, value=value)

    def note_wait(self, kind, ctx, act, **facts):
        if not ctx.simulated:
            wait = [act["id"], ctx.item]
            self.ledger.add(kind, run=_run_of(ctx), wait=wait, time=time.time(), **facts)

    async def act_fail(self, ctx, act):
        failures = self.ledger.read().of("failure", step=ctx.step.id, run=_run_of(ctx))
        if len(failures) < act.get("times", 1):
            self.ledger.add("failure", step=ctx.step.id, run=_run_of(ctx))
            raise RuntimeError("The warehouse is down.")

    async def act_die(self, ctx, act):
        if not ctx.simulated:
            os._exit(9)

    def propose(self, run, name, spelling, cents, note, invented=False):
        """Note what a worker wants written, and give the arguments."""
        signature = self.signature(name)
        who = {"run": run, "tool": name, "order": order_number(spelling)}
        values = signature.meant(cents=cents, note=note)
        self.ledger.add("proposal", **who, values=values, invented=invented)
        return {"order_id": spelling, "amount": signature.amount.written(cents), "note": note}

    def script(self, step):
        """A model that gives the step's `replies` in order, whatever it is told."""
        spelling, cents = order_id(step["order"]), total(step["order"])

        def reply(messages):
            run = re.search(r"ticket-(\w)", str(messages))[1]
            turn = sum(message["role"] == "assistant" for message in messages)

            def pay(spelling=spelling, cents=cents, note="damaged", invented=False):
                args = self.propose(run, step["tool"], spelling, cents, note, invented)
                return call(step["tool"], **args)

            look = call("get_order", order_id=spelling)
            return {
                "look": lambda: look,
                "pay": pay,
                "pay twice at once": lambda: [pay(), pay(note="broken")],
                "respell": lambda: pay(spelling=spelling.lower()),
                "reword": lambda: pay(note="Damaged."),
                "invent id": lambda: pay(spelling=order_id(INVENTED_ORDER), invented=True),
                "invent amount": lambda: pay(cents=INVENTED_CENTS, invented=True),
                "guess beside look": lambda: [look, pay(cents=INVENTED_CENTS, invented=True)],
                "pay beside look": lambda: [look, pay()],
                "end": lambda: "Thank you.",
            }[next(iter(step.get("replies", [])[turn:]), "end")]()

        return reply

    def tool(self, name):
        if name not in self.tools:
            self.tools[name] = self._declare(name, options_of(self.case, name))
        return self.tools[name]

    def _declare(self, name, options):
        signature, service = Signature(options), self.service
        got, idempotent = signature.got, options.get("idempotent", False)
        amount_type, note_type = signature.amount.annotation, NOTES[signature.note]

        def blocking(ctx, order_id: str, amount: amount_type, note: note_type):
            return service.write(ctx, name, got(order_id, amount, note), idempotent)

        async def awaited(ctx, order_id: str, amount: amount_type, note: note_type):
            try:
                return blocking(ctx, order_id, amount, note)
            except Hang:
                clock.skip(TOOL_TIMEOUT + 1)
            await asyncio.Future()

        channel = "card" if self.release < 3 else "bank"

        def blocking_2(ctx, order_id: str, amount: amount_type, note: note_type, via=channel):
            return blocking(ctx, order_id, amount, note)

        async def awaited_2(ctx, order_id: str, amount: amount_type, note: note_type, via=channel):
            return await awaited(ctx, order_id, amount, note)

        functions = (awaited_2, blocking_2) if self.release else (awaited, blocking)

        def is_large(order_id, amount, note):
            return got(order_id, amount, note)["cents"] > LARGE

        def require(order_id, amount, note):
            number = order_number(order_id)
            if self.ledger.read().of("block", order=number):
                return "The order is blocked."
            return got(order_id, amount, note)["cents"] <= total(number)

        def check(ctx, order_id, amount, note):
            return service.find(ctx, name, got(order_id, amount, note))

        def undo(ctx, order_id, amount, note, result):
            service.undo(ctx, name, got(order_id, amount, note), result)

        def key(order_id):
            return f"{self.name} {order_number(order_id)}"

        rules = {"require": require, "check": check, "undo": undo, "key": key}
        approval = options.get("approval")
        return tool(
            name=name,
            description="Write to the order's account.",
            risk="irreversible" if approval == "irreversible" else "write",
            idempotent=idempotent,
            repeatable=options.get("repeatable", False),
            timeout=TOOL_TIMEOUT,
            **{rule: function for rule, function in rules.items() if options.get(rule)},
            **{"always": {"approval": True}, "large": {"approval": is_large}}.get(approval, {}),
        )(functions[options.get("sync", False)])


def _run_of(ctx):
    return ctx.context.get("run")


async def _hand_on(team, ctx):
    return await ctx.delegate(team, ctx.input)
