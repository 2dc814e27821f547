"""What a hand-made sheet says by its layout: headings between rows, a label written once, a summary at its side."""

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from typing import Any

from graph_agent.data.names import literal, quoted
from graph_agent.data.tables.sample import Column, Sample

MAX_SECTIONS = 300
ROWS_A_TOTAL = 10  # with fewer, a Total column with gaps may be that of an order's lines


def sections(lone: dict[int, str], is_data: Callable[[int], bool], rows: range) -> dict[int, str]:
    """The headings among the `lone` labels, by row number. `rows` spans the data.

    A name whose other cells are not filled in yet looks the same, so each must stand apart, or be written as a heading.
    """
    labels = {number: label for number, label in lone.items() if number < rows.stop}
    if not 1 < len(labels) <= MAX_SECTIONS or min(labels) > rows.start:
        return {}
    stand_apart = not any(is_data(number - 1) for number in labels) and any(number in rows for number in labels)
    are_marked = all(label.endswith(":") for label in labels.values())
    return {number: label.rstrip(": ") for number, label in labels.items()} if stand_apart or are_marked else {}


def section_column(headings: dict[int, str]) -> Column:
    cases = (f"WHEN _rowid_ > {number} THEN {literal(headings[number])}" for number in sorted(headings, reverse=True))
    return Column("section", sql=f"CASE {' '.join(cases)} END", about="the heading above the row")


def _is_written_once(column: Column, cells: list[Any]) -> bool:
    """A first column whose empty cells stand for the one above. Whoever writes a label twice does not mean that."""
    filled = [cell for cell in cells if cell is not None]
    with_a_gap = sum(cell is not None and below is None for cell, below in pairwise(cells))
    if with_a_gap < 2 or cells[0] is None or len(set(filled)) < len(filled):
        return False
    if column.kind == "date":
        return filled in (sorted(filled), sorted(filled, reverse=True)) and 5 * with_a_gap >= len(filled)
    return column.kind == "text" and 3 * with_a_gap >= 2 * len(filled)


def hide_side_summary(sample: Sample) -> None:
    """A lone total, or a few figures beyond an empty column that add up to one. They belong to none of the rows."""
    last = [column for column in sample.columns if not sample.is_a_series or column.name != "file"][-1]
    if "total" in last.name and 0 < ROWS_A_TOTAL * len(sample.filled(last)) <= len(sample.cells[last.name]):
        last.is_shown, last.is_aside, last.role = False, True, ""
    is_a_gap = [column.is_unnamed and not sample.filled(column) for column in sample.columns]
    if not any(is_a_gap):
        return
    table, side = sample.columns[: is_a_gap.index(True)], sample.columns[is_a_gap.index(True) :]
    for whole, parts in product(*([sample.filled(c) for c in each if c.role == "amount"] for each in (table, side))):
        with_its_total = (abs(sum(parts) - times * sum(whole)) < 0.011 for times in (1, 2))
        if 2 * len(parts) <= len(whole) and sum(whole) and any(with_its_total):
            for column in (column for column in side if not sample.is_a_series or column.name != "file"):
                column.is_shown, column.is_aside, column.role = False, True, ""


def filled_down(sample: Sample) -> Iterator[Column]:
    """The first column if it is written once, and those after it that have a value wherever it has."""
    first = sample.cells[sample.columns[0].name]
    each_file = "PARTITION BY file " if sample.is_a_series else ""
    for column in sample.columns if _is_written_once(sample.columns[0], first) else ():
        cells, name = sample.cells[column.name], quoted(column.name)
        opens_with_it = all(cell is not None for cell, label in zip(cells, first, strict=True) if label is not None)
        if column.kind not in ("text", "date") or None not in cells or not opens_with_it or column.read_as:
            return
        column.read_as = f"{column.name}_filled"
        # SQLite has no IGNORE NULLS, so the latest value is found by the row number that is put before it.
        latest = f"max(printf('%09d', _rowid_) || {name}) OVER ({each_file}ORDER BY _rowid_)"
        yield Column(column.read_as, sql=f"substr({latest}, 10)", is_shown=False)
