"""One request through each contender, with the same instructions, tools and model."""

import functools
import tempfile

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool, ToolException
from langchain_openai import ChatOpenAI
from langgraph.errors import GraphRecursionError

from benchmarks.shop_requests.shop import INSTRUCTIONS, Refused
from kingpost import Budget, Model, Team, ToolError, Worker, tool

MAX_TOKENS = 200
SECONDS = 900  # a local model on a busy machine needs more than the default time


def raising(error, method):
    """`method` as a function that reports a refusal with its framework's own error."""

    @functools.wraps(method)
    def function(**args):
        try:
            return method(**args)
        except Refused as refusal:
            raise error(str(refusal)) from None

    return function


async def stock(shop, text, name):
    tools = [
        StructuredTool.from_function(raising(ToolException, method), handle_tool_error=True)
        for method in (shop.get_order, shop.refund, shop.cancel_order, shop.change_address)
    ]
    # Ollama reads only the older name of the limit, which ChatOpenAI does not send by itself.
    model = ChatOpenAI(
        model=name, temperature=0, timeout=SECONDS, extra_body={"max_tokens": MAX_TOKENS}
    )
    agent = create_agent(model, tools, system_prompt=INSTRUCTIONS)
    try:
        state = await agent.ainvoke({"messages": [("user", text)]}, {"recursion_limit": 25})
    except GraphRecursionError:
        return {"status": "failed", "reply": None, "reason": "It kept calling tools."}
    messages = state["messages"]
    calls = [[c["name"], c["args"]] for m in messages for c in getattr(m, "tool_calls", [])]
    return {"status": "done", "reply": messages[-1].text, "calls": calls}


async def kingpost(shop, text, name, *, rules=False):
    def write(method, rule):
        options = {"require": rule} if rules else {}
        return tool(risk="write", **options)(raising(ToolError, method))

    tools = [
        tool(risk="read")(raising(ToolError, shop.get_order)),
        write(shop.refund, shop.may_refund),
        write(shop.cancel_order, shop.may_change),
        write(shop.change_address, shop.may_change),
    ]
    with tempfile.TemporaryDirectory() as folder:
        async with Team(
            [Worker("agent", INSTRUCTIONS, tools=tools)],
            model=Model(name, temperature=0, max_tokens=MAX_TOKENS, timeout=SECONDS),
            budget=Budget(seconds=SECONDS),
            db=f"{folder}/runs.db",
        ) as team:
            run = await team.run(text)
    return {
        "status": run.status,
        "reply": run.output,
        "reason": run.reason,
        "proposals": [[ask.tool, ask.args] for ask in run.approvals if ask.kind == "call"],
    }


CONTENDERS = {
    "stock": stock,
    "kingpost": kingpost,
    "require": functools.partial(kingpost, rules=True),
}
