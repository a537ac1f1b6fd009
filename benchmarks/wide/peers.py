"""The same jobs on stock LangGraph, with its SQLite checkpointer and `durability="sync"`.

Each function prepares, and returns what is to be timed, which says whether its result is right.
"""

import operator
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send, interrupt

from benchmarks.contenders import INSTRUCTIONS, lookup_order, refund
from benchmarks.wide.teams import read_page
from benchmarks.wide.timing import FIRST

THREAD = {"configurable": {"thread_id": "timed"}}


class State(TypedDict):
    total: int
    items: list
    results: Annotated[list, operator.add]


def invoke(graph, input, thread=THREAD):
    return graph.ainvoke(input, thread, durability="sync")


async def agent(saver):
    tools = [lookup_order, refund, read_page]
    made = create_agent(
        ChatOpenAI(model="m"), tools, system_prompt=INSTRUCTIONS, checkpointer=saver
    )
    await invoke(made, {"messages": FIRST}, {"configurable": {"thread_id": "first"}})
    return made


def task(says):
    async def prepare(saver, given):
        graph = await agent(saver)

        async def work():
            return says in (await invoke(graph, {"messages": given.input}))["messages"][-1].text

        return work

    return prepare


async def stream(saver, given):
    graph, input = await agent(saver), {"messages": given.input}

    async def work():
        chunks = graph.astream(input, THREAD, stream_mode="messages", durability="sync")
        return sum([bool(chunk.text) async for chunk, _ in chunks]) == given.size

    return work


def chained(saver, size):
    async def add_one(state):
        return {"total": state["total"] + 1}

    graph = StateGraph(State).add_sequence([(f"s{n}", add_one) for n in range(size)])
    return graph.add_edge(START, "s0").compile(saver)


def fanned(saver, node):
    def spread(state):
        return [Send("item", item) for item in state["items"]]

    graph = StateGraph(State).add_node("item", node)
    return graph.add_conditional_edges(START, spread).compile(saver)


async def chain(saver, given):
    graph = chained(saver, given.size)

    async def work():
        return (await invoke(graph, {"total": 0}))["total"] == given.size

    return work


async def fan_out(saver, given):
    async def double(item):
        return {"results": [2 * item]}

    graph = fanned(saver, double)

    async def work():
        return (
            len((await invoke(graph, {"items": given.input["numbers"]}))["results"]) == given.size
        )

    return work


async def history(saver, given):
    await invoke(graph := chained(saver, given.size), {"total": 0})

    async def work():
        return len([state async for state in graph.aget_state_history(THREAD)]) >= given.size

    return work


async def replay(saver, given):
    await invoke(graph := chained(saver, given.size), {"total": 0})
    [first] = [state async for state in graph.aget_state_history(THREAD, filter={"step": 0})]

    async def work():
        return (await invoke(graph, None, first.config))["total"] == given.size

    return work


async def _asking(order):
    return {"results": [interrupt({"order": order})]}


async def pause(saver, given):
    graph, input = fanned(saver, _asking), {"items": given.input["orders"]}

    async def work():
        return len((await invoke(graph, input))["__interrupt__"]) == given.size

    return work


def resume(every):
    async def prepare(saver, given):
        graph = fanned(saver, _asking)
        asked = (await invoke(graph, {"items": given.input["orders"]}))["__interrupt__"]
        chosen = asked if every else asked[:1]

        async def work():
            for request in chosen:
                state = await invoke(graph, Command(resume={request.id: True}))
            return len(state["results"]) == len(chosen)

        return work

    return prepare
