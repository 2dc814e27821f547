"""Amounts that a table holds as text or in two columns: 12.5 km, 1h 30m, a shift from 09:00 to 17:30."""

import re
from collections.abc import Iterator
from itertools import chain
from statistics import median
from typing import Any

from graph_agent.data.names import in_words, literal, quoted
from graph_agent.data.tables.columns import BLANKS, MOSTLY, NO_NUMBER
from graph_agent.data.tables.sample import Column, Sample
from graph_agent.parsing import times

WITH_A_UNIT = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)? ?((?!st|nd|rd|th|[ap]m)[a-z]\w{0,7}?|L|°?[CF])s?")
PREFIXES = {"k": 1000, "": 1, "c": 0.01, "m": 0.001}
DURATION = re.compile(
    r"duration|dauer|duree|elapsed|length|(moving|total|worked|logged) time|time (spent|worked)|^total$"
)
HOURS = re.compile(r"\b(hours|hrs|stunden)\b")
LENGTH = re.compile(r"(?:(\d+(?:\.\d+)?) ?h[a-z]*)?,? ?(?:(\d+) ?m(?:in\w*)?)? ?(?:(\d+) ?s[a-z]*)?", re.IGNORECASE)
STARTS = re.compile(r"\b(start\w*|in|from|begin\w*|arriv\w+|drop\w*|von)\b")
ENDS = re.compile(r"\b(end\w*|finish\w*|out|to|until|left|leave|depart\w*|collect\w*|pick\w*|bis)\b")
WHICH_PART = re.compile(r"[\d_]|(?<![a-z])(am|pm|morning|afternoon)(?![a-z])")
BREAK = re.compile(r"\b(breaks?|lunch|pause)\b")


def hours_in(cell: Any) -> float | None:
    """Of 1h 30m, of 1:30:00, or since midnight at 1:30 pm."""
    text = str(cell)[:40]
    if re.fullmatch(rf"(?i){times.CLOCK}|\d+:\d\d:\d\d", text):
        return float(times.read_clock(text) / 60)
    found = LENGTH.fullmatch(text) if text else None
    return found and sum(float(part or 0) / 60**at for at, part in enumerate(found.groups()))


def _words_in(sample: Sample, column: Column) -> list[str]:
    """Where a figure should be. A day off is no such thing."""
    cells = (cell for cell in map(str, sample.filled(column)) if not re.search(r"\d", cell))
    return [cell for cell in cells if cell not in BLANKS and not NO_NUMBER.fullmatch(cell)]


def _figures_in(sample: Sample, column: Column) -> list[str]:
    """As in a column of numbers, the odd word is passed over."""
    cells = [cell for cell in map(str, sample.filled(column)) if re.search(r"\d", cell)]
    return cells if cells and len(cells) >= MOSTLY * (len(cells) + len(_words_in(sample, column))) else []


def _measure(name: str, sql: str, sample: Sample, *parts: Column, about: str = "") -> Column:
    odd = (
        f"{c.name} has {words[0][:40]!r}, which was taken as empty" for c in parts if (words := _words_in(sample, c))
    )
    return Column(name, sql=sql, about=about, role="amount", doubt=next(odd, ""))


def _is_a_length(sample: Sample, column: Column) -> bool:
    """4:32 may be minutes and seconds, and 5 m may be metres, so the heading or other cells must say."""
    words, cells = in_words(column.name), _figures_in(sample, column)
    if not cells or any(hours_in(cell) is None for cell in cells):
        return False
    if all(":" in cell for cell in cells):
        clocks = {day[14:] for date in sample.of_kind("date") for day in sample.filled(date)} - {"", "00:00"}
        # Beside dates that have their times, whose minutes it would share in any zone.
        is_no_clock = DURATION.search(words) or (
            words == "time" and clocks and not clocks >= {c[-5:] for c in cells} - {"00:00"}
        )
        return bool(HOURS.search(words) or (is_no_clock and all(cell.count(":") == 2 for cell in cells)))
    return any(re.search(r"(?i)\d ?(h|min)", cell) for cell in cells)


def _is_in_seconds(sample: Sample, column: Column) -> bool:
    """Where its heading names no unit, the usual one would be too long in minutes, and too short in milliseconds."""
    words = in_words(column.name)
    if column.kind not in ("whole", "real"):
        return False
    is_bare = re.fullmatch(r"duration|(elapsed|moving) time", words)
    return bool(re.search(r"\bsec(ond)?s$", words) or (is_bare and 900 < median(sample.filled(column)) < 40_000))


def _clock_columns(sample: Sample) -> list[Column]:
    is_a_clock = re.compile(times.CLOCK, re.IGNORECASE).fullmatch
    return [c for c in sample.of_kind("text") if (cells := _figures_in(sample, c)) and all(map(is_a_clock, cells))]


def _between(sample: Sample, start: Column, end: Column) -> str:
    """It may run past midnight, or past noon where 5:30 is written for 17:30."""
    cells = [cell for column in (start, end) for cell in _figures_in(sample, column)]
    turn = 12 if all(re.fullmatch(r"(0?[1-9]|1[0-2]):[\d:]+", cell) for cell in cells) else 24
    span = f"hours_in({quoted(end.name)}) - hours_in({quoted(start.name)})"
    return f"{span} + {turn} * ({span} < 0)"


