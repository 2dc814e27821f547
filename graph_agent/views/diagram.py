"""The compiled graph's nodes and edges, with a run's path on them, as Mermaid and as DOT."""

import json
from collections import Counter
from collections.abc import Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from langgraph.graph import END, START
from langgraph.graph.state import CompiledStateGraph

from graph_agent.views.timeline import Entry

NAMES = {START: "START", END: "END"}
LABEL_WIDTH = 6  # narrow labels make a narrow picture, which a page then shows larger
INK, QUIET, ACCENT, LIT, WAITING, PAPER = "#1f2937", "#6b7280", "#2563eb", "#dbeafe", "#fde68a", "#f8fafc"


class Edge(NamedTuple):
    source: str
    target: str
    why: str  # empty for an edge that is always taken
    times: int = 0

    @property
    def id(self) -> str:
        return f"edge-{self.source}-{self.why.replace(' ', '_')}"

    @property
    def label(self) -> str:
        return f"{self.why} ×{self.times}".strip() if self.times else self.why


class Diagram(NamedTuple):
    nodes: list[str]
    edges: list[Edge]
    active: str | None = None
    waits: bool = False

    def edge_after(self, entry: Entry) -> Edge | None:
        return next(
            (edge for edge in self.edges if edge.source == entry.node and edge.why in (entry.outcome, "")), None
        )

    def with_run(self, entries: Sequence[Entry]) -> "Diagram":
        taken = Counter(self.edge_after(entry) for entry in entries)
        opened = Counter(entry.node for entry in entries if entry.questions)
        edges = [e._replace(times=opened[e.target] if e.source == "START" else taken[e]) for e in self.edges]
        waits = bool(entries) and entries[-1].outcome == "waiting"
        return Diagram(self.nodes, edges, entries[-1].node if waits else None, waits)

    def title(self, node: str) -> str:
        return f"{node} (waiting)" if self.waits and node == self.active else node


def diagram_of(graph: CompiledStateGraph[Any, Any, Any, Any]) -> Diagram:
    """From the builder: get_graph() keeps one label for each target, and both the answer and the limit lead to END."""
    builder = graph.builder
    nodes = [START, *builder.nodes, END]
    edges = [(source, target, "") for source, target in builder.edges]
    for source, branches in builder.branches.items():
        edges += [
            (source, target, str(why)) for branch in branches.values() for why, target in (branch.ends or {}).items()
        ]
    edges.sort(key=lambda edge: nodes.index(edge[0]))
    return Diagram(
        [NAMES.get(node, node) for node in nodes],
        [Edge(NAMES.get(source, source), NAMES.get(target, target), why) for source, target, why in edges],
    )


def to_mermaid(diagram: Diagram) -> str:
    lines = ["flowchart TD"]
    lines += [
        f"    {node}([{node}])" if node.isupper() else f'    {node}["{diagram.title(node)}"]' for node in diagram.nodes
    ]
    for edge in diagram.edges:
        label = f"|{edge.label}|" if edge.label else ""
        lines.append(f"    {edge.source} {'==>' if edge.times else '-->'}{label} {edge.target}")
    return "\n".join(lines) + "\n"


def _attributes(**attributes: object) -> str:
    return (
        "[" + ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in attributes.items()) + "]"
    )


def to_dot(diagram: Diagram) -> str:
    lines = [
        f"graph {_attributes(bgcolor='white', pad=0.15, nodesep=0.1, ranksep=0.75)}",
        f"node {_attributes(shape='box', style='rounded,filled', fontname='Helvetica', fontsize=19, fontcolor=INK)}",
        f"edge {_attributes(fontname='Helvetica', fontsize=18, arrowsize=0.7)}",
    ]
    for node in diagram.nodes:
        lit = node == diagram.active
        look = _attributes(
            id=f"node-{node}",
            label=diagram.title(node).replace(" ", "\n"),
            fillcolor=(WAITING if diagram.waits else LIT) if lit else PAPER,
            color=ACCENT if lit else QUIET,
            penwidth=2.5 if lit else 1,
            **({"fontsize": 14, "height": 0.28, "width": 0.6} if node.isupper() else {"margin": "0.2,0.08"}),
        )
        lines.append(f'"{node}" {look}')
    for edge in diagram.edges:
        colour = ACCENT if edge.times else QUIET
        look = _attributes(
            id=edge.id,
            label="\n".join(f" {line}" for line in wrap(edge.label, LABEL_WIDTH, break_long_words=False)),
            color=colour,
            fontcolor=colour,
            penwidth=1 + bool(edge.times),
        )
        lines.append(f'"{edge.source}" -> "{edge.target}" {look}')
    return "digraph agent {\n" + "".join(f"    {line};\n" for line in lines) + "}\n"
