"""What Jupyter shows. Each rendering has a plain-text twin, and none makes a request."""

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from graph_agent.errors import AgentError
from graph_agent.views import text
from graph_agent.views.characters import to_characters
from graph_agent.views.diagram import Diagram, diagram_of
from graph_agent.views.html import render
from graph_agent.views.pictures import to_svg
from graph_agent.views.timeline import Entry


def graph_bundle(graph: CompiledStateGraph[Any, Any, Any, Any]) -> dict[str, Any]:
    diagram = diagram_of(graph)
    try:
        return {"text/plain": to_characters(diagram), "image/svg+xml": to_svg(diagram)}
    except AgentError as error:
        return {"text/plain": f"{to_characters(diagram)}\n\n{error}"}


def step_html(diagram: Diagram, entry: Entry, changes: Sequence[str]) -> str:
    edge = diagram.edge_after(entry)
    edges = [other._replace(times=int(other == edge)) for other in diagram.edges]
    picture = None
    with suppress(AgentError):
        # As an image, because notebook viewers strip inline SVG from HTML.
        svg = to_svg(Diagram(diagram.nodes, edges, entry.node, entry.outcome == "waiting")).replace("×1", "")
        picture = base64.b64encode(svg.encode()).decode()
    return render("step.html", entry=entry, edge=edge, changes=changes, picture=picture)


def result_html(result: Mapping[str, Any]) -> str:
    calls = {entry["id"]: number for number, entry in enumerate(result["trace"], 1)}
    return render("result.html", result=result, text=text, calls=calls)


def table_html(table: Mapping[str, Any]) -> str:
    return render("query.html", result={"data": table})
