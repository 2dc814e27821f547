"""A diagram in box-drawing characters. Each edge has a lane of its own, so no label is in doubt.

Nodes stand in a column. An edge to the next node goes straight down, other forward edges pass on the right, and
edges that go back pass on the left.
"""

from graph_agent.views.diagram import Diagram, Edge

Grid = dict[tuple[int, int], str]


def _write(grid: Grid, row: int, column: int, text: str) -> None:
    for offset, character in enumerate(text):
        crossed = {grid.get((row, column + offset)), character} == {"─", "│"}
        grid[row, column + offset] = "┼" if crossed else character


def _draw_lanes(grid: Grid, edges: list[Edge], rows: dict[tuple[Edge, str], int], wall: int, side: int) -> None:
    """`side` is 1 to the right of the boxes' wall and -1 to the left. Short edges take the inner lanes."""
    margin = max((len(edge.label) for edge in edges), default=0) + 5
    for lane, edge in enumerate(sorted(edges, key=lambda e: abs(rows[e, e.source] - rows[e, e.target]))):
        length = margin + 2 * lane
        column, start, end = wall + side * length, rows[edge, edge.source], rows[edge, edge.target]
        left = min(wall, column) + 1
        if side > 0:
            _write(grid, start, left - 1, f"├─ {edge.label} ".ljust(length, "─") + "╮")
            _write(grid, end, left, "◄".ljust(length - 1, "─") + "╯")
        else:
            _write(grid, start, left - 1, "╰" + f" {edge.label} ─┤".rjust(length, "─"))
            _write(grid, end, left - 1, "╭" + "►".rjust(length - 1, "─"))
        for row in range(min(start, end) + 1, max(start, end)):
            _write(grid, row, column, "│")


def to_characters(diagram: Diagram) -> str:
    order = diagram.nodes.index
    straight = {e.source: e for e in reversed(diagram.edges) if order(e.target) == order(e.source) + 1}
    back = [edge for edge in diagram.edges if order(edge.target) <= order(edge.source)]
    forward = [edge for edge in diagram.edges if edge not in (*straight.values(), *back)]
    width = max(len(diagram.title(node)) for node in diagram.nodes) + 4
    grid: Grid = {}
    rows: dict[tuple[Edge, str], int] = {}
    top = 0
    for node in diagram.nodes:
        height = 1
        for edges in (back, forward):
            # In this order, the lanes that meet at a node nest instead of crossing.
            ports = [edge for edge in edges if node in (edge.source, edge.target)]
            far = {edge: order(edge.target if edge.source == node else edge.source) for edge in ports}
            ports.sort(
                key=lambda edge: (far[edge] > order(node), -far[edge], -edges.index(edge) * (far[edge] - order(node)))
            )
            rows |= {(edge, node): top + 1 + place for place, edge in enumerate(ports)}
            height = max(height, len(ports))
        titles = [diagram.title(node) if line == (height - 1) // 2 else "" for line in range(height)]
        lines = [f"┌{'─' * width}┐", *(f"│{title:^{width}}│" for title in titles), f"└{'─' * width}┘"]
        if node in straight:
            lines += [f"  │ {straight[node].label}", "  ▼"]
        for line in lines:
            _write(grid, top, 0, line)
            top += 1
    _draw_lanes(grid, back, rows, 0, -1)
    _draw_lanes(grid, forward, rows, width + 1, 1)
    columns = range(min(column for _, column in grid), max(column for _, column in grid) + 1)
    return "\n".join("".join(grid.get((row, column), " ") for column in columns).rstrip() for row in range(top))
