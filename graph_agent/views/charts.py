"""A chart, chosen from the shape of a result: bars for labels, and a line for many dates."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from graph_agent.views.escaping import visible

MAX_BARS = 31
LABEL_CHARACTERS = 28
PERIOD = re.compile(r"\d{4}(-.*)?")
WIDTH, ROW, LEFT, RIGHT, TOP, LINE_HEIGHT = 640, 24, 200, 90, 36, 220


class Chart(NamedTuple):
    title: str
    labels: list[str]
    values: list[float]
    column: int  # of the values

    @property
    def is_a_line(self) -> bool:
        return len(self.values) > MAX_BARS

    def share(self, value: float) -> float:
        """Its place from 0 to 1, on a scale that has zero on it."""
        low, high = min(0, *self.values), max(0, *self.values)
        return (value - low) / ((high - low) or 1)


def number_text(value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:,.2f}" if abs(value) >= 1 or not value else f"{value:.3g}"


def chart_of(data: Mapping[str, Any] | None) -> Chart | None:
    """Of the first column of numbers, by the column before it. None where a label comes twice or rows are missing."""
    if not data or not data["complete"] or not 2 <= len(data["columns"]) <= 4 or len(data["rows"]) < 2:
        return None
    labels = [str(row[0]) for row in data["rows"]]
    are_periods = all(map(PERIOD.fullmatch, labels))
    if len(set(labels)) < len(labels) or (len(labels) > MAX_BARS and not are_periods):
        return None
    for at, name in enumerate(data["columns"][1:], 1):
        pairs = [(label, row[at]) for label, row in zip(labels, data["rows"], strict=True) if row[at] is not None]
        if len(pairs) > 1 and all(isinstance(value, int | float) for _, value in pairs):
            pairs = sorted(pairs) if are_periods else pairs
            shown = [" ".join(visible(label).split())[:LABEL_CHARACTERS] for label, _ in pairs]
            return Chart(visible(f"{name} by {data['columns'][0]}")[:80], shown, [value for _, value in pairs], at)
    return None


def to_svg(chart: Chart) -> str:
    from graph_agent.views.html import render

    height = TOP + (LINE_HEIGHT + 30 if chart.is_a_line else ROW * len(chart.values) + 10)
    sizes = {
        "width": WIDTH,
        "height": height,
        "row": ROW,
        "left": LEFT,
        "right": RIGHT,
        "top": TOP,
        "plot": LINE_HEIGHT,
    }
    return render("chart.svg", chart=chart, number=number_text, **sizes)


def to_png(chart: Chart) -> bytes:
    from resvg_py import svg_to_bytes

    return bytes(svg_to_bytes(svg_string=to_svg(chart), zoom=2))
