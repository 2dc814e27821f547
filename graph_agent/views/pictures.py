"""A diagram as SVG or PNG, through the Graphviz in pygraphviz's wheel, or as characters."""

import re

from graph_agent.errors import AgentError
from graph_agent.views.diagram import Diagram, to_dot


def _render(diagram: Diagram, kind: str, options: str = "") -> bytes:
    try:
        import pygraphviz
    except (ImportError, OSError) as error:
        raise AgentError(
            f"Pictures need pygraphviz, which did not load ({error}). Install pygraphviz>=2; on a slim Linux also "
            "libx11-6, libxext6, libxrender1 and libglib2.0-0. `draw` alone, .mmd and .dot work without it."
        ) from None
    return bytes(pygraphviz.AGraph(string=to_dot(diagram)).draw(format=kind, prog="dot", args=options))


def to_svg(diagram: Diagram) -> str:
    svg = _render(diagram, "svg").decode()
    return re.sub(r"<!--.*?-->\n?|<title>.*?</title>\n?", "", svg[svg.index("<svg") :], flags=re.DOTALL)


def to_png(diagram: Diagram) -> bytes:
    return _render(diagram, "png", "-Gdpi=144")


def to_characters(diagram: Diagram) -> str:
    """Labels go in a legend: on lines that several edges share, they would mislead."""
    import termaid

    arrows = dict.fromkeys(f"{edge.source} --> {edge.target}" for edge in diagram.edges)
    picture = termaid.render("\n".join(["flowchart TD", *arrows]), padding_x=2, gap=2)
    width = max(map(len, diagram.nodes))
    legend = [
        f"{edge.source:<{width}} -> {edge.target:<{width}}  {edge.why or 'always':<12}  {f'×{edge.times}' * bool(edge.times)}"
        for edge in diagram.edges
    ]
    waiting = [f"\nWaiting at {diagram.active}."] if diagram.waits else []
    return "\n".join(line.rstrip() for line in [*picture.splitlines(), "", *legend, *waiting])
