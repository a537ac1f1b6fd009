"""The graph's nodes and edges. Every caller goes along these."""

from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from kingpost.core.jsonish import Json
from kingpost.core.moves import ToEnd, ToPlanner, ToSupervisor, ToWorkers, next_in
from kingpost.graphs.state import Assignment, Input, Output, Routing, State
from kingpost.nodes.approval import approval
from kingpost.nodes.finish import finish
from kingpost.nodes.intake import intake
from kingpost.nodes.planner import planner
from kingpost.nodes.supervisor import supervisor
from kingpost.nodes.worker import worker
from kingpost.runtime.invocation import Invocation

Node = Callable[[Invocation, Json], Coroutine[Any, Any, Json]]
Target = str | list[Send]

_ENDS = ("finish", "escalate")


def _after_intake(state: Json, _: Any) -> Target:
    return "planner" if isinstance(next_in(state), ToPlanner) else "supervisor"


def _after_supervisor(state: Json, _: Any) -> Target:
    match move := next_in(state):
        case ToWorkers(steps):
            return [
                Send(name, Assignment(take=[*ids], alone=len(steps) == 1, reports=number == 0))
                for number, (name, ids) in enumerate(steps.items())
            ]
        case ToSupervisor():  # a state that was edited in the supervisor's name
            return "planner"
    return move.to


def _after_worker(state: Json, _: Any) -> Target:
    return move.to if isinstance(move := next_in(state), ToEnd) else "supervisor"


def _after_finish(state: Json, _: Any) -> Target:
    return END if isinstance(next_in(state), ToEnd) else "supervisor"


class _Edge(Runnable[Json, Any]):
    """A conditional edge. A plain function would be traced, which costs more than following it."""

    def __init__(self, follow: Callable[[Json, Any], Target]) -> None:
        self.name, self._follow = follow.__name__, follow

    def invoke(self, input: Json, config: RunnableConfig | None = None, **_: Any) -> Target:
        return self._follow(input, config)

    async def ainvoke(self, input: Json, config: RunnableConfig | None = None, **_: Any) -> Target:
        return self.invoke(input, config)


def lay_out(
    workers: Iterable[str],
    bind: Callable[[Node], Any],
    skips_intake: Callable[[Any], bool],
    state: Any = State,
    input: Any = Input,
) -> StateGraph[Any, None, Any, Output]:
    """The graph, with a node for each worker. `bind` gives a node's function its invocation."""

    def at_start(state: Json, config: Any) -> Target:
        return "supervisor" if "run" not in state and skips_intake(config) else "intake"

    graph = StateGraph(state, input_schema=input, output_schema=Output)
    for node in (intake, planner, supervisor, approval):
        graph.add_node(node.__name__, bind(node), input_schema=state)
    for name in _ENDS:
        graph.add_node(name, bind(finish), input_schema=state)
        graph.add_conditional_edges(name, _Edge(_after_finish), [END, "supervisor"])
    for name in (workers := list(workers)):
        graph.add_node(name, bind(worker), input_schema=Routing)
        graph.add_conditional_edges(name, _Edge(_after_worker), ["supervisor", *_ENDS])
    graph.add_conditional_edges(START, _Edge(at_start), ["intake", "supervisor"])
    graph.add_conditional_edges("intake", _Edge(_after_intake), ["planner", "supervisor"])
    graph.add_edge("planner", "supervisor")
    onward = [*workers, "planner", "approval", *_ENDS]
    graph.add_conditional_edges("supervisor", _Edge(_after_supervisor), onward)
    graph.add_edge("approval", "supervisor")
    return graph
