"""A scripted provider that can be slow, full, flaky or down. It says nothing about quality.

It has the model look up the order in the user's last message, refund it if asked to, and answer.
POST /weather sets how it behaves, and returns and clears its counts.
"""

import asyncio
import json
import random
import re
import time
from collections import Counter

from aiohttp import web

CALM = {
    "latency": 0,
    "capacity": 10**9,
    "errors": 0,
    "change_at": None,
    "then": {},
    "lasting": 10**9,
}


def next_turn(request):
    # A prompt that had to be shortened ends in a reminder of the task, which is no new turn.
    messages = [m for m in request["messages"] if not str(m.get("content")).startswith("Reminder")]
    last = max(at for at, message in enumerate(messages) if message["role"] == "user")
    asked = re.search(r"(Where is order )?(ORD\d{6})|Thank you", str(messages[last]))
    if not (order := asked[2]):
        return "stop", {"content": "You are welcome. Is there anything else?"}
    made = [c["function"]["name"] for m in messages[last:] for c in m.get("tool_calls") or ()]
    if made and asked[1]:
        return "stop", {"content": f"Order {order} was delivered, and its total is 1200 cents."}
    if "tools" not in request:  # A session that has gone quiet is read for facts.
        return "stop", {"content": '{"facts": []}'}
    # A supervisor's only tool hands the task to the clerk, and takes no arguments.
    offered = sorted(tool["function"]["name"] for tool in request["tools"])
    name, done = next((name for name in offered if name not in made), None), len(messages)
    if name is None:
        return "stop", {"content": f"Refunded 1200 cents on {order}."}
    about = {"order_id": order}
    args = {"lookup_order": about, "refund": {**about, "cents": 1200}}.get(name, {})
    function = {"name": name, "arguments": json.dumps(args)}
    call = {"id": f"call_{done}", "type": "function", "function": function}
    return "tool_calls", {"content": None, "tool_calls": [call]}


def application():
    weather, counts, dice = {**CALM, "changed": None}, Counter(), random.Random(0)

    async def set_weather(request):
        before = dict(counts)
        counts.clear()
        weather.update(CALM, **await request.json(), changed=None)
        return web.json_response(before)

    def now():
        """Once `change_at` requests are served, the weather is `then` for `lasting` seconds."""
        if weather["changed"] is None and counts["served"] == weather["change_at"]:
            weather["changed"] = time.monotonic()
        changed = weather["changed"] and time.monotonic() - weather["changed"] < weather["lasting"]
        counts["after the change"] += bool(changed)
        return {**weather, **weather["then"]} if changed else weather

    async def complete(request):
        body, state = await request.read(), now()
        counts["requests"] += 1
        if counts["open"] >= state["capacity"]:
            counts["throttled"] += 1
            full = {"error": {"message": "Too many requests", "code": "rate_limit_exceeded"}}
            return web.json_response(full, status=429, headers={"Retry-After": "1"})
        if dice.random() < state["errors"]:
            return web.json_response({"error": {"message": "Server error"}}, status=500)
        counts.update(open=1, served=1, bytes=len(body))
        await asyncio.sleep(state["latency"])
        counts["open"] -= 1
        finish, message = next_turn(json.loads(body))
        choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", **message}}
        sent = len(body) // 4
        usage = {"prompt_tokens": sent, "completion_tokens": 20, "total_tokens": sent + 20}
        about = {"id": f"r{counts['requests']}", "object": "chat.completion", "created": 0}
        return web.json_response({**about, "model": "m", "choices": [choice], "usage": usage})

    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", complete), web.post("/weather", set_weather)])
    return app
