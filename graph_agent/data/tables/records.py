"""Exports that have one record in several rows: a row for each line of an invoice, or the same row twice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from graph_agent.data.names import literal, quoted
from graph_agent.data.tables.sample import Column, Sample

LEAST_RECORDS = 3  # of several lines, to tell a pattern from chance
A_REPEAT = "a duplicate"
LINES_EACH = 6  # on average. With more, the key is a kind of row and no record

Lines = list[int]  # of one record, by their place among the rows


def _are_codes(cells: list[Any]) -> bool:
    return all(re.fullmatch(r"\S*\d\d\d\S*", str(cell)) for cell in cells)


def _records(sample: Sample, key: Column) -> list[Lines]:
    """Those of several lines, if `key` is a code whose rows have one date. A row without the code stands alone."""
    cells, by_code = sample.filled(key), defaultdict[Any, Lines](list)
    if not _are_codes(cells) or 2 * len(cells) < len(sample.cells[key.name]):
        return []
    for at, code in enumerate(sample.cells[key.name]):
        by_code[code].append(at)
    several = [lines for code, lines in by_code.items() if code is not None and lines[1:]]
    if len(several) < LEAST_RECORDS or len(set(cells)) * LINES_EACH < len(cells):
        return []
    days = (_cells(sample, date, several) for date in sample.of_kind("date"))
    return several if any(all(len(set(each) - {None}) == 1 for each in date) for date in days) else []


def _cells(sample: Sample, column: Column, records: list[Lines]) -> list[list[Any]]:
    return [[sample.cells[column.name][at] for at in lines] for lines in records]


def _is_repeated(records: list[list[Any]]) -> bool:
    """On each line of its record, though a few lines may lack it."""
    values = [set(cells) - {None} for cells in records]
    whole = [cells[0] for cells in records if None not in cells]
    return (
        all(len(each) < 2 for each in values) and 3 * len(whole) >= 2 * sum(map(bool, values)) and len(set(whole)) > 1
    )


def _made_of(sample: Sample, total: Column, records: list[Lines]) -> str:
    totals = [next(filter(None, cells), 0) for cells in _cells(sample, total, records)]
    for column in (column for column in sample.amounts[::-1] if column is not total):
        sums = (sum(filter(None, cells)) for cells in _cells(sample, column, records))
        if all(abs(one - other) < 0.011 for one, other in zip(totals, sums, strict=True)):
            return column.name
    return ""


def record_columns(sample: Sample) -> Iterator[Column]:
    """An amount that each line repeats counts once, and a label that only the first line has holds for all."""
    keys = (column for column in sample.of_kind("text", "whole") if column.role != "amount")
    key, records = next(((column, found) for column in keys if (found := _records(sample, column))), (None, []))
    if not key:
        return
    key.role, key.about = "key", "one has several rows"
    record = f"{quoted(key.name)}, CASE WHEN {quoted(key.name)} IS NULL THEN _rowid_ END"
    for column in (column for column in sample.columns if column is not key):
        by_record, name = _cells(sample, column, records), quoted(column.name)
        is_written_once = any(cells[0] for cells in by_record) and not any(any(cells[1:]) for cells in by_record)
        if column.role == "amount" and _is_repeated(by_record):
            column.summed_as, column.about = f"{column.name}_once", f"of the whole {key.name}"
            column.made_of = _made_of(sample, column, records)
            sql = f"CASE WHEN _rowid_ = min(_rowid_) OVER (PARTITION BY {record}, {name}) THEN {name} END"
            yield Column(column.summed_as, sql=sql, role="amount", is_shown=False)
        elif is_written_once and column.kind in ("text", "date"):
            column.read_as = f"{column.name}_filled"
            yield Column(column.read_as, sql=f"max({name}) OVER (PARTITION BY {record})", is_shown=False)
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
