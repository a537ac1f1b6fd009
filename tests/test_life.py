"""Whatever happens to a run, in whatever order, the bank's books and the run's account agree."""

import asyncio
import tempfile
from collections import Counter
from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from kingpost import KingpostError, Plan, Step, ToolError, tool
from tests.shop import solo

FAULTS = st.sampled_from([None, None, "crash before", "crash after", "lose answer", "refuse"])


class Life(RuleBasedStateMachine):
    @initialize(idempotent=st.booleans(), last_fails=st.booleans(), fault=FAULTS)
    def begin(self, idempotent, last_fails, fault):
        self.folder, self.loop = tempfile.TemporaryDirectory(), asyncio.new_event_loop()
        self.idempotent, self.last_fails = idempotent, last_fails
        self.paid, self.undone, self.keys, self.allowed = Counter(), Counter(), set(), {"small"}
        self.act(lambda team: team.run("x", id="T"), fault)

    def build(self):
        @tool(
            risk="write",
            idempotent=self.idempotent,
            retries=1,
            approval=lambda order: order != "small",
            undo=lambda order: self.undone.update([order]),
        )
        async def refund(ctx, order: str):
            """Pay."""
            fault, self.fault = self.fault, None
            if fault == "refuse":
                raise ToolError("busy")
            if fault != "crash before" and not (
                self.idempotent and ctx.idempotency_key in self.keys
            ):
                self.paid[order] += 1
                self.keys.add(ctx.idempotency_key)
            if fault == "lose answer":
                raise ConnectionResetError
            if fault is not None:
                self.process.cancel()
                await asyncio.Future()

        async def work(ctx):
            if ctx.step.id != "last":
                return await ctx.call(refund, order=ctx.step.id)
            assert not self.last_fails

        steps = [Step("small"), Step("big"), Step("next", after="small")]
        plan = Plan([*steps, Step("last", after=["big", "next"], max_attempts=1)])
        return solo(f"{self.folder.name}/runs.db", work, refund, plan=plan)

    def act(self, action, fault=None):
        """Do one thing in a team of its own, as another process would."""

        async def main():
            async with self.build() as team:
                self.fault, self.process = fault, asyncio.ensure_future(action(team))
                with suppress(KingpostError, asyncio.CancelledError):
                    await self.process
                self.run = await team.store.runs.get("T")

        self.loop.run_until_complete(main())

    @precondition(lambda self: self.run.approvals)
    @rule(which=st.integers(0, 2), yes=st.sampled_from([True, True, False]), fault=FAULTS)
    def decide(self, which, yes, fault):
        ask = self.run.approvals[which % len(self.run.approvals)]
        order = ask.args["order"]
        if ask.kind == "doubt":
            self.act(lambda team: team.answer(ask.id, order in self.paid, by="ops"), fault)
        elif yes:
            self.allowed.add(order)
            self.act(lambda team: team.approve(ask.id, by="ops"), fault)
        else:
            self.act(lambda team: team.reject(ask.id, by="ops"), fault)

    @rule(verb=st.sampled_from(["wait", "wait", "retry", "cancel", "replay"]), fault=FAULTS)
    def operate(self, verb, fault):
        self.act(lambda team: getattr(team, verb)("T"), fault)

    @rule()
    def undo(self):
        self.act(lambda team: team.undo("T", by="ops"))

    @invariant()
    def nothing_happens_twice_or_unasked(self):
        assert set(self.paid.values()) | set(self.undone.values()) <= {1}
        assert self.undone.keys() <= self.paid.keys() <= self.allowed

    @invariant()
    def the_run_accounts_for_every_payment(self):
        effects = {effect.args["order"]: effect.undone for effect in self.run.effects}
        doubts = {effect.args["order"] for effect in self.run.doubts}
        assert effects.keys() <= self.paid.keys() <= effects.keys() | doubts
        assert {order for order, undone in effects.items() if undone} == self.undone.keys()

    @invariant()
    def the_status_tells_the_truth(self):
        status = self.run.status
        assert status == "running" or self.run.reason
        assert status == "running" or bool(self.run.approvals) == (status == "waiting")
        assert status != "done" or (len(self.paid), len(self.undone)) == (3, 0)
        assert status != "failed" or self.undone == self.paid

    def teardown(self):
        if hasattr(self, "loop"):
            self.loop.close()
            self.folder.cleanup()


TestLife = Life.TestCase
TestLife.settings = settings(
    max_examples=30,
    stateful_step_count=12,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
