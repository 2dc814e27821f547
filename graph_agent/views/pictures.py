"""A diagram as SVG or PNG, through the Graphviz in pygraphviz's wheel."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from graph_agent.errors import AgentError
from graph_agent.views.diagram import Diagram, to_dot


@contextmanager
def _muted_standard_error() -> Iterator[None]:
    """The wheel's fontconfig is older than the system's, and warns from C of each setting that it does not know."""
    original = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


def _render(diagram: Diagram, kind: str, options: str = "") -> bytes:
    try:
        import pygraphviz
    except (ImportError, OSError) as error:
        raise AgentError(
            f"Pictures need pygraphviz, which did not load ({error}). Install pygraphviz>=2; on a slim Linux also "
            "libx11-6, libxext6, libxrender1 and libglib2.0-0. `draw` alone, .mmd and .dot work without it."
        ) from None
    with _muted_standard_error():
        return bytes(pygraphviz.AGraph(string=to_dot(diagram)).draw(format=kind, prog="dot", args=options))


def to_svg(diagram: Diagram) -> str:
    svg = _render(diagram, "svg").decode()
    return re.sub(r"<!--.*?-->\n?|<title>.*?</title>\n?", "", svg[svg.index("<svg") :], flags=re.DOTALL)


def to_png(diagram: Diagram) -> bytes:
    return _render(diagram, "png", "-Gdpi=144")
