"""Delivers a team's outbox: each notice at least once, from whichever process claims it."""

import asyncio
import logging
import random
import time
from collections import Counter
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from kingpost.checks import mask, redact
from kingpost.core.alerts import Alert
from kingpost.core.errors import Conflict, NotFound
from kingpost.core.jsonish import dumps, loads
from kingpost.core.run import Approval
from kingpost.runtime.background import Background
from kingpost.runtime.notifying.channels import Channel, Hook, News, addresses
from kingpost.runtime.spec import Spec
from kingpost.store import outbox
from kingpost.store.outbox import Notice
from kingpost.store.store import Store
from kingpost.store.writer import Row

POLL_SECONDS = 2.0
FIRST_WAIT, LONGEST_WAIT = 0.5, 600.0
REMIND_AFTER = 0.75
"""The share of a request's time that has passed when its reminder goes."""
_LINGER = 1.0
"""A team that is closing still sends what falls due within this many seconds."""
HUNG_SECONDS = 300.0
"""A try that takes longer loses its claim. It is not stopped, since a hook may be driving a run."""

log = logging.getLogger("kingpost")


class Courier:
    """A team with no hook and no address has no channel, and then nothing is stored or read."""

    def __init__(self, spec: Spec, store: Store, background: Background) -> None:
        self.spec, self.store, self.background = spec, store, background
        self.channels: dict[str, Channel] = addresses(spec.notify)
        for name, takes in (("on_approval", Approval), ("on_alert", Alert)):
            if function := getattr(spec, name):
                self.channels[name] = Hook(function, takes)
        self.served_at = "http://127.0.0.1:8000"
        """Where links lead if the team has no `console_url`."""
        self._rounds: dict[asyncio.AbstractEventLoop, _Rounds] = {}

    def takers(self, news: News) -> list[str]:
        return [name for name, channel in self.channels.items() if isinstance(news, channel.takes)]

    def notices(self, news: News, to: list[str] | None = None) -> list[Row]:
        """The rows to commit with a request or an alert. After that, `wake` sends them."""
        due: dict[outbox.Kind, float]
        if isinstance(news, Alert):
            news = replace(news, message=redact(news.message, self.spec.secrets))
            about, due = dumps(news), {"alert": time.time()}
        else:
            about, due = news.id, {"request": time.time()}
            if news.deadline is not None and not news.revision:
                due["reminder"] = news.created + REMIND_AFTER * (news.deadline - news.created)
        return [
            outbox.new_row(self.spec.name, channel, news.run or "", kind, about, at)
            for channel in (self.takers(news) if to is None else to)
            for kind, at in due.items()
        ]

    def wake(self) -> None:
        """Send what is due, and go on for as long as this team's outbox holds anything."""
        if self.channels:
            self._here().wake()

    def keep_watch(self) -> None:
        """Until the team closes, also look for what other processes leave undelivered."""
        if self.channels:
            self._here().polls = True
            self.wake()

    async def told(self, run: str | None, patience: float = 3.0) -> None:
        """Give the notices about a run, or with None all that are due, time for one try, in case
        the caller's program ends next."""
        if self.channels:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._here().told(run, asyncio.current_task()), patience)

    def close(self) -> None:
        """Leave nothing behind on this event loop. What is not yet sent stays in the outbox."""
        if rounds := self._rounds.pop(asyncio.get_running_loop(), None):
            rounds.close()

    def _here(self) -> "_Rounds":
        loop = asyncio.get_running_loop()
        return self._rounds.get(loop) or self._rounds.setdefault(loop, _Rounds(self))

    async def deliver(self, notice: Notice) -> None:
        """One try. Unless it succeeds, the notice goes back into the outbox."""
        tries, wait = notice.tries, 0.0
        try:
            await self._send(notice)
        except asyncio.CancelledError:
            tries, wait = tries + 1, FIRST_WAIT
            raise
        except Conflict:
            pass  # a hook that decides has found that done
        except (Exception, SystemExit) as error:  # or it would end each process that claims it
            wait = min(FIRST_WAIT * 2 ** min(tries, 20), LONGEST_WAIT) * random.uniform(0.8, 1)
            tries += 1
            said = mask(redact(repr(error), self.spec.secrets))
            log.warning("%s failed, and is tried again in %.1f s: %s", notice.channel, wait, said)
        finally:
            again = partial(outbox.put_back, id=notice.id, tries=tries, due=time.time() + wait)
            self.store.database.defer(again if wait else partial(outbox.remove, id=notice.id))

    async def _send(self, notice: Notice) -> None:
        news: News
        if notice.kind == "alert":
            news = Alert(**loads(notice.about))
        else:
            try:
                news = await self.store.approvals.get(notice.about)
            except NotFound:
                return  # its run has just been erased
            news = replace(news, reminder=notice.kind == "reminder")
            if news.reminder and news.status != "pending":
                return
        console = (self.spec.console_url or self.served_at).rstrip("/")
        await self.channels[notice.channel].send(news, self.spec.name, console)


