"""The wiring. A node ends by naming its outcome, and the tables below say where each one leads."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.graph import END, START, StateGraph
from langgraph.types import Checkpointer

from graph_agent.checks import CHECKS, Check
from graph_agent.checks.working import MAX_LINES
from graph_agent.config import DEFAULT_MAX_ITERATIONS
from graph_agent.models import chat_model
from graph_agent.nodes import Execute, HumanApproval, Model, Validate
from graph_agent.nodes.plumbing import Graph, Node, as_node, as_route
from graph_agent.state import Decided, Executed, Input, State, Steps, Verdict
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Setup

# A request can take model, validate, approval, validate (an edit) and execute, then the last three again. One
# iteration makes at most two requests for each line of working.
STEPS_PER_ITERATION = 8 * 2 * MAX_LINES


@as_route
def outcome(state: Steps) -> Literal[Verdict, Decided, Executed, "reply"]:
    return state["steps"][-1]["outcome"]


def wire(nodes: Mapping[str, Node], checkpointer: Checkpointer, *, looks_first: bool = False) -> Graph:
    """Without `nodes`, the graph can be drawn and its threads read, but not run."""

    @as_route
    def opening(state: Steps) -> Literal["look first", "question"]:
        return "look first" if looks_first else "question"

    graph = StateGraph(State, input_schema=Input)
    for name in ("model", "validate", "human_approval", "execute"):
        graph.add_node(name, as_node(nodes.get(name, lambda state, config: {})))

    graph.add_conditional_edges(START, opening, {"question": "model", "look first": "execute"})
    graph.add_edge("model", "validate")
    graph.add_conditional_edges(
        "validate",
        outcome,
        {
            "calls": "execute",
            "needs a yes": "human_approval",
            "sent back": "model",
            "go on": "model",
            "answer": END,
            "limit": END,
        },
    )
    graph.add_conditional_edges("human_approval", outcome, {"decided": "execute", "edited": "validate"})
    graph.add_conditional_edges(
        "execute",
        outcome,
        {
            "results": "model",
            "working": "validate",
            "may have run": "human_approval",
            "file changed": "human_approval",
            "limit": END,
        },
    )
    return Graph.of(graph.compile(checkpointer, name="graph-agent"))


def build_graph(
    model: str | BaseChatModel | None = None,
    tools: Iterable[BaseTool | Callable[..., Any]] | None = None,
    *,
    checkpointer: Checkpointer = None,
    ask_before: Iterable[str] = (),
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
    checks: Iterable[Check] | None = None,
    system: str = "",
    think: bool = False,
    attempts: int = 1,
) -> Graph:
    """The compiled graph. Approvals need a checkpointer. Without `tools` or `checks`, the built-in ones are used."""
    setup = Setup(Toolbox(tools, ask_before), max_iterations, system, attempts)
    checks = CHECKS if checks is None else tuple(checks)
    nodes: dict[str, Node] = {
        "model": Model(chat_model(model, think=think), setup, checks),
        "validate": Validate(setup, checks),
        "human_approval": HumanApproval(setup),
        "execute": Execute(setup),
    }
    graph = wire(nodes, checkpointer, looks_first=bool(setup.toolbox.look_ups))
    return graph.with_config(recursion_limit=STEPS_PER_ITERATION * max_iterations)
