"""Where we reach past LangGraph's public names. tests/test_graph.py fails if they change."""

from collections.abc import Callable
from typing import Any, TypeVar

from langchain_core.messages import RemoveMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command
from langgraph.utils.runnable import RunnableCallable  # type: ignore[attr-defined]

from graph_agent.errors import UsageError
from graph_agent.state import Input, State, Steps

Node = Callable[[State, RunnableConfig], State]
Read = TypeVar("Read", State, Steps)


def as_node(node: Node) -> Runnable[State, State]:
    """One node for both invoke and ainvoke. RunnableLambda would do it too, but adds a traced run to every step."""

    async def at_once(state: State, config: RunnableConfig) -> State:
        return node(state, config)

    return RunnableCallable(node, getattr(node, "run_async", at_once), name=type(node).__name__, trace=False)


def as_route(route: Callable[[Read], str]) -> Runnable[Read, str]:
    """Left a plain function, a route would get a traced run of its own, and under ainvoke a thread."""

    async def at_once(state: Read) -> str:
        return route(state)

    return RunnableCallable(route, at_once, trace=False)


def _refuse_removal(*updates: Any) -> None:
    """Each step counts the messages before it, so none can go. The reducer is too late: the write is stored first."""
    for update in updates:
        values = update.update if isinstance(update, Command) else update
        given = values.get("messages", []) if isinstance(values, dict) else []
        if any(
            isinstance(m, RemoveMessage) for m in convert_to_messages(given if isinstance(given, list) else [given])
        ):
            raise UsageError("Messages cannot be removed from a thread. Rewind it, or begin a new one.")


class Graph(CompiledStateGraph[State, None, Input, State]):
    @classmethod
    def of(cls, compiled: CompiledStateGraph[State, None, Input, State]) -> "Graph":
        compiled.__class__ = cls  # StateGraph.compile() has no way to name the class
        assert isinstance(compiled, cls)
        return compiled

    def stream(self, input: Any, *args: Any, **kwargs: Any) -> Any:
        _refuse_removal(input)
        return super().stream(input, *args, **kwargs)

    def astream(self, input: Any, *args: Any, **kwargs: Any) -> Any:
        _refuse_removal(input)
        return super().astream(input, *args, **kwargs)

    def update_state(self, config: RunnableConfig, values: Any, *args: Any, **kwargs: Any) -> RunnableConfig:
        _refuse_removal(values)
        return super().update_state(config, values, *args, **kwargs)

    async def aupdate_state(self, config: RunnableConfig, values: Any, *args: Any, **kwargs: Any) -> RunnableConfig:
        _refuse_removal(values)
        return await super().aupdate_state(config, values, *args, **kwargs)

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """A picture of our own: LangGraph's sends the graph to a web service."""
        from graph_agent.views import notebook

        return notebook.graph_bundle(self)
