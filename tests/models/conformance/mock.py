"""A provider on loopback that refuses whatever breaks one of its rules.

A rule is a function from a request's body to the provider's complaint, or None. Its docstring is
its source. Every mock plays the same model: one that does what `try_model` asks, and no more.
"""

import json
from dataclasses import dataclass

from aiohttp import web

ORDER = {"order_id": "A1001"}
REFUND = {**ORDER, "cents": 4500}
PROMPT, CACHED, WRITTEN = 900, 800, 30


@dataclass
class Turn:
    """A call or a text, with an id and a signature that no other turn has."""

    number: int
    text: str = ""
    name: str = ""
    arguments: dict | None = None

    @property
    def id(self):
        return f"call{self.number:05}"

    @property
    def signature(self):
        return f"SIGNED{self.number:06}"  # It is valid base64, as Gemini's must be.


def learned(rule):
    """Marks a rule that differs between a provider's models, so one refusal is how it is found."""
    rule.learned = True
    return rule


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def events(chunks, named=False, end=""):
    lines = [
        (f"event: {chunk['type']}\n" if named else "") + f"data: {json.dumps(chunk)}\n\n"
        for chunk in chunks
    ]
    return web.Response(text="".join(lines) + end, content_type="text/event-stream")


class Mock:
    """`protocols` maps a part of a path to the module that speaks there, and its rules."""

    def __init__(self, protocols, **habits):
        self.protocols, self.habits = protocols, habits
        self.requests, self.broken, self.turns, self.streamed = [], [], [], 0

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _serve(self, request):
        body = await request.json()
        [(protocol, rules)] = [p for part, p in self.protocols.items() if part in request.path]
        for rule in rules:
            if complaint := rule(body):
                self.broken.append(rule)
                return protocol.refuse(complaint)
        self.requests.append(body)
        self.turns.append(turn := _decide(json.dumps(body), len(self.requests)))
        streamed = bool(body.get("stream")) or "stream" in request.path
        self.streamed += streamed
        return protocol.answer(turn, body, streamed, **self.habits)


def _decide(asked, number):
    if "iVBORw0KGgo" in asked:  # how every PNG starts, in base64
        return Turn(number, "Red.")
    if "Blue kettle" not in asked:
        name, arguments = "lookup_order", ORDER
    elif "RF-77" in asked:
        name, arguments = "", REFUND
    elif "Do nothing else" in asked and "has not been done yet" not in asked:
        return Turn(number, "Its total is 4500 cents.")
    else:
        name, arguments = "refund", REFUND
    if "The actions are" in asked:
        action = {"action": name, "arguments": arguments}
        answer = {"action": "final_answer", "arguments": {"answer": arguments}}
        return Turn(number, json.dumps(action if name else answer))
    return Turn(number, "", name, arguments) if name else Turn(number, json.dumps(arguments))