class _Rounds:
    """A courier's work on one event loop. A round is one commit, which claims what is due and
    keeps the claims on what is being sent."""

    def __init__(self, courier: Courier) -> None:
        self.polls = False
        self._courier, self._first, self._failing = courier, True, False
        self._sending: dict[asyncio.Task[None], Notice] = {}
        self._hung_at: dict[asyncio.Task[None], float] = {}
        self._news, self._next_round = asyncio.Event(), asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def wake(self) -> None:
        self._news.set()
        self._begin()

    async def told(self, run: str | None, caller: object) -> None:
        while True:
            self.wake()
            await self._next_round.wait()
            tasks = {task for task, notice in self._sending.items() if run in (None, notice.run)}
            if not (tasks := {task for task in tasks if task is not caller}):
                return
            await asyncio.wait(tasks)

    def close(self) -> None:
        for work in filter(None, (self._timer, self._task, *self._sending)):
            work.cancel()

    def _begin(self) -> None:
        if self._task is None or self._task.done():
            if self._timer:
                self._timer.cancel()
            self._task = self._courier.background.spawn(self._work(), "Delivering notices")

    async def _work(self) -> None:
        while True:
            left = await self._round()
            if self._sending or self._news.is_set() or left <= _LINGER:
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(left, outbox.CLAIM_SECONDS / 4)):
                        await self._news.wait()
                continue
            if self.polls or left < float("inf"):
                left = min(left, POLL_SECONDS) if self.polls else left
                later = asyncio.get_running_loop().call_later
                self._timer = later(left, self._begin, context=Context())
            return

    async def _round(self) -> float:
        """Begin what is due, and give the seconds until more is."""
        courier, ended = self._courier, self._next_round
        database, team, channels = courier.store.database, courier.spec.name, courier.channels
        for task, hung_at in list(self._hung_at.items()):
            if task.done() or hung_at < time.monotonic():
                del self._sending[task], self._hung_at[task]
        busy = Counter(notice.channel for notice in self._sending.values())
        room = {name: n for name, c in channels.items() if (n := c.at_once - busy[name]) > 0}
        news, first, self._next_round = self._news.is_set(), self._first, asyncio.Event()
        self._news.clear()
        sending = [notice.id for notice in self._sending.values()]

        def job(conn: Connection) -> tuple[list[Notice], float | None]:
            if first:
                outbox.bring_forward(conn, team, room)
            outbox.keep(conn, sending)
            return outbox.claim(conn, team, room), outbox.next_due(conn, team, room)

        try:
            look = partial(outbox.next_due, team=team, channels=room)
            due = 0 if news or sending else await database.read(look)
            if due is not None and due <= time.time():
                claimed, due = await database.write(job)
                self._first = False
                for notice in claimed:
                    task = courier.background.spawn(courier.deliver(notice), "Sending a notice")
                    task.add_done_callback(lambda _: self._news.set())
                    self._sending[task] = notice
                    self._hung_at[task] = time.monotonic() + HUNG_SECONDS
            self._failing = False
        except Exception as error:
            if not self._failing:
                log.warning("Cannot read the outbox: %s", mask(str(error)))
            self._failing, due = True, time.time() + POLL_SECONDS
        ended.set()
        return float("inf") if due is None else max(due - time.time(), 0.02)