def _break(sample: Sample, clocks: list[Column]) -> tuple[str, str] | None:
    """Its hours as SQL, and its name. It is in minutes if any is above 4."""
    rests = [c for c in sample.columns if BREAK.search(in_words(c.name)) and re.search(r"\d", str(sample.filled(c)))]
    if not rests:
        return None
    if len(ends := [column for column in rests if column in clocks and _is_an_end(column)]) == 2:
        return _between(sample, *ends), f"{ends[0].name} to {ends[1].name}"
    name, cells = quoted(rests[0].name), sample.filled(rests[0])
    is_text = rests[0].kind not in ("whole", "real")
    return f"hours_in({name})" if is_text else f"{name} / 60.0" if max(cells) > 4 else name, rests[0].name


def _is_an_end(column: Column) -> bool:
    return any(heading.search(in_words(column.name)) for heading in (STARTS, ENDS))


def _shift(sample: Sample) -> Iterator[Column]:
    """In, Out, In, Out is a shift in two parts."""
    clocks = _clock_columns(sample)
    at_work = [(column, words) for column in clocks if not BREAK.search(words := in_words(column.name))]
    starts, ends = ([column for column, words in at_work if heading.search(words)] for heading in (STARTS, ENDS))
    if not (parts := list(zip(starts, ends, strict=False))):
        return
    if len({WHICH_PART.sub("", start.name) for start, _ in parts}) > 1:  # such as planned and actual
        del parts[1:]
    first, *later = (_between(sample, *part) for part in parts)
    sql = " + ".join([first, *(f"coalesce({each}, 0)" for each in later)])
    about = " and ".join(f"from {start.name} to {end.name}" for start, end in parts)
    if rest := _break(sample, clocks):
        sql, about = f"{sql} - coalesce({rest[0]}, 0)", f"{about}, less {rest[1]}"
    yield _measure("hours", sql, sample, *chain(*parts), about=about)


def _from_timestamps(sample: Sample) -> Iterator[Column]:
    timed = [c for c in sample.of_kind("date") if {day[11:] for day in sample.filled(c)} - {"", "00:00:00"}]
    start, end = (next((c for c in timed if each.search(in_words(c.name))), None) for each in (STARTS, ENDS))
    if start and end and start is not end:
        sql = f"(strftime('%s', {quoted(end.name)}) - strftime('%s', {quoted(start.name)})) / 3600.0"
        yield Column("hours", sql=sql, about=f"from {start.name} to {end.name}", role="amount")


def _hours(sample: Sample) -> Iterator[Column]:
    for column in (column for column in sample.columns if not BREAK.search(in_words(column.name))):
        name = quoted(column.name)
        if column.kind in ("whole", "real") and re.search(r"\bmin(ute)?s?$", in_words(column.name)):
            yield Column("hours", sql=f"{name} / 60.0", role="amount", is_shown=False)
        elif _is_in_seconds(sample, column):
            yield Column(
                "hours", sql=f"{name} / 3600.0", about=f"from {column.name}, in seconds", role="amount", is_shown=False
            )
        elif column.kind == "text" and _is_a_length(sample, column):
            column.is_shown, column.summed_as = False, "hours" if column.name != "hours" else "decimal_hours"
            yield _measure(column.summed_as, f"hours_in({name})", sample, column, about=f"the {column.name}")
    if not any(HOURS.search(in_words(column.name)) for column in sample.columns):
        yield from _shift(sample)
        yield from _from_timestamps(sample)


def _factors(units: set[str]) -> dict[str, float]:
    """To the largest of them, if they are one metric unit with several prefixes, or just one unit."""
    metric = [re.fullmatch(r"(?i)([kcm]?)(g|l|m|wh)", unit) for unit in units]
    if len(units) == 1 or len({found and found[2].lower() for found in metric}) > 1 or None in metric:
        return dict.fromkeys(units, 1) if len(units) == 1 else {}
    sizes = {found[0]: PREFIXES.get(found[1], 0) for found in metric if found}
    return {unit: size / max(sizes.values()) for unit, size in sorted(sizes.items())} if all(sizes.values()) else {}


def _without_units(sample: Sample) -> Iterator[Column]:
    """Where every figure has one. A few values that repeat, such as sizes, stay labels too."""
    for column in (column for column in sample.of_kind("text") if not column.summed_as):
        cells, name = set(_figures_in(sample, column)), quoted(column.name)
        units = {found[1] if found else "" for found in map(WITH_A_UNIT.fullmatch, cells)}
        if len(cells) > 2 and all(units) and (factors := _factors(units)):
            column.is_shown = 2 * len(cells) < len(sample.filled(column)) and len(cells) < 6
            column.summed_as = f"{column.name}_{max(factors, key=factors.__getitem__).strip('°').lower()}"
            sql = f"CAST(replace({name}, ',', '') AS REAL)"
            if len(factors) > 1:
                cases = " ".join(f"WHEN {literal(unit)} THEN {factor}" for unit, factor in factors.items())
                sql += f" * CASE rtrim(ltrim({name}, '-0123456789., '), 's') {cases} END"
            yield _measure(column.summed_as, f"CASE WHEN {name} GLOB '*[0-9]*' THEN {sql} END", sample, column)


def measure_columns(sample: Sample) -> Iterator[Column]:
    if hours := next(_hours(sample), None):
        yield hours
    yield from _without_units(sample)
