"""Recorded support conversations, played as sessions through `Team.run`.

    python -m benchmarks.sessions PATH [--seeds N] [--verbose]

PATH is a tau2-bench results file, or a folder of them. The model and the tools give what was
recorded. A sound turn is held up if anything is sent back, put to a person or escalated. Each
conversation is then played again with one digit of an id or an amount changed in each turn.
"""

import argparse
import asyncio
import inspect
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.grounding import FACTS, READS, Tally, altered, conversations
from kingpost import Budget, Team, ToolError, Worker, tool
from kingpost.core.chat import Reply, ToolCall
from kingpost.core.jsonish import digest
from kingpost.testing import ScriptedModel

Message = dict[str, Any]


def turns(messages: list[Message]) -> Iterator[tuple[str, list[Message]]]:
    """Each message of the user's that got an answer, with the replies and results after it."""
    starts = [n for n, message in enumerate(messages) if message["role"] == "user"]
    for start, end in zip(starts, [*starts[1:], len(messages)], strict=True):
        rest = messages[start + 1 : end]
        if rest and rest[-1]["role"] == "assistant" and not rest[-1].get("tool_calls"):
            yield messages[start]["content"], rest


def reply_of(message: Message) -> Reply:
    calls = message.get("tool_calls") or []
    made = [
        ToolCall(call["id"], call["name"], json.dumps(call["arguments"], ensure_ascii=False))
        for call in calls
    ]
    return Reply(message.get("content") or "", made)


def signatures(messages: list[Message]) -> dict[str, dict[str, Any]]:
    """Each tool's arguments, with all the types that they were given in."""
    tools: dict[str, dict[str, Any]] = defaultdict(dict)
    for call in (call for message in messages for call in message.get("tool_calls") or []):
        kinds = tools[call["name"]]
        for name, value in call["arguments"].items():
            kinds[name] = kinds.get(name, type(value)) | type(value)
    return tools


class Player:
    """The model and the tools of one turn. A model that is corrected says the same again."""

    def load(self, messages: list[Message]) -> None:
        self.replies = [reply_of(m) for m in messages if m["role"] == "assistant"]
        self.asked, self.made = 0, list[str]()
        by_id = {m["id"]: m for m in messages if m["role"] == "tool"}
        self.results: dict[str, list[Message]] = defaultdict(list)
        for call in (call for m in messages for call in m.get("tool_calls") or []):
            self.results[digest(call["name"], call["arguments"])].append(by_id[call["id"]])

    def reply(self, _: object) -> Reply:
        self.asked += 1
        return self.replies[min(self.asked, len(self.replies)) - 1]

    def tool(self, name: str, kinds: dict[str, Any]) -> Any:
        async def play(**args: Any) -> Any:
            self.made.append(key := digest(name, {k: v for k, v in args.items() if v is not None}))
            found = self.results.get(key) or [{"content": "Error: not found", "error": True}]
            result = found.pop(0) if len(found) > 1 else found[0]
            if result.get("error"):
                raise ToolError(result["content"])
            text = result["content"]
            return json.loads(text) if text.startswith(("{", "[")) else text

        keyword = inspect.Parameter.KEYWORD_ONLY
        play.__annotations__ = {name: kind | None for name, kind in kinds.items()}
        play.__signature__ = inspect.Signature(
            [
                inspect.Parameter(n, keyword, default=None, annotation=k | None)
                for n, k in kinds.items()
            ]
        )
        risk = "read" if name.startswith(READS) else "write"
        return tool(risk=risk, name=name, description=name.replace("_", " "))(play)

    def alter(self, rng: random.Random) -> tuple[str, Reply] | None:
        """Put a reply with one fact changed before the true one: a write if the turn has one."""
        for place, reply in enumerate(self.replies):
            for call in reply.calls:
                found = [*FACTS["id"].finditer(call.arguments)]
                if found and not call.name.startswith(READS):
                    wrong = altered(call.arguments, rng.choice(found), rng)
                    self.replies.insert(place, Reply(calls=[ToolCall("wrong", call.name, wrong)]))
                    return "ids in writes", self.replies[place]
        text = self.replies[-1].text
        if found := [(kind, m) for kind in ("id", "amount") for m in FACTS[kind].finditer(text)]:
            kind, match = rng.choice(found)
            self.replies.insert(-1, Reply(altered(text, match, rng)))
            return f"{kind}s in answers", self.replies[-2]
        return None


async def play(
    team: Team,
    player: Player,
    messages: list[Message],
    tally: Tally,
    session: str,
    seed: int | None,
) -> None:
    rng = random.Random(f"{session} {seed}")
    for said, rest in turns(messages):
        player.load(rest)
        change = None if seed is None else player.alter(rng)
        run = await team.run(said, session=f"{session} {seed}")
        made, held = list(player.made), run.status != "done" or player.asked > len(player.replies)
        if seed is None:
            events = await team.store.runs.events(run.id)
            back = [e.error for e in events if getattr(e, "status", "") == "invalid"]
            back += [problem for e in events for problem in getattr(e, "problems", ())]
            why = back or [run.reason] * held
            tally.add("sound turns held up", why, False)
            if any(not c.name.startswith(READS) for r in player.replies for c in r.calls):
                tally.add("sound turns with a write held up", why, False)
        elif change:
            kind, wrong = change
            keys = [digest(call.name, json.loads(call.arguments)) for call in wrong.calls]
            passed = keys[0] in made if keys else run.output == wrong.text.strip()
            tally.add(f"altered {kind} caught", [] if passed else ["caught"], True, wrong)
        while run.approvals:
            run = await team.approve(run.approvals[0].id, by="benchmark")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--seeds", type=int, default=1, help="how often to play with alterations")
    parser.add_argument("--verbose", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    runs, player, tally = list(conversations(options.path)), Player(), Tally(options.verbose)
    with tempfile.TemporaryDirectory() as folder:
        for policy in dict.fromkeys(policy for policy, _ in runs):
            recorded = [m for p, messages in runs if p == policy for m in messages]
            tools = [player.tool(name, kinds) for name, kinds in signatures(recorded).items()]
            worker = Worker("agent", policy, tools=tools, budget=Budget(tool_calls=100))
            model = ScriptedModel(player.reply)
            async with Team([worker], model, db=f"{folder}/runs.db") as team:
                for number, messages in [(n, m) for n, (p, m) in enumerate(runs) if p == policy]:
                    for seed in [None, *range(options.seeds)]:
                        await play(team, player, messages, tally, str(number), seed)
                        model.requests.clear()
    print(f"{len(runs)} successful conversations")
    for name, total in sorted(tally.total.items()):
        print(f"{name}: {tally.flagged[name]} of {total} ({tally.flagged[name] / total:.1%})")


if __name__ == "__main__":
    asyncio.run(main())
