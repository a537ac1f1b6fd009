"""Plays recorded conversations through a team, stops the model server, and replays every run.

PATH is a folder with `policy.md` and `retail_gpt-4.1.json` from Sierra Research's tau2-bench (MIT).
The server and the tools give back what was recorded, so this measures replay, not a model.
"""

import asyncio
import json
import sys
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aiohttp import web

from kingpost import Budget, Model, Plan, Run, Step, Team, Tool, ToolError, Worker
from kingpost.core.arguments import JsonSchema

Json = dict[str, Any]
READS = ("get_", "find_", "list_", "calculate")


class Recorded:
    """The recorded assistant and shop, which count how often they are asked."""

    def __init__(self) -> None:
        self.replies: dict[str, deque[Json]] = {}
        self.last: dict[str, Json] = {}
        self.results: dict[str, deque[Json]] = {}
        self.requests = self.calls = 0

    def cue(self, label: str, messages: list[Json]) -> None:
        """Have the request that names `label` answered with these messages."""
        self.replies[label] = deque(m for m in messages if m["role"] == "assistant")
        gave = {m["id"]: m for m in messages if m["role"] == "tool"}
        for call in calls_in(messages):
            key = json.dumps([label, call["name"], call["arguments"]], sort_keys=True)
            self.results.setdefault(key, deque()).append(gave[call["id"]])

    async def complete(self, request: web.Request) -> web.Response:
        self.requests += 1
        label = (await request.json())["messages"][1]["content"].partition("\n")[0]
        # Asked to correct itself, a recording can only say the same again.
        said = self.last[label] = (self.replies[label] or deque([self.last[label]])).popleft()
        message: Json = {"role": "assistant", "content": said["content"]}
        if calls := said.get("tool_calls"):
            message["tool_calls"] = [
                {
                    "id": call["id"],
                    "type": "function",
                    "function": {"name": call["name"], "arguments": json.dumps(call["arguments"])},
                }
                for call in calls
            ]
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if calls else "stop",
        }
        return web.json_response({"model": "recorded", "choices": [choice]})

    def tool(self, name: str) -> Tool:
        async def give(ctx: Any, **args: Any) -> Any:
            self.calls += 1
            key = json.dumps([ctx.step.task.partition("\n")[0], name, args], sort_keys=True)
            result = self.results[key].popleft()
            if result["error"]:
                raise ToolError(result["content"])
            try:
                return json.loads(result["content"])
            except ValueError:
                return result["content"]

        risk: Any = "read" if name.startswith(READS) else "write"
        # Unrelated conversations share a run, and two of them may make the same write.
        own = {"cache": 0, "repeatable": risk == "write"}
        return Tool(give, name, name.replace("_", " "), JsonSchema({}), risk, **own)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self.complete)
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        finally:
            await runner.cleanup()


def calls_in(messages: Iterable[Json]) -> list[Json]:
    return [call for message in messages for call in message.get("tool_calls") or ()]


def turns_of(messages: list[Json]) -> list[tuple[list[Json], list[Json]]]:
    """For each user's turn that was answered: the conversation up to it, and the answer."""
    starts = [n for n, message in enumerate(messages) if message["role"] == "user"]
    return [
        (
            [{m["role"]: m["content"]} for m in messages[: at + 1] if m["content"]],
            messages[at + 1 : end],
        )
        for at, end in zip(starts, [*starts[1:], len(messages)], strict=True)
        if end > at + 1
    ]


async def turn_by_turn(team: Team, recorded: Recorded, talks: list[list[Json]]) -> list[Run]:
    """Each user's turn is a run, whose input is the conversation so far."""
    runs = []
    for number, messages in enumerate(talks):
        for turn, (before, answer) in enumerate(turns_of(messages)):
            recorded.cue(label := f"Answer turn {turn} of conversation {number}.", answer)
            runs.append(await team.run({"so far": before}, plan=Plan([Step("reply", label)])))
    return runs


async def side_by_side(team: Team, recorded: Recorded, talks: list[list[Json]]) -> list[Run]:
    """One plan with a chain of steps for each conversation, so that the chains interleave."""
    steps = []
    for number, messages in enumerate(talks):
        for turn, (before, answer) in enumerate(turns_of(messages)):
            recorded.cue(label := f"Answer turn {turn} of chain {number}.", answer)
            task = f"{label}\n{json.dumps(before)}"
            after = [f"c{number}_{turn - 1}"] if turn else []
            steps.append(Step(f"c{number}_{turn}", task, after=after, soft=True))
    return [await team.run("Serve these customers.", plan=Plan(steps))]


def essence(run: Run) -> Any:
    writes = sorted(
        json.dumps([e.step, e.tool, e.args, e.result]) for e in [*run.effects, *run.simulated]
    )
    return run.status, run.output, dict(run.results), writes


async def measure(policy: str, talks: list[list[Json]], play: Any, db: Path) -> bool:
    recorded = Recorded()
    names = sorted({call["name"] for messages in talks for call in calls_in(messages)})
    agent = Worker("agent", policy, tools=[recorded.tool(name) for name in names])
    async with recorded.serving() as url:
        model = Model("recorded", base_url=url, api_key="none", tool_calling="native", patience=1)
        team = Team([agent], model=model, db=db, budget=Budget(seconds=3600))
        started = time.process_time()
        runs = await play(team, recorded, talks)
    requests, calls, played = recorded.requests, recorded.calls, time.process_time()
    async with team:
        replays = [await team.replay(run.id) for run in runs]
        replayed = time.process_time()
        journals = [await team.store.runs.events(run.id) for run in runs]
    same = sum(essence(run) == essence(replay) for run, replay in zip(runs, replays, strict=True))
    print(f"{play.__name__}: {len(talks)} conversations, {dict(Counter(r.status for r in runs))}")
    print(f"  {sum(len(r.results) for r in runs)} of {len(recorded.replies)} turns were answered")
    made, remade = (sum(len(run.effects) for run in each) for each in (runs, replays))
    print(f"  played in {played - started:.1f} s of CPU: {requests} model requests, ", end="")
    print(f"{calls} tool calls, {made} writes")
    print(f"  replayed in {replayed - played:.1f} s: {same} of {len(runs)} ", end="")
    print(f"runs identical, {recorded.calls - calls} tool calls, {remade} writes")
    for run in runs:
        if run.status != "done":
            print(f"  {run.status}: {run.reason[:300]}")
    for event in (event for journal in journals for event in journal):
        if event.kind == "call" and event.data["status"] in ("invalid", "rejected"):
            print(f"  {event.data['tool']} was stopped: {event.data['error'][:300]}")
    return same == len(runs) and recorded.calls == calls


async def main(folder: Path) -> bool:
    data = json.loads((folder / "retail_gpt-4.1.json").read_bytes())
    talks = [simulation["messages"] for simulation in data["simulations"]]
    policy = (folder / "policy.md").read_text(encoding="utf-8")
    with TemporaryDirectory() as scratch:
        return all(
            [
                await measure(policy, talks, play, Path(scratch, f"{play.__name__}.db"))
                for play in (turn_by_turn, side_by_side)
            ]
        )


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main(Path(sys.argv[1]))) else 1)
