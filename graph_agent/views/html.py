"""The HTML templates, which escape every value, and the page of a run."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from graph_agent.state import Rows
from graph_agent.views import charts
from graph_agent.views.diagram import Diagram
from graph_agent.views.pictures import to_svg
from graph_agent.views.text import cell_text, resume_advice
from graph_agent.views.timeline import Run, timeline

TEMPLATES = Path(__file__).with_name("templates")
STATUS = {"waiting": "waiting for approval", "unfinished": "unfinished", "limit": "stopped at the limit"}


def _chart_in_base64(data: Rows) -> str:
    """As an image, because notebook viewers strip inline SVG from HTML."""
    chart = charts.chart_of(data)
    return base64.b64encode(charts.to_svg(chart).encode()).decode() if chart else ""


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(TEMPLATES)
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    made.globals |= {"cell_text": cell_text, "chart_svg": _chart_in_base64}
    return made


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
        model_calls=sum(not reply.get("continued") and not reply.get("by_code") for reply in replies),
        seconds=sum(seconds) + sum(step.get("seconds", 0) for step in runs),
        status=STATUS.get(ending),
        resume=resume_advice(run.thread) if run else "",
        steps=[(entry, diagram.edge_after(entry)) for entry in entries],
        svg=to_svg(diagram),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
