"""Readings that only rise, and the use between them."""

import re
import statistics
from collections.abc import Iterator
from itertools import pairwise, permutations, repeat

from graph_agent.data.names import in_words, quoted
from graph_agent.data.tables.sample import FEW, Column, Sample

FROM_NOTHING = re.compile(r"\b(ytd|to date|cumulative)\b")
RUNNING = re.compile(rf"\b(reading|meter|odo(meter)?|\w*stand)\b|{FROM_NOTHING.pattern}")
ODOMETER = re.compile(r"\b(odo(meter)?|mileage|miles|km)\b")
HELD = re.compile(r"\b(bal|worth|savings|funds?|[bc] f|(brought|carried) forward|(open|clos|start|end)\w* value)\b")
LEAST_STEPS = 6  # before one fall is taken for a new meter
READINGS_A_SLIP = 20  # at least


def _may_be_readings(sample: Sample) -> list[Column]:
    """Money that is held may only rise too, and none of it is used."""
    return [c for c in sample.amounts if RUNNING.search(words := in_words(c.name)) or not HELD.search(words)]


def _without_slips(values: list[float]) -> list[float]:
    """In a long log, a few readings are mistyped. Those on either side of one are in order."""
    kept = values[:1]
    for value, following in pairwise(values[1:]):
        if kept[-1] <= value <= following or kept[-1] > following:
            kept.append(value)
    kept += values[1:][-1:]
    return kept if (len(values) - len(kept)) * READINGS_A_SLIP <= len(values) else values


def _only_rises(values: list[float], *, is_so_named: bool) -> bool:
    """As a meter does, by much less than it reads, and not by ones as a serial number does.

    Under a heading that says so, it may be new, or once start again from far below.
    """
    steps = [later - earlier for earlier, later in pairwise(values)]
    restarts = [later for earlier, later in pairwise(values) if 2 * later < earlier]
    falls_allowed = is_so_named and len(restarts) == 1 and len(steps) >= LEAST_STEPS
    if len(steps) < 2 or sum(step < 0 for step in steps) > falls_allowed or sum(map(bool, steps)) < 0.8 * len(steps):
        return False
    if is_so_named and len(steps) >= LEAST_STEPS:
        return True
    usual = statistics.median(steps)
    return len(set(steps)) > 1 and usual not in (1, 2) and 4 * usual < values[0] < 1e8


def _series(sample: Sample, date: Column, column: Column, meter: Column | None) -> list[list[float]]:
    """The readings of each meter, in the order of their dates. Within a day, a file may run backwards too."""
    days, series = sample.cells[date.name], dict[object, list[float]]()
    rows = zip(days, sample.cells[meter.name] if meter else [None] * len(days), sample.cells[column.name], strict=True)
    dated = [row for row in rows if row[0] and row[2] is not None]
    if dated and dated[0][0] > dated[-1][0]:
        dated.reverse()
    for _, label, value in sorted(dated, key=lambda row: row[0]):
        series.setdefault(label, []).append(value)
    return [*series.values()]


def _uses(sample: Sample, date: Column) -> Iterator[tuple[Column, Column]]:
    """A reading early in a month opens that month's use, and any other closes it."""
    opens = statistics.median(int(day[8:10]) for day in sample.filled(date)) <= 5
    meters = [None, *(column for column in sample.of_kind("text") if len(set(sample.filled(column))) <= FEW)]
    for column in _may_be_readings(sample):
        is_so_named = bool(RUNNING.search(in_words(column.name)))
        for meter in meters:
            series = _series(sample, date, column, meter)
            if series and all(_only_rises(_without_slips(values), is_so_named=is_so_named) for values in series):
                name, each = quoted(column.name), f"PARTITION BY {quoted(meter.name)} " if meter else ""
                over = f"OVER ({each}ORDER BY {quoted(date.name)}, {name})"
                sql = f"lead({name}) {over} - {name}" if opens else f"{name} - lag({name}) {over}"
                about = f"the rise in {column.name} " + ("until the next reading" if opens else "since the one before")
                if FROM_NOTHING.search(in_words(column.name)):
                    sql, about = f"{name} - coalesce(lag({name}) {over}, 0)", f"the rise in {column.name}"
                use = Column(f"{column.name}_used", sql=sql, about=about, role="amount")
                if any(values != sorted(values) for values in map(_without_slips, series)):
                    use.sql = f"CASE WHEN {sql} >= 0 THEN {sql} END"
                    use.doubt = f"{column.name} starts again once, as a new meter does, and the use there is unknown"
                elif any(values != sorted(values) for values in series):  # in a total, its two steps cancel out
                    use.doubt = f"{column.name} has a reading that is out of order, so the use around it may be wrong"
                yield column, use
                break


def _start_and_end(sample: Sample) -> tuple[Column, Column] | None:
    """Two readings of one meter in each row, so that a row starts where another ended, or soon after."""
    for start, end in permutations(_may_be_readings(sample)[:FEW], 2):
        rows = [row for row in zip(sample.cells[start.name], sample.cells[end.name], strict=True) if all(row)]
        if len(rows) < LEAST_STEPS or sum(first <= last for first, last in rows) < 0.95 * len(rows):
            continue
        rows.sort()
        starts, is_so_named = {first for first, _ in rows}, RUNNING.search(in_words(f"{start.name} {end.name}"))
        are_apart = sum(one[1] <= following[0] for one, following in pairwise(rows)) >= 0.9 * (len(rows) - 1)
        go_on = sum(first < last and last in starts for first, last in rows) >= len(rows) / 2
        if len(starts) >= 0.8 * len(rows) and (go_on or (are_apart and is_so_named)):
            return start, end
    return None


def _from_start_to_end(sample: Sample, start: Column, end: Column) -> Column:
    """The table's own column for that, if it has one."""
    ends = list(zip(sample.cells[start.name], sample.cells[end.name], strict=True))
    for column in sample.amounts:
        rows = zip(ends, sample.cells[column.name], strict=True)
        if 2 * sum(abs(pair[1] - pair[0] - cell) < 0.11 for pair, cell in rows if all(pair) and cell) > len(ends):
            return column
    name = "distance" if ODOMETER.search(in_words(f"{sample.title} {start.name}")) else "used"
    sql = f"{quoted(end.name)} - {quoted(start.name)}"
    return Column(name, sql=sql, about=f"{end.name} less {start.name}", role="amount")


def use_columns(sample: Sample, date: Column) -> list[Column]:
    if pair := _start_and_end(sample):
        uses = list(zip(pair, repeat(_from_start_to_end(sample, *pair))))
    elif len(uses := list(_uses(sample, date))) == 1:
        uses[0][1].name = "used"
    for reading, use in uses:
        reading.role, reading.about, reading.summed_as = "reading", "a running reading, never to be summed", use.name
    return [*{use.name: use for _, use in uses if use.sql}.values()]
