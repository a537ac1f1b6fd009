"""The gateway that every model call passes."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from kingpost.core.chat import Reply, Request
from kingpost.core.errors import KingpostError, ModelError
from kingpost.models import bridge, prices, replies
from kingpost.models.model import Model


class ModelGateway:
    """Sends a team's model requests."""

    async def complete(
        self,
        model: Model,
        request: Request,
        *,
        waiting: Callable[[], AbstractContextManager[Any]] = nullcontext,
        on_token: Callable[[str], None] | None = None,
        priority: int = 0,
    ) -> Reply:
        from langchain_openai import ChatOpenAI

        chat = model.chat or ChatOpenAI(
            model=model.name, base_url=model.url(), api_key=model.api_key or "none"
        )
        body: dict[str, Any] = {"messages": request.messages, "max_tokens": request.max_tokens}
        if request.tools:
            body["tools"] = request.tools
        if request.force:
            body["tool_choice"] = {"type": "function", "function": {"name": request.force[0]}}
        if request.output:
            schema = {"name": "answer", "schema": request.output}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        started = time.monotonic()
        try:
            reply = replies.read(await bridge.ask(chat, body, on_token), request, model.name)
        except KingpostError:
            raise
        except Exception as error:
            raise ModelError(str(error)) from error
        cost = self.cost(model, reply.usage.input_tokens, reply.usage.output_tokens) or 0.0
        usage = replace(reply.usage, cost=cost)
        return replace(reply, usage=usage, seconds=time.monotonic() - started)

    def cost(self, model: Model, input_tokens: int, output_tokens: int) -> float | None:
        return prices.cost(model, input_tokens, output_tokens)

    async def aclose(self) -> None:
        pass
