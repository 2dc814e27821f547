"""A tool-using assistant for small local models, built as a LangGraph state machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graph_agent.agent.agent import Agent
    from graph_agent.agent.result import AgentResult
    from graph_agent.agent.stepping import Step
    from graph_agent.errors import AgentError
    from graph_agent.graph import build_graph

__all__ = ["Agent", "AgentError", "AgentResult", "Step", "build_graph"]

_HOMES = {
    "Agent": "agent",
    "AgentError": "errors",
    "AgentResult": "agent.result",
    "Step": "agent.stepping",
    "build_graph": "graph",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that --help does not wait for LangGraph.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
