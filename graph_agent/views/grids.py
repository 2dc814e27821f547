"""Rows and bars on a terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.bar import Bar
from rich.table import Table
from rich.text import Text

from graph_agent.views.charts import chart_of
from graph_agent.views.text import cell_text

SHOWN_ROWS = 31
BAR_WIDTH = 30


def grid(data: Mapping[str, Any], limit: int = SHOWN_ROWS, *, has_bars: bool = True) -> Table:
    """With a bar beside each row, where the rows make a chart."""
    rows, chart = data["rows"][:limit], chart_of(data) if has_bars else None
    is_cut = len(rows) < len(data["rows"]) or not data["complete"]
    caption = Text(f"The first {len(rows)} rows. An export has them all.", "dim") if is_cut else None
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, caption=caption, caption_justify="left")
    for at, name in enumerate(data["columns"]):
        is_numbers = any(isinstance(row[at], int | float) for row in rows)
        table.add_column(Text(cell_text(name)), justify="right" if is_numbers else "left", overflow="fold")
    for row in rows:
        cells: list[Text | Bar] = [Text(cell_text(cell)) for cell in row]
        if chart and (value := row[chart.column]) is not None:
            cells.append(Bar(1, *sorted([chart.share(0), chart.share(value)]), width=BAR_WIDTH, color="cyan"))
        table.add_row(*cells)
    return table
