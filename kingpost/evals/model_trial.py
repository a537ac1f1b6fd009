"""A few short runs that show what a model can do. `kingpost try-model` prints them."""

import base64
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Command, StreamMode
from PIL import Image
from pydantic import BaseModel

from kingpost.core.chat import Usage
from kingpost.core.errors import ToolError
from kingpost.core.plan import Plan, Step
from kingpost.core.run import Run
from kingpost.core.task import new_id
from kingpost.core.tool import tool
from kingpost.core.worker import Worker
from kingpost.models.model import ModelLike
from kingpost.team import Team

_ORDER, _CENTS = "A1001", 4500
_CLERK = "You work for a shop. Look an order up first, and refund exactly its total in cents."
_REFUND = f"Please refund my order {_ORDER}."
_ONLY_LOOK = f"Look up order {_ORDER} and tell me its total. Do nothing else until you are told to."


@dataclass(frozen=True)
class Finding:
    """One ability. A team can do without one that is not `needed`."""

    ability: str
    works: bool
    note: str = ""
    usage: Usage | None = None
    needed: bool = True


class Refunded(BaseModel):
    order_id: str
    cents: int


async def try_model(model: ModelLike) -> AsyncIterator[Finding]:
    """Findings as they come. The runs are kept in a temporary folder, and touch nothing else."""
    with TemporaryDirectory() as folder:
        db = Path(folder, "trial.db")
        loop = "two tools, a pause and a typed answer"
        yield await _refund(model, db, loop, _REFUND, streamed=False)
        yield await _refund(model, db, "the same, streamed", _REFUND, streamed=True)
        yield await _refund(model, db, "a nudge to a call", _ONLY_LOOK, streamed=False)
        yield await _refund(model, db, "a nudge, streamed", _ONLY_LOOK, streamed=True)
        yield await _image(model, db, "an image", streamed=False)
        yield await _image(model, db, "an image, streamed", streamed=True)


async def _refund(model: ModelLike, db: Path, ability: str, ask: str, streamed: bool) -> Finding:
    """Look an order up, wait for its refund's approval, and finish in a team that is built anew."""
    paid = []

    @tool(risk="read")
    def lookup_order(order_id: str) -> dict[str, Any]:
        """Return an order's item, and its total in cents."""
        if order_id != _ORDER:
            raise ToolError(f"There is no order {order_id}.")
        return {"order_id": order_id, "item": "Blue kettle", "cents": _CENTS}

    @tool(risk="write", approval=True)
    def refund(order_id: str, cents: int) -> dict[str, Any]:
        """Return an order's money to the customer."""
        paid.append((order_id, cents))
        return {"order_id": order_id, "cents": cents, "receipt": "RF-77"}

    def team() -> Team:
        clerk = Worker("clerk", _CLERK, tools=[lookup_order, refund], output=Refunded)
        plan = Plan([Step("refund", must_call=["refund"], timeout=900)])
        return Team([clerk], model=model, plan=plan, db=db)

    async with team() as first:
        run = await _run(first, ask, streamed)
    if run.approvals and run.approvals[0].kind == "call":
        approval = {"id": run.approvals[0].id, "action": "approve", "by": "trial"}
        async with team() as second:
            run = await _run(second, approval, streamed, run.id)
    if run.status != "done":
        note = _ending(run)
    elif paid != [(_ORDER, _CENTS)]:
        note = f"It should refund {_CENTS} on {_ORDER} once, and refunded {paid}."
    elif run.output != {"order_id": _ORDER, "cents": _CENTS}:
        note = f"It refunded rightly, and answered {run.output}."
    else:
        return Finding(ability, True, usage=run.usage)
    return Finding(ability, False, note, run.usage)


async def _image(model: ModelLike, db: Path, ability: str, streamed: bool) -> Finding:
    Image.new("RGB", (64, 64), "red").save(png := BytesIO(), "PNG")
    encoded = base64.b64encode(png.getvalue()).decode()
    picture = {"type": "image", "base64": encoded, "mime_type": "image/png"}
    ask = [{"type": "text", "text": "What colour is this picture? Answer in one word."}, picture]
    async with Team([Worker("viewer", "Answer the question.")], model=model, db=db) as team:
        run = await _run(team, ask, streamed)
    works = run.status == "done" and bool(re.search(r"(?i)\bred\b", str(run.output)))
    wrong = f"It called a red picture {run.output!r}." if run.status == "done" else _ending(run)
    return Finding(ability, works, "" if works else wrong, run.usage, needed=False)


async def _run(team: Team, given: Any, streamed: bool, id: str | None = None) -> Run:
    """Start a run, or resume the one with this `id`. Its graph's stream of messages has every call
    streamed, whereas `Team.stream` asks for no tokens in a typed answer or before a forced call."""
    thread = id or new_id()
    start: Any = Command(resume=given) if id else {"input": given, "run_id": thread}
    mode: StreamMode = "messages" if streamed else "updates"
    config: RunnableConfig = {"configurable": {"thread_id": thread}}
    async for _ in team.graph.astream(start, config, stream_mode=mode):
        pass
    return await team.store.runs.get(thread)


def _ending(run: Run) -> str:
    reasons = [run.reason or "", *(request.reason for request in run.approvals)]
    return " ".join([f"The run ended {run.status}.", *reasons]).strip()
