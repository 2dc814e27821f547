"""The wiring. A node ends by naming its outcome, and the tables below say where each one leads."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.graph import END, START, StateGraph
from langgraph.types import Checkpointer

from graph_agent.models import chat_model
from graph_agent.nodes import Execute, HumanApproval, Model, Validate
from graph_agent.nodes.plumbing import Graph, Node, as_node, as_route
from graph_agent.state import DEFAULT_MAX_ITERATIONS, Decided, Executed, Input, State, Steps, Verdict
from graph_agent.tools.toolbox import Toolbox

# One model call can take model, validate, approval, validate (an edit) and execute, then the last three again.
STEPS_PER_ITERATION = 8


@as_route
def outcome(state: Steps) -> Literal[Verdict, Decided, Executed, "reply"]:
    return state["steps"][-1]["outcome"]


def wire(nodes: Mapping[str, Node], checkpointer: Checkpointer) -> Graph:
    """Without `nodes`, the graph can be drawn and its threads read, but not run."""
    graph = StateGraph(State, input_schema=Input)
    for name in ("model", "validate", "human_approval", "execute"):
        graph.add_node(name, as_node(nodes.get(name, lambda state, config: {})))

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
    return Graph.of(graph.compile(checkpointer, name="graph-agent"))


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
    nodes: dict[str, Node] = {
        "model": Model(chat_model(model), toolbox, max_iterations),
        "validate": Validate(toolbox, max_iterations),
        "human_approval": HumanApproval(toolbox),
        "execute": Execute(toolbox, max_iterations),
    }
    return wire(nodes, checkpointer).with_config(recursion_limit=STEPS_PER_ITERATION * max_iterations + 1)
