"""Reserves tokens and money before each model call, so that parallel workers cannot overshoot."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from kingpost.core.budget import Budget
from kingpost.core.chat import Reply, Request
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps
from kingpost.core.signals import Stop
from kingpost.models import prices
from kingpost.models.model import Model, as_model
from kingpost.models.tokens import ceiling
from kingpost.runtime.spec import Spec
from kingpost.store import spend
from kingpost.store.store import Store
from kingpost.tools.scope import Scope

LEAST_ANSWER = 64
"""Tokens. A call is not made with less room than this for its reply."""

Reserve = Callable[[], Awaitable[None]]
Send = Callable[[Model, Request, Reserve | None], Awaitable[Reply]]


class Spending:
    def __init__(self, spec: Spec, store: Store) -> None:
        self._spec, self._database = spec, store.database
        self._in_flight: Counter[str] = Counter()
        self._settled = 0

    async def within_budget(
        self, scope: Scope, model: Model, request: Request, send: Send
    ) -> Reply:
        """Send the request if the budgets have room, to a cheaper model if only that fits."""
        accounts = self._accounts(scope)
        if not accounts:
            return await send(model, request, None)
        names, prompt, most = list(accounts), ceiling(request), request.max_tokens
        with scope.clock.waiting():
            while not (
                one := await self._reserve(accounts, model, prompt, most or model.max_tokens)
            ):
                if model.cheaper is None:
                    raise _over(accounts)
                model = as_model(model.cheaper)
        held, answer = one, one[0] - prompt

        async def reserve_again() -> None:
            nonlocal held
            fit = self._fitter(accounts, model, prompt, answer, whole=True)
            if not (more := await self._database.write(lambda c: spend.reserve(c, names, fit))):
                raise _over(accounts)
            held = held[0] + more[0], held[1] + more[1]

        # A call that is cut off may still be billed, so its reservation stands.
        spent = None
        try:
            reply = await send(model, replace(request, max_tokens=answer), reserve_again)
            spent = reply.usage.tokens, reply.usage.cost
            return reply
        except KingpostError:
            spent = held[0] - one[0], held[1] - one[1]
            raise
        finally:
            if spent is not None:
                change = spent[0] - held[0], spent[1] - held[1]
                self._database.defer(lambda conn: spend.add(conn, names, change))
            self._land(names)
            self._settled += 1

    def _land(self, names: list[str]) -> None:
        self._in_flight.subtract(names)
        for name in [name for name in names if not self._in_flight[name]]:
            del self._in_flight[name]

    def _accounts(self, scope: Scope) -> dict[str, Budget]:
        record, worker = scope.journal.record, scope.worker
        accounts: dict[str, Budget] = {}
        for owner, budget in [*(("", b) for b in self._spec.budgets), (worker.name, worker.budget)]:
            if budget is None or not budget.limits_spend:
                continue
            holder = {
                "worker": worker.name,
                "user": record.user,
                "session": record.session and [record.user, record.session],
            }.get(budget.per)
            # A run with no user or session is its own.
            who = [budget.per, holder] if holder else ["run", record.id, budget.per]
            period = budget.period and [budget.period, int(time.time() // budget.period)]
            name = dumps([*who, record.team, record.mode == "live", owner, period])
            accounts[name] = _tighter(budget, accounts.get(name, budget))
        return accounts

    async def _reserve(
        self, accounts: dict[str, Budget], model: Model, prompt: int, most: int | None
    ) -> spend.Amount | None:
        names = list(accounts)
        while True:
            # While others hold reservations, most of which will come back, wait for them.
            self._in_flight.update(names)
            patient, settled = any(self._in_flight[name] > 1 for name in names), self._settled
            held = None
            try:
                fit = self._fitter(accounts, model, prompt, most, patient)
                held = await self._database.write(lambda c: spend.reserve(c, names, fit))  # noqa: B023
            finally:
                if held is None:
                    self._land(names)
            if held is not None or not patient:
                return held
            while self._settled == settled and any(self._in_flight[name] for name in names):
                await asyncio.sleep(0.02)

    def _fitter(
        self, accounts: dict[str, Budget], model: Model, prompt: int, most: int | None, whole: bool
    ) -> Callable[[Mapping[str, spend.Amount]], spend.Amount | None]:
        """A rule for how much to reserve. Unless it must be `whole`, the reply may get less."""
        base, each = _price(model, prompt, 0), _price(model, 0, 1_000_000)
        if (base is None or each is None) and any(b.money for b in accounts.values()):
            raise Stop(
                "budget",
                f'The price of "{model.name}" is unknown, so a money budget cannot be kept. '
                "Give it one: Model(name, price=(input, output)).",
            )
        fixed, per_token = base or 0.0, (each or 0.0) / 1_000_000

        def fit(balances: Mapping[str, spend.Amount]) -> spend.Amount | None:
            room = 10**9
            for name, budget in accounts.items():
                tokens, money = balances[name]
                if budget.tokens is not None:
                    room = min(room, int(budget.tokens - tokens - prompt))
                if budget.money is not None:
                    left = budget.money - money - fixed
                    room = min(
                        room, int(left / per_token) if per_token else room if left >= 0 else 0
                    )
            want = most or (min(max(room // 20, 512), 4096) if whole else 4096)
            if room < (want if whole else min(want, LEAST_ANSWER)):
                return None
            return prompt + min(want, room), fixed + per_token * min(want, room)

        return fit


def _price(model: Model, input: int, output: int) -> float | None:
    """The most that a call can cost, since it may end up with the fallback."""
    own = prices.cost(model, input, output)
    if own is None or model.fallback is None:
        return own
    other = _price(as_model(model.fallback), input, output)
    return None if other is None else max(own, other)


def _tighter(one: Budget, other: Budget) -> Budget:
    tokens = min(filter(None, [one.tokens, other.tokens]), default=None)
    return replace(
        one, tokens=tokens, money=min(filter(None, [one.money, other.money]), default=None)
    )


def _over(accounts: dict[str, Budget]) -> Stop:
    limits = " or ".join(_describe(budget) for budget in accounts.values())
    return Stop("budget", f"The next model call would pass the budget of {limits}.")


def _describe(budget: Budget) -> str:
    limits = [budget.tokens and f"{budget.tokens:,} tokens", budget.money and f"${budget.money:g}"]
    return f"{' and '.join(limit for limit in limits if limit)} for this {budget.per}"
