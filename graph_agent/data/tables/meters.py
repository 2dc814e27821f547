"""Readings that only rise, and the use between them."""

import re
import statistics
from collections.abc import Iterator
from itertools import pairwise

from graph_agent.data.names import in_words, quoted
from graph_agent.data.tables.sample import FEW, Column, Sample

FROM_NOTHING = re.compile(r"\b(ytd|to date|cumulative)\b")
RUNNING = re.compile(rf"\b(reading|meter|odo(meter)?|\w*stand)\b|{FROM_NOTHING.pattern}")
LEAST_STEPS = 6  # before one fall is taken for a new meter
READINGS_A_SLIP = 20  # at least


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
    """The readings of each meter, in the order of their dates."""
    days, series = sample.cells[date.name], dict[object, list[float]]()
    rows = zip(days, sample.cells[meter.name] if meter else [None] * len(days), sample.cells[column.name], strict=True)
    for _, label, value in sorted((row for row in rows if row[0] and row[2] is not None), key=lambda row: row[0]):
        series.setdefault(label, []).append(value)
    return [*series.values()]


def _uses(sample: Sample, date: Column) -> Iterator[tuple[Column, Column]]:
    """A reading early in a month opens that month's use, and any other closes it."""
    opens = statistics.median(int(day[8:10]) for day in sample.filled(date)) <= 5
    meters = [None, *(column for column in sample.of_kind("text") if len(set(sample.filled(column))) <= FEW)]
    for column in sample.amounts:
        is_so_named = bool(RUNNING.search(in_words(column.name)))
        for meter in meters:
            series = _series(sample, date, column, meter)
            if series and all(_only_rises(_without_slips(values), is_so_named=is_so_named) for values in series):
                name, each = quoted(column.name), f"PARTITION BY {quoted(meter.name)} " if meter else ""
                over = f"OVER ({each}ORDER BY {quoted(date.name)})"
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


def use_columns(sample: Sample, date: Column) -> list[Column]:
    uses = list(_uses(sample, date))
    for reading, use in uses:
        use.name = use.name if uses[1:] else "used"
        reading.role, reading.about, reading.summed_as = "reading", "a running reading, never to be summed", use.name
    return [use for _, use in uses]
