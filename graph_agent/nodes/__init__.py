"""The four nodes. Each is a callable from the state to its update, with an async twin where it waits."""

from collections.abc import Callable

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.utils.runnable import RunnableCallable  # type: ignore[attr-defined]

from graph_agent.nodes.execute import Execute
from graph_agent.nodes.human_approval import HumanApproval
from graph_agent.nodes.model import Model
from graph_agent.nodes.validate import Validate
from graph_agent.state import State, Steps

__all__ = ["Execute", "HumanApproval", "Model", "Validate", "as_node", "as_route"]


def as_node(node: Model | Validate | HumanApproval | Execute) -> Runnable[State, State]:
    """One node for both invoke and ainvoke. RunnableLambda would do it too, but adds a traced run to every step."""

    async def run_async(state: State, config: RunnableConfig) -> State:
        if isinstance(node, Model | Execute):
            return await node.run_async(state, config)
        return node(state, config)

    return RunnableCallable(node, run_async, name=type(node).__name__, trace=False)


def as_route(route: Callable[[Steps], str]) -> Runnable[Steps, str]:
    """Left a plain function, a route would get a traced run of its own, and under ainvoke a thread."""

    async def route_async(state: Steps) -> str:
        return route(state)

    return RunnableCallable(route, route_async, trace=False)
