"""The HTML templates, which escape every value, and the page of a run."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from graph_agent.views.diagram import Diagram
from graph_agent.views.pictures import to_svg
from graph_agent.views.timeline import Run, timeline

TEMPLATES = Path(__file__).with_name("templates")
STATUS = {"waiting": "waiting for approval", "unfinished": "unfinished", "limit": "stopped at the limit"}


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(TEMPLATES)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def to_page(diagram: Diagram, run: Run | None) -> str:
    """One file that loads nothing. Its content security policy lets only our own script run."""
    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    entries = timeline(run) if run else []
    steps = run.state.get("steps", []) if run else []
    replies = [step for step in steps if step["node"] == "model"]
    runs = [step for step in steps if step["node"] == "execute"]
    seconds = [reply["seconds"] for reply in replies] + [
        result["seconds"] for step in runs for result in step["results"]
    ]
    ending = entries[-1].outcome if entries else ""
    return render(
        "page.html",
        thread=run and run.thread,
        model=run and run.state.get("settings", {}).get("model"),
        model_calls=sum(not reply.get("continued") for reply in replies),
        seconds=sum(seconds) + sum(step.get("seconds", 0) for step in runs),
        status=STATUS.get(ending),
        steps=[(entry, diagram.edge_after(entry)) for entry in entries],
        svg=to_svg(diagram),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
