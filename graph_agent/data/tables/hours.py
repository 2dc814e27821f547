"""The hours of a row, from a length such as 1h 30m or from a shift such as 09:00 to 17:30."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median
from typing import Any

from graph_agent.data.names import in_words, quoted
from graph_agent.data.tables.measures import figures_in, measure
from graph_agent.data.tables.sample import Column, Sample
from graph_agent.parsing import times

DURATION = re.compile(
    r"duration|dauer|duree|elapsed|length|(moving|total|worked|logged) time|time (spent|worked)|^total$"
)
HOURS = re.compile(r"\b(hours|hrs|stunden)\b")
LENGTH = re.compile(r"(?:(\d+(?:\.\d+)?) ?h[a-z]*)?,? ?(?:(\d+) ?m(?:in\w*)?)? ?(?:(\d+) ?s[a-z]*)?", re.IGNORECASE)
STARTS = re.compile(r"\b(start\w*|in|from|begin\w*|arriv\w+|drop\w*|von)\b")
ENDS = re.compile(r"\b(end\w*|finish\w*|out|to|until|left|leave|depart\w*|collect\w*|pick\w*|bis)\b")
A_CLOCK = re.compile(times.CLOCK, re.IGNORECASE)
A_RANGE = re.compile(rf"(?i)({times.CLOCK}) ?(?:[-–]|to) ?({times.CLOCK})")
SURELY_AN_END = re.compile(r"(start|finish|end)( time)?|(time|clock(ed)?) (in|out|on|off)")
WHICH_PART = re.compile(r"[\d_]|(?<![a-z])(am|pm|morning|afternoon)(?![a-z])")
BREAK = re.compile(r"\b(breaks?|lunch|pause)\b")


def _turn(clocks: Iterable[str]) -> int:
    """A shift may run past midnight, or past noon where 5:30 is written for 17:30."""
    return 12 if all(re.fullmatch(r"(0?[1-9]|1[0-2]):[\d:]+", clock) for clock in clocks) else 24


def as_a_clock(cell: Any) -> str:
    """8.30 and 0830 are 8:30. Any other text stays as it is."""
    if not re.fullmatch(r"\d{1,4}|\d\d?\.\d\d?", text := str(cell)):
        return text
    hours, minutes = divmod(int(text) if text.isdecimal() and text[2:] else round(100 * float(text)), 100)
    return f"{hours}:{minutes:02}"


def hours_in(cell: Any) -> float | None:
    """Of 1h 30m, of 1:30:00, of 9:00-10:30, or since midnight at 1:30 pm."""
    text = str(cell)[:40]
    if ends := A_RANGE.fullmatch(text):
        start, end = map(times.read_clock, ends.groups())
        return float((end - start) / 60 % _turn(ends.groups()))
    if re.fullmatch(rf"(?i){times.CLOCK}|\d+:\d\d:\d\d", text):
        return float(times.read_clock(text) / 60)
    found = LENGTH.fullmatch(text) if text else None
    return found and sum(float(part or 0) / 60**at for at, part in enumerate(found.groups()))


def _is_a_length(sample: Sample, column: Column) -> bool:
    """4:32 may be minutes and seconds, and 5 m may be metres, so the heading or other cells must say.

    People round the minutes that they log, and nobody rounds seconds.
    """
    words, cells = in_words(column.name), figures_in(sample, column, lambda cell: hours_in(cell) is not None)
    if not cells:
        return False
    if all(":" in cell for cell in cells):
        clocks = {day[14:] for date in sample.of_kind("date") for day in sample.filled(date)} - {"", "00:00"}
        # Beside dates that have their times, whose minutes it would share in any zone.
        is_no_clock = DURATION.search(words) or (
            words == "time" and clocks and not clocks >= {c[-5:] for c in cells} - {"00:00"}
        )
        are_round = len(set(cells)) > 2 and all(re.fullmatch(r"\d:[0-5][05]", cell) for cell in cells)
        return bool(HOURS.search(words) or (is_no_clock and (are_round or all(c.count(":") == 2 for c in cells))))
    return any(re.search(r"(?i)\d ?(h|min)", cell) for cell in cells)


def _is_in_seconds(sample: Sample, column: Column) -> bool:
    """Where its heading names no unit, the usual one would be too long in minutes, and too short in milliseconds."""
    words = in_words(column.name)
    if column.kind not in ("whole", "real"):
        return False
    is_bare = re.fullmatch(r"duration|(elapsed|moving) time", words)
    return bool(re.search(r"\bsec(ond)?s$", words) or (is_bare and 900 < median(sample.filled(column)) < 40_000))


def _clocks_in(sample: Sample, column: Column) -> list[str]:
    return [*map(as_a_clock, figures_in(sample, column, lambda cell: A_CLOCK.fullmatch(as_a_clock(cell))))]


def _clock_columns(sample: Sample) -> list[Column]:
    """8.30 may be written for 8:30. Only a quarter or a half hour tells that from decimal hours."""
    by_end = {c.name: _clocks_in(sample, c) for c in sample.columns if SURELY_AN_END.fullmatch(in_words(c.name))}
    clocks = [*chain(*by_end.values())]
    are_round = all(re.fullmatch(r"(1?\d|2[0-4]):[0-5][05]", clock) for clock in clocks)
    in_digits = by_end if are_round and any(clock.endswith(("15", "30", "45")) for clock in clocks) else {}
    return [c for c in sample.columns if in_digits.get(c.name) or figures_in(sample, c, A_CLOCK.fullmatch)]


def _between(sample: Sample, start: Column, end: Column) -> str:
    span = " - ".join(f"hours_in(as_a_clock({quoted(column.name)}))" for column in (end, start))
    return f"{span} + {_turn([*_clocks_in(sample, start), *_clocks_in(sample, end)])} * ({span} < 0)"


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


def _less_the_break(sample: Sample, hours: Column, clocks: list[Column]) -> Column:
    if rest := _break(sample, clocks):
        hours.sql, hours.about = f"{hours.sql} - coalesce({rest[0]}, 0)", f"{hours.about}, less {rest[1]}"
    return hours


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
    yield _less_the_break(sample, measure("hours", sql, sample, *chain(*parts), about=about), clocks)


def _shift_in_one_cell(sample: Sample) -> Iterator[Column]:
    """Of several such columns, as a rota has for its days, none is the row's."""
    texts = (column for column in sample.of_kind("text") if not BREAK.search(in_words(column.name)))
    ranges = [column for column in texts if figures_in(sample, column, A_RANGE.fullmatch)]
    if len(ranges) == 1:
        (shift,) = ranges
        hours = measure("hours", f"hours_in({quoted(shift.name)})", sample, shift, about=f"of {shift.name}")
        yield _less_the_break(sample, hours, [])


def _from_timestamps(sample: Sample) -> Iterator[Column]:
    timed = [c for c in sample.of_kind("date") if {day[11:] for day in sample.filled(c)} - {"", "00:00:00"}]
    start, end = (next((c for c in timed if each.search(in_words(c.name))), None) for each in (STARTS, ENDS))
    if start and end and start is not end:
        sql = f"(strftime('%s', {quoted(end.name)}) - strftime('%s', {quoted(start.name)})) / 3600.0"
        yield Column("hours", sql=sql, about=f"from {start.name} to {end.name}", role="amount")


def hours_columns(sample: Sample) -> Iterator[Column]:
    """The surest first."""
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
            hours = measure(column.summed_as, f"hours_in({name})", sample, column, about=f"the {column.name}")
            yield _less_the_break(sample, hours, []) if figures_in(sample, column, A_RANGE.fullmatch) else hours
    if not any(HOURS.search(in_words(column.name)) for column in sample.columns):
        yield from _shift(sample)
        yield from _shift_in_one_cell(sample)
        yield from _from_timestamps(sample)
