"""A scripted model that also streams and pages through a tool. It says nothing about quality."""

import json
import re
from uuid import uuid4

from aiohttp import web

from benchmarks import provider

WORDS = ["Thank ", "you ", "for ", "writing ", "to ", "us. ", "感谢", "您的", "来信。", "\n"]


def next_turn(request):
    """Say N words; or call `read_page` with each "next" until there is none; or refund."""
    messages = request["messages"]
    if asked := re.search(r"Say (\d+) words", messages[1]["content"][:200]):
        return "stop", {"content": [WORDS[n % len(WORDS)] for n in range(int(asked[1]))]}
    told = next((m for m in reversed(messages) if m["role"] == "tool"), messages[1])
    if not (following := re.search(r'"next": ?(\{.*?\}|null)', told["content"][:200])):
        return provider.next_turn(request)
    if following[1] == "null":
        return "stop", {"content": "That was the last page."}
    function = {"name": "read_page", "arguments": following[1]}
    call = {"id": f"c{json.loads(following[1])['page']}", "type": "function", "function": function}
    return "tool_calls", {"content": None, "tool_calls": [call]}


async def complete(request):
    asked = await request.json()
    finish, message = next_turn(asked)
    pieces = list(message["content"] or ())
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}

    def reply(kind, usage=None, **choice):
        about = {"object": kind, "created": 0, "model": "m", "usage": usage}
        return json.dumps({**about, "id": f"r{number}", "choices": [{"index": 0, **choice}]})

    number = uuid4().hex
    if not asked.get("stream"):
        whole = {"role": "assistant", **message, "content": "".join(pieces) or None}
        text = reply("chat.completion", usage, message=whole, finish_reason=finish)
        return web.json_response(text=text)
    deltas = [{"role": "assistant"}, *({"content": piece} for piece in pieces)]
    deltas += [{"tool_calls": [{"index": 0, **call}]} for call in message.get("tool_calls", ())]
    chunks = [reply("chat.completion.chunk", delta=delta) for delta in deltas]
    chunks += [reply("chat.completion.chunk", usage, delta={}, finish_reason=finish), "[DONE]"]
    text = "".join(f"data: {chunk}\n\n" for chunk in chunks)
    return web.Response(text=text, content_type="text/event-stream")


def application():
    app = web.Application(client_max_size=2**27)
    app.router.add_post("/v1/chat/completions", complete)
    return app
