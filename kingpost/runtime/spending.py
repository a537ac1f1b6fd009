"""Reserves tokens and money before each model call, so that parallel workers cannot overshoot."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from kingpost.core.budget import Budget
from kingpost.core.chat import Reply, Request
from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import dumps
from kingpost.core.signals import Stop
from kingpost.core.worker import Worker
from kingpost.models import prices
from kingpost.models.bill import Bill
from kingpost.models.endpoint import Waiting
from kingpost.models.model import Model, as_model
from kingpost.models.tokens import ceiling
from kingpost.runtime.spec import Spec
from kingpost.store import spend
from kingpost.store.runs import RunRecord
from kingpost.store.store import Store
from kingpost.tools.scope import Scope

LEAST_REPLY = 64
"""Tokens. A call is not made with less room than this for its reply."""
USUAL_REPLY = 16_000
"""The first limit that a budget sets on a reply. A higher one is refused by many models."""
LONGEST_REPLY = 128_000
"""What is reserved for a reply that is sent with no limit."""

_MEMORY = Worker("the memory")

Send = Callable[[Model, Request, Bill], Awaitable[Reply]]
Accounts = dict[str, Budget]


@dataclass(frozen=True, slots=True)
class _Reservation:
    """Room for one request. `roomier` says that its reply was given less than there is."""

    amount: spend.Amount
    reply_tokens: int
    roomier: bool


class Spending:
    def __init__(self, spec: Spec, store: Store) -> None:
        self._spec, self._database = spec, store.database
        self._in_flight: Counter[str] = Counter()
        self._settled = 0

    async def within_budget(
        self, scope: Scope, model: Model, request: Request, bill: Bill, send: Send
    ) -> Reply:
        """Send the request if the budgets have room, to a cheaper model if only that fits."""
        accounts = self._accounts(scope.journal.record, scope.worker)
        return await self._send(accounts, scope.clock.waiting, model, request, bill, send)

    async def charged_to(self, run: RunRecord, model: Model, request: Request, send: Send) -> Reply:
        """`within_budget`, for a call that is made for a run after it has ended."""
        accounts = self._accounts(run, _MEMORY)
        return await self._send(accounts, nullcontext, model, request, Bill(), send)

    async def _send(
        self,
        accounts: Accounts,
        waiting: Waiting,
        model: Model,
        request: Request,
        bill: Bill,
        send: Send,
    ) -> Reply:
        if not accounts:
            return await send(model, request, bill)
        prompt, most = ceiling(request), request.max_tokens
        while True:
            limit = min(filter(None, [most, model.max_tokens]), default=None)
            with waiting():
                held = await self._reserve(accounts, model, prompt, limit)
            if held is None:
                if model.cheaper is None:
                    raise _over(accounts)
                model = as_model(model.cheaper)
                continue
            reply = await self._spend(accounts, held, prompt, model, request, bill, send)
            used_up = reply.finish == "length" and bill.usage.output_tokens >= held.reply_tokens / 2
            if not (used_up and held.roomier):
                return reply
            most = LONGEST_REPLY  # The budget cut it off, as it may a model that reasons at length.

    async def _spend(
        self,
        accounts: Accounts,
        reserved: _Reservation,
        prompt: int,
        model: Model,
        request: Request,
        bill: Bill,
        send: Send,
    ) -> Reply:
        """Make the call, and replace each reservation by what was then billed."""
        names, held, counted = list(accounts), reserved.amount, bill.usage

        def settle() -> None:
            nonlocal held, counted
            tokens, money = bill.usage.tokens - counted.tokens, bill.usage.cost - counted.cost
            change = tokens - held[0], money - held[1]
            self._database.defer(lambda conn: spend.add(conn, names, change))
            held, counted = (0, 0.0), bill.usage

        def limit(tokens: int) -> int | None:
            return request.max_tokens if tokens == LONGEST_REPLY else tokens

        async def renew() -> int | None:
            nonlocal held
            settle()
            again = await self._hold(accounts, model, prompt, reserved.reply_tokens, crowded=False)
            if again is None:
                raise _over(accounts)
            held = again.amount
            return limit(again.reply_tokens)

        bill.renew = renew
        try:
            reply = await send(
                model, replace(request, max_tokens=limit(reserved.reply_tokens)), bill
            )
        except (KingpostError, Stop):
            settle()
            raise
        else:
            settle()
            return reply
        finally:  # A cancelled call may still be billed, so its reservation stands.
            self._release(names)
            self._settled += 1

    def _release(self, names: list[str]) -> None:
        self._in_flight.subtract(names)
        for name in [name for name in names if not self._in_flight[name]]:
            del self._in_flight[name]

    def limits(self, record: RunRecord, worker: Worker) -> list[Any]:
        """Each limit on a worker's spend in a run, as JSON: whose account it is, and its budget.
        A child run has those of its parent's step too."""
        limits = list(record.options.get("accounts", ()))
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
            stated = {name: getattr(budget, name) for name in ("tokens", "money", "per", "period")}
            limits.append([[*who, record.team, record.mode == "live", owner], stated])
        return limits

    def _accounts(self, record: RunRecord, worker: Worker) -> Accounts:
        accounts: Accounts = {}
        for whose, stated in self.limits(record, worker):
            budget = Budget(**stated)
            period = budget.period and [budget.period, int(time.time() // budget.period)]
            name = dumps([*whose, period])
            accounts[name] = _tighter(budget, accounts.get(name, budget))
        return accounts

    async def _reserve(
        self, accounts: Accounts, model: Model, prompt: int, most: int | None
    ) -> _Reservation | None:
        """Reserve, waiting while others hold reservations, since most of those will come back."""
        names = list(accounts)
        while True:
            self._in_flight.update(names)
            crowded, settled = any(self._in_flight[name] > 1 for name in names), self._settled
            held = None
            try:
                held = await self._hold(accounts, model, prompt, most, crowded)
            finally:
                if held is None:
                    self._release(names)
            if held is not None or not crowded:
                return held
            while self._settled == settled and any(self._in_flight[name] for name in names):
                await asyncio.sleep(0.02)

    async def _hold(
        self, accounts: Accounts, model: Model, prompt: int, most: int | None, crowded: bool
    ) -> _Reservation | None:
        """Reserve what fits now. If the accounts are `crowded`, that is all it wants or nothing."""
        base, each = _price(model, prompt, 0), _price(model, prompt, 1_000_000)
        if (base is None or each is None) and any(b.money for b in accounts.values()):
            raise Stop(
                "budget",
                f'The price of "{model.name}" is unknown, so a money budget cannot be kept. '
                "Give it one: Model(name, price=(input, output)).",
            )
        fixed = base or 0.0
        per_token = max((each or 0.0) - fixed, 0.0) / 1_000_000
        held = None

        def fit(balances: Mapping[str, spend.Amount]) -> spend.Amount | None:
            nonlocal held
            held, room = None, _room(accounts, balances, prompt, fixed, per_token)
            want = most or _share(room, crowded)
            if room < (want if crowded else min(want, LEAST_REPLY)):
                return None
            reply = min(want, room)
            roomier = most is None and reply < LONGEST_REPLY and (crowded or room > 2 * reply)
            held = _Reservation((prompt + reply, fixed + per_token * reply), reply, roomier)
            return held.amount

        await self._database.write(partial(spend.reserve, accounts=list(accounts), fit=fit))
        return held


def _room(
    accounts: Accounts,
    balances: Mapping[str, spend.Amount],
    prompt: int,
    fixed: float,
    per_token: float,
) -> int:
    """The tokens of reply that every account can pay for, after a prompt that costs `fixed`."""
    room = 10**9
    for name, budget in accounts.items():
        tokens, money = balances[name]
        if budget.tokens is not None:
            room = min(room, int(budget.tokens - tokens - prompt))
        if budget.money is not None:
            left = budget.money - money - fixed
            room = min(room, int(left / per_token) if per_token else room if left >= 0 else 0)
    return room


def _share(room: int, crowded: bool) -> int:
    """The tokens to set aside for a reply that has no limit of its own, leaving some for others."""
    if room >= 8 * LONGEST_REPLY:
        return LONGEST_REPLY
    return min(max(room // 8, 512) if crowded else max(room * 3 // 4, 4096), USUAL_REPLY)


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


def _over(accounts: Accounts) -> Stop:
    limits = " or ".join(_describe(budget) for budget in accounts.values())
    return Stop("budget", f"The next model call would pass the budget of {limits}.")


def _describe(budget: Budget) -> str:
    limits = [budget.tokens and f"{budget.tokens:,} tokens", budget.money and f"${budget.money:g}"]
    return f"{' and '.join(limit for limit in limits if limit)} for this {budget.per}"
