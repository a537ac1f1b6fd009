"""A scripted OpenAI-compatible server on loopback.

    script = [error(429, retry_after=0.01), calls(("refund", {"cents": 5})), "Done."]
    async with Provider(script) as provider:
        Model("m", base_url=provider.url)

A reply is text, a dict (a JSON answer), an `Answer`, an aiohttp response, or a function, async or
not, from the request's body to one of these. One such function can be the whole script. Use `with`
instead of `async with` to serve from a thread, for a subprocess or for code with its own loop.
"""

import asyncio
import inspect
import json
import threading
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Answer:
    """An assistant's message, streamed if the request asks for that.

    `usage` is a pair of counts, None for no count, or "auto" for one that fits the request. `cut`
    ends a stream early: "quietly", or by a "reset" of the connection.
    """

    message: dict = field(default_factory=dict)
    finish: str | None = "stop"
    usage: object = "auto"
    cut: str | None = None


def text(content, **settings):
    return Answer({"content": content}, **settings)


def calls(*wanted, **settings):
    """Calls of (name, arguments) or (name, arguments, id). Arguments may be raw text."""
    made = [
        {
            "id": given[0] if given else None,
            "type": "function",
            "function": {"name": name, "arguments": _as_text(arguments)},
        }
        for name, arguments, *given in wanted
    ]
    return Answer({"content": None, "tool_calls": made}, **{"finish": "tool_calls", **settings})


def error(status, message="Something went wrong.", code=None, retry_after=None, headers=None):
    headers = {**(headers or {}), **({"retry-after": str(retry_after)} if retry_after else {})}
    body = {"error": {"message": message, "type": code, "code": code}}
    return lambda _: web.json_response(body, status=status, headers=headers)


async def hang(_):
    await asyncio.Event().wait()


class Provider:
    """Serves a script. `requests` and `headers` record what came, throttled or not.

    Past `capacity` requests at once it answers 429, and uses up no reply.
    """

    def __init__(self, script=(), *, latency=0.0, capacity=None):
        self.script = script if callable(script) else list(script)
        self.latency, self.capacity = latency, capacity
        self.requests, self.headers = [], []
        self.in_flight = self.most_in_flight = self.throttled = 0

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self._serve)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return asyncio.run_coroutine_threadsafe(self.__aenter__(), self._loop).result()

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self.__aexit__(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _serve(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        number = len(self.requests)
        if self.capacity is not None and self.in_flight >= self.capacity:
            self.throttled += 1
            return error(429, "Rate limit reached", "rate_limit_exceeded", retry_after=1)(body)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            reply = await self._next(body)
            await asyncio.sleep(self.latency)
        finally:
            self.in_flight -= 1
        if isinstance(reply, web.StreamResponse):
            return reply
        answer = reply if isinstance(reply, Answer) else text(_as_text(reply))
        completion = _completion(answer, body, number)
        if body.get("stream"):
            return await _stream(request, body, completion, answer.cut)
        return web.json_response(completion)

    async def _next(self, body):
        if callable(self.script):
            reply = self.script
        else:
            # A refused key stops the caller at once, where a 500 would be retried.
            reply = self.script.pop(0) if self.script else error(401, "The script has run out.")
        while callable(reply):
            reply = reply(body)
            if inspect.iscoroutine(reply):
                reply = await reply
        return reply


def _as_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _completion(answer, body, number):
    message = {"role": "assistant", **answer.message}
    if "tool_calls" in message:
        message["tool_calls"] = [
            {**call, "id": f"call_{number}_{index}" if call["id"] is None else call["id"]}
            for index, call in enumerate(message["tool_calls"])
        ]
    completion = {
        "id": f"chatcmpl-{number}",
        "object": "chat.completion",
        "created": 1,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": answer.finish}],
    }
    if answer.usage is not None:
        fitting = (len(_as_text(body)) // 4, len(_as_text(answer.message)) // 4)
        read, written = fitting if answer.usage == "auto" else answer.usage
        counts = {"prompt_tokens": read, "completion_tokens": written}
        completion["usage"] = {**counts, "total_tokens": read + written}
    return completion


def _pieces(whole):
    return [whole[start : start + 5] for start in range(0, len(whole), 5)]


async def _stream(request, body, completion, cut):
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)

    async def send(choices, **more):
        head = {key: completion[key] for key in ("id", "created", "model")}
        chunk = {**head, "object": "chat.completion.chunk", "choices": choices, **more}
        await response.write(f"data: {json.dumps(chunk)}\n\n".encode())

    [choice] = completion["choices"]
    deltas = [{"role": "assistant"}]
    for key in ("reasoning_content", "content", "refusal"):
        deltas += [{key: piece} for piece in _pieces(choice["message"].get(key) or "")]
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        parts = [{**call, "function": {**call["function"], "arguments": ""}}]
        parts += [{"function": {"arguments": p}} for p in _pieces(call["function"]["arguments"])]
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
    for delta in deltas:
        await send([{"index": 0, "delta": delta, "finish_reason": None}])
    if cut == "reset":
        request.transport.abort()
    if cut:
        return response
    await send([{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}])
    if "usage" in completion and body.get("stream_options", {}).get("include_usage"):
        await send([], usage=completion["usage"])
    await response.write(b"data: [DONE]\n\n")
    return response
