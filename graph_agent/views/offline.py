"""The compiled graph, with a picture of our own: LangGraph's sends the graph to a web service."""

from typing import Any

from langgraph.graph.state import CompiledStateGraph

from graph_agent.state import Input, State


class Graph(CompiledStateGraph[State, None, Input, State]):
    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        from graph_agent.views import notebook

        return notebook.graph_bundle(self)


def drawn_offline(compiled: CompiledStateGraph[State, None, Input, State]) -> Graph:
    compiled.__class__ = Graph  # StateGraph.compile() has no way to name the class
    assert isinstance(compiled, Graph)
    return compiled
