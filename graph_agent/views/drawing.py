"""`draw`: a file's format from its suffix."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from graph_agent.errors import UsageError
from graph_agent.files import write_atomically
from graph_agent.views.characters import to_characters
from graph_agent.views.diagram import diagram_of, to_dot, to_mermaid
from graph_agent.views.html import to_page
from graph_agent.views.pictures import to_png, to_svg
from graph_agent.views.timeline import Run, timeline


def draw(graph: CompiledStateGraph[Any, Any, Any, Any], run: Run | None, path: Path | None) -> str:
    diagram = diagram_of(graph).with_run(timeline(run) if run else [])
    formats: dict[str, Callable[[], str | bytes]] = {
        ".svg": lambda: to_svg(diagram),
        ".png": lambda: to_png(diagram),
        ".mmd": lambda: to_mermaid(diagram),
        ".dot": lambda: to_dot(diagram),
        ".html": lambda: to_page(diagram, run),
    }
    if path:
        if path.suffix.lower() not in formats:
            raise UsageError(f"Cannot draw to {path.name}. End the name with one of {', '.join(formats)}.")
        content = formats[path.suffix.lower()]()
        try:
            write_atomically(path, content if isinstance(content, bytes) else content.encode())
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}. Check the folder.") from None
    return to_characters(diagram)
