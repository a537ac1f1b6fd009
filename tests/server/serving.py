"""A team that can ask for everything, and a real server for it on loopback."""

import asyncio
import html
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx

from kingpost import Escalate, Plan, Step, Team, Worker, tool
from kingpost.server import Tokens, create_app
from kingpost.server.serving import Server, listen
from tests.shop import ORDER, over_500, until

EMAIL = "maria@example.com"


def shop(db, bank, held=None, **options):
    """The ticket's "do" says what the cashier does. A ticket to "hold" waits for `held`."""

    @tool(risk="write", timeout=0.05)
    async def wire(order_id: str) -> dict:
        """Send money through a bank that never answers."""
        await asyncio.sleep(60)

    async def check(ctx):
        ticket = ctx.input if isinstance(ctx.input, dict) else {"text": ctx.input}
        await ctx.call("lookup_order", order_id=ORDER)
        return {"order": ORDER, "cents": 900, "do": "pay", "text": "", **ticket}

    async def pay(ctx):
        ticket = ctx.results["check"]
        match ticket["do"]:
            case "pay":
                return await ctx.call("refund", order_id=ticket["order"], cents=ticket["cents"])
            case "ask":
                return await ctx.ask(f"What about {ticket['text']}?")
            case "wire":
                return await ctx.call(wire, order_id=ticket["order"])
            case "escalate" if not (held and held.is_set()):
                raise Escalate(f"Unsure of {ticket['text']}", work={"reply": ticket["text"]})
            case "flag":
                return {"reply": ticket["text"], "needs_human": True, "reason": "It is vague."}
            case "fail":
                raise ValueError(ticket["text"])
            case "hold":
                await held.wait()
        return {"reply": ticket["text"], "review": ticket["do"] == "review"}

    tools = [bank.refund(approval=over_500), wire]
    to_review = lambda answer: isinstance(answer, dict) and bool(answer.get("review"))  # noqa: E731
    workers = [
        Worker("clerk", tags={"orders"}, tools=[bank.lookup()], run=check),
        Worker("cashier", tags={"refunds"}, tools=tools, run=pay, review=to_review),
    ]
    steps = [Step("check", needs={"orders"}), Step("pay", needs={"refunds"}, after=["check"])]
    return Team(workers, plan=Plan(steps), db=db, **{"name": "shop", **options})


@dataclass
class Site:
    team: Team
    app: object
    url: str
    secret: str
    api: httpx.AsyncClient

    async def token(self, *roles):
        """Headers with a new token of these roles."""
        secret = await Tokens(self.team.store.database).create("-".join(roles), roles)
        return {"Authorization": f"Bearer {secret}"}

    async def run(self, id=None, **ticket):
        answer = await self.api.post("/api/runs?wait=60", json={"input": ticket, "id": id})
        assert answer.status_code == 202, answer.text
        return answer.json()

    async def reaches(self, id, status):
        async def reached():
            run = await self.team.store.runs.get(id)
            return run if run.status == status else None

        return await until(reached)

    def stranger(self):
        return httpx.AsyncClient(base_url=self.url, timeout=90, trust_env=False)


@asynccontextmanager
async def serving(team, name="ana", **options):
    app = create_app(team, **{"drain": 0.1, **options})
    secret, server = await Tokens(team.store.database).create(name), Server(app)
    with listen("127.0.0.1", 0) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        task = asyncio.create_task(server.serve([listening]))
        headers = {"Authorization": f"Bearer {secret}"}
        try:
            async with httpx.AsyncClient(
                base_url=url, headers=headers, timeout=90, trust_env=False
            ) as api:
                await until(lambda: server.started)
                yield Site(team, app, url, secret, api)
        finally:
            server.should_exit = True
            await task


async def words(site, path, headers=None):
    page = (await site.api.get(path, headers=headers)).raise_for_status().text
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


@asynccontextmanager
async def deployed(build, **where):
    """The team of `build(**where)` served, and with `temporal` a worker for it."""
    async with serving(build(**where)) as site:
        if "temporal" not in where:
            yield site
            return
        from kingpost.cluster.worker import work

        async with build(**where) as team:
            stop = asyncio.Event()
            working = asyncio.create_task(work(team, stop, drain=0))
            try:
                yield site
            finally:
                stop.set()
                await working
