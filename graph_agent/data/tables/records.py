"""Exports that have one record in several rows: a row for each line of an invoice, or the same row twice."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from graph_agent.data.names import literal, quoted
from graph_agent.data.tables.sample import Column, Sample

LEAST_RECORDS = 3  # of several lines, to tell a pattern from chance
A_REPEAT = "a duplicate"
LINES_EACH = 6  # on average. With more, the key is a kind of row and no record


def _are_codes(cells: list[Any]) -> bool:
    return all(re.fullmatch(r"\S*\d\d\d\S*", str(cell)) for cell in cells)


def _runs(sample: Sample, key: Column) -> list[range]:
    """The rows of each record with several, if `key` is a code whose rows stand together and have one date."""
    cells, runs = sample.cells[key.name], list[range]()
    for _, rows in groupby(cells):
        start = runs[-1].stop if runs else 0
        runs.append(range(start, start + len(list(rows))))
    if not _are_codes(cells) or len(runs) != len(set(cells)) or len(runs) * LINES_EACH < len(cells):
        return []
    several, dates = [run for run in runs if len(run) > 1], sample.of_kind("date")
    is_one_day = any(all(len(set(each) - {None}) == 1 for each in _cells(sample, date, several)) for date in dates)
    return several if is_one_day and len(several) >= LEAST_RECORDS else []


def _cells(sample: Sample, column: Column, runs: list[range]) -> list[list[Any]]:
    return [sample.cells[column.name][run.start : run.stop] for run in runs]


def _made_of(sample: Sample, total: Column, runs: list[range]) -> str:
    totals = [cells[0] or 0 for cells in _cells(sample, total, runs)]
    for column in (column for column in sample.amounts[::-1] if column is not total):
        sums = (sum(filter(None, cells)) for cells in _cells(sample, column, runs))
        if all(abs(one - other) < 0.011 for one, other in zip(totals, sums, strict=True)):
            return column.name
    return ""


def record_columns(sample: Sample) -> Iterator[Column]:
    """An amount that each line repeats counts once, and a label that only the first line has holds for all."""
    keys = (column for column in sample.of_kind("text", "whole") if column.role != "amount")
    key, runs = next(((column, runs) for column in keys if (runs := _runs(sample, column))), (None, []))
    if not key:
        return
    key.role, key.about, each = "key", "one has several rows", f"OVER (PARTITION BY {quoted(key.name)})"
    for column in (column for column in sample.columns if column is not key):
        records, name = _cells(sample, column, runs), quoted(column.name)
        is_repeated = all(len(set(cells)) == 1 for cells in records) and len({cells[0] for cells in records}) > 1
        is_written_once = any(cells[0] for cells in records) and not any(any(cells[1:]) for cells in records)
        if is_repeated and column.role == "amount":
            column.summed_as, column.about = f"{column.name}_once", f"of the whole {key.name}"
            column.made_of = _made_of(sample, column, runs)
            sql = f"CASE WHEN _rowid_ = min(_rowid_) {each} THEN {name} END"
            yield Column(column.summed_as, sql=sql, role="amount", is_shown=False)
        elif is_written_once and column.kind in ("text", "date"):
            column.read_as = f"{column.name}_filled"
            yield Column(column.read_as, sql=f"max({name}) {each}", is_shown=False)
        elif is_written_once:
            column.about = f"of the whole {key.name}"


def repeats(sample: Sample) -> Iterator[Column]:
    """Two coffees on one day look alike too. So the rows need an id or a balance that nothing else has."""
    own = [column for column in sample.columns if column.name != "file" or not sample.is_a_series]
    rows = list(zip(*(sample.cells[column.name] for column in own), strict=True))
    different = len(set(rows))
    if not len(rows) / 2 < different < len(rows) or any(column.role == "key" for column in own):
        return
    ids = [c for c in sample.of_kind("text", "whole") if c.role != "amount" and _are_codes(sample.cells[c.name])]
    has_an_id = any(len(set(sample.cells[column.name])) == different for column in ids)
    if (has_an_id and sample.of_kind("date")) or any(column.role == "balance" for column in own):
        alike = ", ".join(quoted(column.name) for column in own)
        sql = f"CASE WHEN row_number() OVER (PARTITION BY {alike}) > 1 THEN {literal(A_REPEAT)} END"
        yield Column("entry", sql=sql, is_shown=False, voids=[A_REPEAT])
