"""The wiring. A node ends by naming its outcome, and the tables below say where each one leads."""

from collections.abc import Callable, Iterable
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.graph import END, START, StateGraph
from langgraph.types import Checkpointer

from graph_agent.models import chat_model
from graph_agent.nodes import Execute, HumanApproval, Model, Validate, as_node, as_route
from graph_agent.state import DEFAULT_MAX_ITERATIONS, Input, State, Steps
from graph_agent.tools.toolbox import Toolbox
from graph_agent.views.offline import Graph, drawn_offline

# One model call can take model, validate, approval, validate (an edit) and execute, then the last three again.
STEPS_PER_ITERATION = 8


@as_route
def outcome(state: Steps) -> str:
    return state["steps"][-1]["outcome"]


def build_graph(
    model: str | BaseChatModel | None = None,
    tools: Iterable[BaseTool | Callable[..., Any]] | None = None,
    *,
    checkpointer: Checkpointer = None,
    ask_before: Iterable[str] = (),
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
) -> Graph:
    """The compiled graph. Approvals need a checkpointer; without `tools`, the built-in ones are used."""
    toolbox = Toolbox(tools, ask_before)
    graph = StateGraph(State, input_schema=Input)
    graph.add_node("model", as_node(Model(chat_model(model), toolbox, max_iterations)))
    graph.add_node("validate", as_node(Validate(toolbox, max_iterations)))
    graph.add_node("human_approval", as_node(HumanApproval(toolbox)))
    graph.add_node("execute", as_node(Execute(toolbox, max_iterations)))

    graph.add_edge(START, "model")
    graph.add_edge("model", "validate")
    graph.add_conditional_edges(
        "validate",
        outcome,
        {"calls": "execute", "needs a yes": "human_approval", "sent back": "model", "answer": END, "limit": END},
    )
    graph.add_conditional_edges("human_approval", outcome, {"decided": "execute", "edited": "validate"})
    graph.add_conditional_edges(
        "execute", outcome, {"results": "model", "may have run": "human_approval", "limit": END}
    )

    compiled = graph.compile(checkpointer, name="graph-agent")
    return drawn_offline(compiled).with_config(recursion_limit=STEPS_PER_ITERATION * max_iterations + 1)
